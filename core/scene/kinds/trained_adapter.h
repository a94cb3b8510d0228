#pragma once

#include "core/models/model_library.h"
#include "core/scene/scene_model.h"

namespace attnlab {

/// What a trained scene does with one kind of model. Each is a file here and a line in adapterFor().
class TrainedAdapter {
public:
    /// The settings that this model heeds, beside `weights` and `text`.
    virtual std::set<std::string> settings(const ModelInfo& /*model*/) const { return {}; }
    virtual Work<Trace> trace(std::shared_ptr<const Scene> scene, TrainedModel model) const = 0;
    virtual std::vector<ScoreChoice> scoreChoices(const ModelInfo& /*model*/, const ModelLibrary& /*library*/) const
    {
        return {};
    }
    /// The model that stands in for this one with another score. Refuses a score that none has.
    virtual ModelInfo withScore(const ModelInfo& /*model*/, const std::string& /*kind*/,
                                const ModelLibrary& /*library*/) const
    {
        refuse("only a recurrent translator has other scores");
    }

protected:
    ~TrainedAdapter() = default; // each is a constant, and is never deleted
};

extern const TrainedAdapter& translatorAdapter;
extern const TrainedAdapter& classifierAdapter;
extern const TrainedAdapter& transformerAdapter;

/// Lets a click on one of the sheet's choices force that raw piece at a decoder's step.
void offerPieces(Sheet& sheet, int step, std::vector<std::string> pieces);
/// Setting one weight scales the others, so that the row still sums to 1.
void makeWeightsForcible(Block& weights, int step);

/// A site of pieces as one of words, which these axes name. `neighbour` is another head, whose mask may be the same.
Site siteOfWords(Site site, SiteAxis queries, SiteAxis keys, const SiteNumbers* neighbour = nullptr);
/// An axis of a translator's pieces as one of words.
SiteAxis wholeWords(const SiteAxis& pieces);
/// Marks the last piece of each word that training saw rarely or never, and returns a sentence about them.
std::string markRareWords(SiteAxis& source, const std::set<std::string>& common);
/// Empty if T5 does not know the task.
std::optional<SceneAction> offerToT5(const std::string& task);

} // namespace attnlab
