#include "core/models/transformer/writing.h"

namespace attnlab {
namespace {

constexpr int likeliestTokens = 5;

/// One block below the other, with zeros to the right of the narrower ones.
template <class T>
BasicMatrix<T> stackedBlocks(std::vector<BasicMatrix<T>> blocks)
{
    if (blocks.size() == 1)
        return std::move(blocks.front());
    int rows = 0;
    for (const BasicMatrix<T>& block : blocks)
        rows += block.rows();
    BasicMatrix<T> whole(rows, blocks.back().cols());
    for (int row = 0; const BasicMatrix<T>& block : blocks)
        for (int r = 0; r < block.rows(); ++r)
            std::copy_n(block.row(r).begin(), block.cols(), whole.row(row++).begin());
    return whole;
}

std::optional<int> forcedAt(const WritingOptions& options, int step)
{
    return options.forced.contains(step) ? std::optional(options.forced.at(step)) : std::nullopt;
}

template <class T>
Work<Beam> searchOutputs(const Network<T>& network, const NetworkState<T>& read, const WritingOptions& options)
{
    const auto extend = [&](NetworkState<T>& state, int step, const Piece* last, int count) {
        const BasicMatrix<T> final = network.decode({last != nullptr ? last->id : network.startToken}, state).finish();
        state.weightBlocks.clear(); // each candidate copies the state
        return continuationsOf(
            chooseWord(network.output(final), count, forcedAt(options, step), {}, step, options.name));
    };
    return searchBeam(NetworkState<T>{.whatIfs = read.whatIfs, .keepsStreams = false, .encoded = read.encoded},
                      {options.beamWidth, options.steps, network.stopToken}, extend);
}

template <class T>
Work<> writeWords(const Network<T>& network, NetworkRun<T>& run, const WritingOptions& options)
{
    const std::vector<Piece> winner = winnerOf(run.beam);
    std::vector<int> next = network.crosses() ? std::vector{network.startToken} : run.input;
    for (int step = 0; (step < options.steps && !run.stopped) || step == 0 || options.readsLast; ++step) {
        run.decoderInput.insert(run.decoderInput.end(), next.begin(), next.end());
        const BasicMatrix<T> state = co_await network.decode(next, run.state);
        if (options.steps == 0)
            run.foreseen = chooseWord(network.output(state), likeliestTokens, {}, {}, 0, options.name);
        if (step == options.steps || run.stopped)
            break;
        const std::optional<int> forced = winner.empty() ? forcedAt(options, step) : winner[step].id;
        WordChoice& choice = run.written.emplace_back(
            chooseWord(network.output(state), likeliestTokens, forced, options.sampling, step, options.name));
        choice.forced = options.forced.contains(step);
        next = {choice.chosen.piece.id};
        run.stopped = network.stopsAt(next.front());
    }
}

template <class T>
Work<> fillIn(const Network<T>& network, NetworkRun<T>& run, const WritingOptions& options)
{
    for (int row = 0; row < sizeOf(run.input); ++row)
        if (network.labels.empty() ? run.input[row] == network.maskToken : row == 0) {
            run.filled[row] = chooseWord(network.logits(run.state.encoded.span().middleRows(row, 1)), likeliestTokens,
                                         {}, {}, 0, options.name);
            co_yield run.state.progress;
        }
}

} // namespace

template <class T>
Work<NetworkRun<T>> runNetwork(const Network<T>& network, std::vector<int> input, WritingOptions options)
{
    NetworkRun<T> run;
    run.input = std::move(input);
    run.state.whatIfs = options.whatIfs;
    run.state.keepsStreams = options.keepsStreams;
    run.state.pixels = BasicMatrix<T>(options.pixels.span());
    const int encoderLayers = network.layerCount(Part::Encoder);
    const int decoderLayers = network.layerCount(Part::Decoder);
    run.state.progress.total = encoderLayers + decoderLayers * std::max(options.steps + (options.readsLast ? 1 : 0), 1);
    if (encoderLayers > 0)
        co_await network.encode(run.input, run.state);
    if (options.beamWidth > 1 && network.crosses())
        run.beam = co_await searchOutputs(network, run.state, options);
    if (decoderLayers > 0)
        co_await writeWords(network, run, options);
    else if (network.output.outputs() > 0)
        co_await fillIn(network, run, options);
    for (auto& head : run.state.weightBlocks) {
        run.weights[head.first] = stackedBlocks(std::move(head.second));
        co_yield run.state.progress;
    }
    run.state.weightBlocks.clear();
    co_return run;
}

template Work<NetworkRun<float>> runNetwork(const Network<float>&, std::vector<int>, WritingOptions);
template Work<NetworkRun<double>> runNetwork(const Network<double>&, std::vector<int>, WritingOptions);

} // namespace attnlab
