#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace attnlab {

struct LabelledDocument {
    std::string text;
    int label = 0; ///< an index into the labels
};

struct DocumentsFile {
    /// In alphabetical order. A column of 0 and 1, no and yes, or false and true is named after its heading:
    /// "not recommended", "recommended".
    std::vector<std::string> labels;
    std::vector<LabelledDocument> documents;
    int incompleteRows = 0; ///< skipped for lack of a text or a label

    /// "12 documents in 2 classes; skipped …"
    std::string summary() const;
};

/// Reads two columns of a table separated by commas, semicolons, tabs or bars. The header is the first row that
/// has both names, in any letter case. Refuses a table with no such row, or with too few or too many classes.
DocumentsFile parseDocuments(std::string_view text, const std::string& textColumn, const std::string& labelColumn);

} // namespace attnlab
