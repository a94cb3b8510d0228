#pragma once

#include "core/base/lazy.h"
#include "core/base/limits.h"
#include "core/models/transformer/writing.h"
#include "core/trace/attended_site.h"
#include "core/trace/sheets/prediction_sheet.h"
#include "core/trace/trace.h"

// Words through one layer of a transformer, hand-sized or trained: the layer of the head that is shown.

namespace attnlab {

/// A network's run with what its sites and sheets need.
template <class T>
struct TracedNetwork {
    std::shared_ptr<const Network<T>> network;
    std::shared_ptr<const NetworkRun<T>> run;
    GivenInputs given;         ///< of a hand-sized scene
    std::vector<HeadId> heads; ///< by site
    std::vector<Site> sites;   ///< with a row and a column for each piece, even if words are merged
    // Readable pieces:
    std::vector<std::string> source;  ///< that an encoder read
    std::vector<std::string> decoded; ///< that a decoder read
    std::vector<std::string> output;
    std::vector<std::string> vocabulary; ///< of a hand-sized scene
    std::function<std::string(int previous, const Piece&)> label;
    // Of a trained model:
    PieceName outputName;
    std::function<std::string(Part, int previous, int id)> tokenLabel;
    std::pair<int, int> typed{
        0, limits::words};    ///< the prompt's tokens from the first to before the second are the user's
    bool isWholeText = false; ///< the end token follows what was read
    std::array<Lazy<std::vector<double>>, 2> embeddingLengths; ///< in the encoder, and in the decoder

    bool handSized() const { return given.find != nullptr; }
    bool isOfTemplate(int row) const { return row < typed.first || (row >= typed.second && row < sizeOf(run->input)); }
    /// The first head stands in for a router.
    HeadId headAt(int site) const { return heads[site < sizeOf(heads) ? site : 0]; }
    /// It has experts, and its last site is their router.
    bool routes() const { return handSized() && !network->decoder.layers[0].feedForward.experts.empty(); }
    /// The word that follows a row of the decoder, or that an encoder puts in its place; null if there is none.
    const WordChoice* choiceAfter(Part part, int row) const;
    /// Which word written that is.
    int stepOf(int row) const { return network->crosses() ? row : row + 1 - sizeOf(run->input); }
    /// How figures show the pieces of that word.
    PieceLabel labelAfter(Part part, int row) const;
    /// Some of a choice's likeliest, as figures show them.
    Guesses guessesAt(Part part, int row, const WordChoice& choice) const;
    Lens lensAt(Part part, int row) const;
    /// How many keys there are when a row is read: no word is there before it is written.
    int keysAt(HeadId id, int row) const;
};

/// The rows that a step takes through the encoder or the decoder.
struct Reading {
    Part part = Part::Encoder;
    int first = 0;
    int count = 1;
    bool skipsIdleMask = false; ///< a written word sees all that there is, so it gets no stage for the look-ahead mask

    int last() const { return first + count - 1; }
};

template <class T>
StagePlan blockStages(const TracedNetwork<T>& traced, const Reading& reading);

/// Returns the raw pieces that it offers, if the last row writes one.
template <class T>
std::vector<std::string> fillBlockSheet(Sheet& sheet, const TracedNetwork<T>& traced, const Reading& reading,
                                        const SheetRequest& request, int stepNumber);

/// One attention sublayer of a sheet that is being filled.
template <class T>
struct HeadSheet {
    Sheet& sheet;
    const TracedNetwork<T>& traced;
    HeadId id;
    Reading shown; ///< the rows on the boards

    /// The stages from q, k and v to the heads' contexts, which become the block `contexts`.
    void addBoards(const std::string& read) const;
    /// From the scores to the sum, for one row.
    void addLanes(int row, int key) const;
    void addContexts(const std::string& contexts, const Matrix& numbers) const;
    /// All heads side by side, from the weights and the values that the run kept.
    BasicMatrix<T> contexts() const;
};

// In place of a vector that is too long to read:
/// Adds the block "neighbours" to the first stage: the tokens whose embeddings have the largest cosine with this one's.
void addNeighbours(Sheet& sheet, const TracedNetwork<float>& traced, Part part, int token);
/// Adds the blocks "units/input" and "units": the hidden units that fire most in the last row of "activated".
void addStrongestUnits(Sheet& sheet);

} // namespace attnlab
