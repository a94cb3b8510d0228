#pragma once

#include "core/base/error.h"
#include "core/scene/imported_weights.h"

#include <optional>

namespace attnlab {

/// Settles what a file leaves open. Whatever is not set is judged from the file.
struct ReadOptions {
    std::string array;             ///< of a file that holds several
    std::optional<bool> header;    ///< a table's first row holds labels
    std::optional<bool> rowLabels; ///< and so does its first column
    std::string emptyRows;         ///< one of emptyRowChoices

    bool operator==(const ReadOptions&) const = default;
};

inline const std::vector<std::string> emptyRowChoices{"gap", "nan"};

/// The refusal of a file that can be read in several ways. A command prints it, and the window shows each reading.
class OpenQuestion : public Error {
public:
    enum class About { Array, Axes, EmptyRows };

    /// The answers are values of the flag that settles it.
    OpenQuestion(std::string theCause, About subject, std::vector<std::string> theAnswers);

    std::string cause;
    About about;
    std::vector<std::string> answers;
};

/// A list of labels for each sentence; none if the axis has no labels.
using LabelLists = std::vector<std::vector<std::string>>;

/// Numbers with up to three leading axes, and what the file says about them.
struct WeightArray {
    WeightStack stack; ///< without labels
    LabelLists queries;
    LabelLists keys;
    std::string axes;     ///< the names of the first leading axes, such as "layer", or of all
    int sentences = 0;    ///< of the batch, if the file has its token ids or its mask
    bool stepped = false; ///< joined from the steps of generate(), whose last word is never read
};

/// Another tool's file, as it lies: nothing is transposed, trimmed or normalized.
struct WeightFile {
    std::string format; ///< how it was read, in words
    std::vector<WeightArray> parts;
    std::string title;
    std::vector<std::string> arrays; ///< those that can be chosen
    ReadOptions choices;             ///< as they were settled, where the format has them
    std::string labelFault;          ///< why the file's words cannot label it; the user's then must
    std::string endMark;             ///< the tool adds this to each sentence without printing it
};

/// Tells the format by the content. Refusals name the place and the cause.
WeightFile parseWeightFile(std::string_view bytes, const ReadOptions& options = {});

/// Whether these bytes have an "attnlab" key, and so are meant as this program's own JSON, even if it is broken.
bool isAttnlabJson(std::string_view bytes);

/// Names a picture that is neither PNG nor JPEG, if its kind is a common one.
void refuseOtherPictures(std::string_view bytes);

} // namespace attnlab
