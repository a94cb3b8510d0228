#pragma once

#include "core/base/limits.h"
#include "core/models/pretrained/family.h"
#include "core/models/pretrained/picture_reader.h"
#include "core/models/transformer/transformer_design.h"
#include "core/models/transformer/writing.h"
#include "core/text/tokenizers/chat_form.h"

namespace attnlab {

struct TransformerOptions {
    int maxSteps = 0;                        ///< tokens to write; 0 chooses by the kind of model and the text's length
    bool promptOnly = false;                 ///< a language model writes nothing
    std::map<int, std::string> forcedWords;  ///< raw pieces, by step; they win over forcedTarget
    std::optional<std::string> forcedTarget; ///< a whole sentence, for a model trained here
    WhatIfs whatIfs;
    std::optional<Sampling> sampling;
    int beamWidth = 1;    ///< above 1, a translation with the best log-probability per token
    int weightCopies = 1; ///< how often the caller will hold each weight, for the limit on a trace
    bool keepsStreams = true;
    bool chat = false;             ///< the text is a question, to be put in the model's chat form
    std::optional<Pixels> picture; ///< in place of the text
};

using TransformerRun = NetworkRun<float>;

/// A network with its tokenizers: a pretrained one, or one trained here. Safe to share among threads.
class TrainedTransformer {
public:
    /// From a Hugging Face folder. Reads all that it needs, so what happens to the files later cannot touch it.
    /// Refusals name the file.
    static Work<std::shared_ptr<const TrainedTransformer>> load(std::filesystem::path folder);
    /// Refuses weights that do not fit the design and the vocabularies.
    explicit TrainedTransformer(TransformerParts parts);

    /// Empty for a pretrained model.
    const std::optional<TransformerParts>& parts() const { return m_parts; }
    const Network<float>& network() const { return m_network; }
    /// Of the text that it reads, or of what a decoder reads and writes.
    const Tokenizer& tokenizer(Part part = Part::Encoder) const
    {
        return part != Part::Encoder && m_targetTokenizer ? *m_targetTokenizer : *m_tokenizer;
    }
    /// Set if it reads pictures. Its tokenizer then only names the patches.
    const std::optional<PictureReader>& pictureReader() const { return m_pictureReader; }
    /// The raw piece or the label that an output stands for.
    std::string outputName(int id) const;
    /// The most tokens that it reads, or writes.
    int tokenLimit() const { return std::min(m_network.maxTokens, limits::words); }
    bool crosses() const { return m_network.crosses(); }

    /// Reads the text as given, then writes if it has a decoder. Before any work, it refuses a text past the limit, and
    /// a run that could outgrow limits::traceBytes.
    Work<TransformerRun> run(std::string text, TransformerOptions options = {}) const;
    /// A whole run(), for T5 after its task prefix for English to French. Refuses a model that cannot translate.
    TransformerRun translate(std::string_view english, int beamWidth = 1) const;

private:
    TrainedTransformer(const std::filesystem::path& folder, const ModelConfig& config);

    std::vector<int> checkedTokens(const std::string& text, const TransformerOptions& options) const;
    WritingOptions writingOptions(const std::vector<int>& input, const TransformerOptions& options) const;
    void checkRunSize(int read, int decoded, int weightCopies) const;

    std::optional<TransformerParts> m_parts;
    std::unique_ptr<TensorStore> m_tensors; ///< of a pretrained model
    Network<float> m_network;
    std::unique_ptr<Tokenizer> m_tokenizer;
    std::unique_ptr<Tokenizer> m_targetTokenizer; ///< if it writes another language with other pieces
    std::optional<PictureReader> m_pictureReader;
    ChatForm m_chat;
    std::string m_writingProblem; ///< why it can only read, if its generation settings cannot be followed
};

} // namespace attnlab
