#pragma once

#include "core/base/limits.h"
#include "core/models/beam_search.h"
#include "core/models/pretrained/family.h"

namespace attnlab {

struct TransformerOptions {
    int maxSteps = 0;                       ///< tokens to write; 0 chooses by the kind of model and the text's length
    std::map<int, std::string> forcedWords; ///< raw pieces, by step
    std::set<HeadId> headsOff;
    int weightCopies = 1;      ///< how often the caller will hold each weight, for the limit on a trace
    ResidualRecorder recorder; ///< optional
};

struct WrittenToken {
    FloatMatrix state; ///< what the output layer read
    std::vector<Prediction> likeliest;
    Prediction chosen;
    bool forced = false;
};

struct TransformerRun {
    std::vector<int> input;
    std::vector<int> decoderInput; ///< a prompt and all that was written, or the start token and all but the last
    std::vector<WrittenToken> written;
    bool stopped = false; ///< it wrote the stop token
    std::string text;     ///< what it wrote
    NetworkState state;
    /// Queries × keys, as the model computed them, with 0 where the look-ahead mask blocks. A head that is off has them
    /// too.
    std::map<HeadId, FloatMatrix> weights;

    std::vector<int> output() const;
};

/// A pretrained model in a Hugging Face folder. Safe to share among threads.
class Transformer {
public:
    /// Reads all that it needs, so what happens to the files later cannot touch it. Refusals name the file.
    static Work<std::shared_ptr<const Transformer>> load(std::filesystem::path folder);

    const Family& family() const { return m_family; }
    const Network& network() const { return m_network; }
    const Tokenizer& tokenizer() const { return *m_tokenizer; }
    /// The most tokens that it reads, or writes.
    int tokenLimit() const { return std::min(m_network.maxTokens, limits::words); }
    /// An encoder and a decoder, so that it can translate.
    bool crosses() const { return m_network.layerCount(Part::Cross) > 0; }

    /// Reads the text as given, then writes greedily if it has a decoder. Before any work, it refuses a text past the
    /// limit, and a run that could outgrow limits::traceBytes.
    Work<TransformerRun> run(std::string text, TransformerOptions options = {}) const;
    /// A whole run() after T5's task prefix for English to French. Refuses a model that cannot translate.
    /// A beam wider than 1 finds the output with the best log-probability per token.
    TransformerRun translate(std::string_view english, int beamWidth = 1) const;

private:
    Transformer(const std::filesystem::path& folder, const ModelConfig& config);

    std::vector<int> checkedTokens(std::string_view text) const;
    WrittenToken choose(FloatMatrix state, int listed, const std::string* forced) const;
    int stepLimit(const std::vector<int>& input, int maxSteps) const;
    void checkRunSize(int read, int decoded, int weightCopies) const;
    Beam searchOutputs(const std::vector<int>& input, int width) const;
    Work<> write(TransformerRun& run, const TransformerOptions& options) const;

    const Family& m_family;
    TensorStore m_tensors;
    Network m_network;
    std::unique_ptr<Tokenizer> m_tokenizer;
};

/// What T5 was trained to see before a sentence to translate.
constexpr std::string_view translationPrefix = "translate English to French: ";

} // namespace attnlab
