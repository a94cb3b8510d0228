#include "core/models/pretrained/transformer.h"

#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/kernels/algebra.h"
#include "core/models/largest.h"
#include "core/models/pretrained/model_folder.h"

namespace attnlab {
namespace {

constexpr int likeliestTokens = 5;
constexpr int usualContinuation = 20;
/// No real text this long fits a model, so it is refused without the wait for its tokens.
constexpr std::size_t longestTextBytes = std::size_t{1} << 18U;

} // namespace

std::vector<int> TransformerRun::output() const
{
    std::vector<int> ids(written.size());
    std::transform(written.begin(), written.end(), ids.begin(), [](const WrittenToken& t) { return t.chosen.id; });
    return ids;
}

Transformer::Transformer(const std::filesystem::path& folder) : Transformer(folder, ModelConfig(folder / "config.json"))
{
}

Transformer::Transformer(const std::filesystem::path& folder, const ModelConfig& config)
    : m_family(familyOf(config)), m_tensors(weightFiles(folder)), m_network(m_family.network(config, m_tensors)),
      m_tokenizer(m_family.tokenizer(folder))
{
    const int rows = std::max(m_network.encoder.tokens.rows, m_network.decoder.tokens.rows);
    if (m_tokenizer->size() > rows)
        refuse("{}: the tokenizer has {} tokens, but the model has only {}", folder.string(), m_tokenizer->size(),
               rows);
}

int Transformer::tokenLimit() const
{
    return std::min(m_network.maxTokens, limits::words);
}

std::vector<int> Transformer::checkedTokens(std::string_view text) const
{
    if (text.size() > longestTextBytes)
        refuse("the text has {} bytes, far past this model’s limit of {} tokens", text.size(), tokenLimit());
    std::vector<int> tokens = m_tokenizer->encode(text);
    if (sizeOf(tokens) > tokenLimit())
        refuse("the text has {} tokens, past this model’s limit of {}", tokens.size(), tokenLimit());
    return tokens;
}

WrittenToken Transformer::choose(FloatMatrix state, int listed, const std::string* forced) const
{
    const FloatMatrix logits = m_network.output(state);
    if (!kernels<float>().allFinite(logits))
        refuse("the model’s weights are damaged: an output score is not finite");
    const FloatMatrix probabilities = softmaxOf(logits);
    const auto choice = [&](int id) { return TokenChoice{id, logits(0, id), probabilities(0, id)}; };

    const std::vector<int> ids = indicesOfLargest(logits.values(), listed);
    WrittenToken token{.state = std::move(state), .chosen = choice(ids.front()), .forced = forced != nullptr};
    std::transform(ids.begin(), ids.end(), std::back_inserter(token.likeliest), choice);
    if (forced != nullptr) {
        const std::optional<int> id = m_tokenizer->idOf(*forced);
        if (!id || *id >= logits.cols())
            refuse("the forced word {} is not one of this model’s pieces", inQuotes(*forced));
        token.chosen = choice(*id);
    }
    return token;
}

int Transformer::stepLimit(const std::vector<int>& input, int maxSteps) const
{
    const int usual = crosses() ? 2 * sizeOf(input) + usualContinuation : usualContinuation;
    return std::min(maxSteps > 0 ? maxSteps : usual, tokenLimit() - (crosses() ? 0 : sizeOf(input)));
}

std::vector<int> Transformer::searchBeam(const std::vector<int>& input, int width) const
{
    struct Candidate {
        std::vector<int> tokens; ///< after the start token
        double logProbability = 0;
        std::shared_ptr<const NetworkState> state; ///< before the last token was read

        double perToken() const { return logProbability / sizeOf(tokens); }
    };
    const auto encoded = std::make_shared<NetworkState>();
    m_network.encode(input, *encoded, {});
    encoded->layers.clear(); // only its result is needed, and each candidate copies the state
    std::vector<Candidate> open{{{}, 0, encoded}};
    std::vector<Candidate> finished;
    for (int step = 0; step < stepLimit(input, 0) && sizeOf(finished) < width; ++step) {
        std::vector<Candidate> longer;
        for (const Candidate& candidate : open) {
            const auto state = std::make_shared<NetworkState>(*candidate.state);
            const std::array last{step == 0 ? m_network.startToken : candidate.tokens.back()};
            for (const TokenChoice& next : choose(m_network.decode(last, *state, {}), width, nullptr).likeliest) {
                longer.push_back({candidate.tokens, candidate.logProbability + std::log(next.probability), state});
                longer.back().tokens.push_back(next.id);
            }
        }
        std::stable_sort(longer.begin(), longer.end(),
                         [](const Candidate& a, const Candidate& b) { return a.logProbability > b.logProbability; });
        longer.resize(std::min(sizeOf(longer), width - sizeOf(finished)));
        open.clear();
        for (Candidate& candidate : longer)
            (candidate.tokens.back() == m_network.stopToken ? finished : open).push_back(std::move(candidate));
    }
    const std::vector<Candidate>& ends = finished.empty() ? open : finished;
    return std::max_element(ends.begin(), ends.end(),
                            [](const Candidate& a, const Candidate& b) { return a.perToken() < b.perToken(); })
        ->tokens;
}

void Transformer::write(TransformerRun& run, const TransformerOptions& options, const std::stop_token& stop) const
{
    const int steps = stepLimit(run.input, options.maxSteps);
    const auto feed = [&](const std::vector<int>& tokens) {
        run.decoderInput.insert(run.decoderInput.end(), tokens.begin(), tokens.end());
        return m_network.decode(tokens, run.state, stop);
    };
    FloatMatrix state = feed(crosses() ? std::vector{m_network.startToken} : run.input);
    for (int step = 0; step < steps && !run.stopped; ++step) {
        const auto forced = options.forcedWords.find(step);
        run.written.push_back(
            choose(state, likeliestTokens, forced == options.forcedWords.end() ? nullptr : &forced->second));
        const int id = run.written.back().chosen.id;
        run.stopped = id == m_network.stopToken;
        // A continued text has a row for every token, so its last token is read too.
        if (!crosses() || (!run.stopped && step + 1 < steps))
            state = feed({id});
    }
    const std::string text = m_tokenizer->decode(run.output());
    run.text = crosses() ? trimmed(text) : text;
}

TransformerRun Transformer::run(std::string_view text, const TransformerOptions& options,
                                const std::stop_token& stop) const
{
    TransformerRun run{.input = checkedTokens(text), .state = {.headsOff = options.headsOff}};
    if (run.input.empty()) // GPT-2 saw its stop token before the start of every text
        run.input = {std::min(m_network.stopToken, m_network.decoder.tokens.rows - 1)};
    if (m_network.layerCount(Part::Encoder) > 0)
        m_network.encode(run.input, run.state, stop);
    if (m_network.layerCount(Part::Decoder) > 0)
        write(run, options, stop);
    return run;
}

TransformerRun Transformer::translate(std::string_view english, int beamWidth) const
{
    if (!crosses())
        refuse("a {} model cannot translate; that takes T5", m_family.title);
    const std::string text = std::string(translationPrefix).append(english);
    TransformerOptions options;
    if (beamWidth > 1)
        for (int step = 0; const int id : searchBeam(checkedTokens(text), beamWidth))
            options.forcedWords[step++] = m_tokenizer->piece(id);
    return run(text, options);
}

} // namespace attnlab
