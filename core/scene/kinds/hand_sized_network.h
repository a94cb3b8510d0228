#pragma once

#include "core/base/names.h"
#include "core/kernels/algebra.h"
#include "core/scene/kinds/multi_head.h"
#include "core/scene/kinds/network_trace.h"
#include "core/scene/variants.h"

namespace attnlab {

constexpr double usualEpsilon = 1e-5;

/// The network that a transformer scene's inputs describe, with what its matrices point into.
struct HandSizedNetwork {
    std::shared_ptr<const Scene> scene;
    Matrix unmixed = identity(scene->numbers("embeddings").cols()); ///< in place of an absent Wo
    Graph* graph;                                                   ///< that takes the gradients, if it learns
    Network<double> network;

    explicit HandSizedNetwork(std::shared_ptr<const Scene> given, Graph* learning = nullptr)
        : scene(std::move(given)), graph(learning)
    {
        const Matrix& embeddings = scene->numbers("embeddings");

        network.decoder = {
            .tokens = {embeddings, gradientOf("embeddings", 0, 0)},
            .normFirst = scene->setting("norm_first", true),
            .layers = {{{normOf("1"), linear("q"), linear("k"), linear("v"), linear("o")}, feedForward()}},
            .sinusoidal = scene->setting<bool>("positions")};
        network.heads = scene->setting("heads", 1);
        network.headWidth = scene->numbers("Wq").cols() / network.heads;
        network.keyHeads = keyHeadsOf(*scene);
        network.output = scene->inputs.contains("Wout")
                             ? linear("out")
                             : Affine<double>{.weights = embeddings,
                                              .outByIn = true,
                                              .weightGradient = gradientOf("embeddings", 0, 0)};
        network.stopToken = indexOf(scene->labels("embeddings", "word"), scene->setting<std::string>("stop"));
        network.rotary = rotaryOf(*scene);
        network.options = givenInputs(scene).options;
        if (usesVariant(*scene, VariantKind::Latent))
            network.decoder.layers[0].self.latent = linear("latent");
    }

    FeedForward<double> feedForward() const
    {
        FeedForward<double> mlp{.norm = normOf("2"),
                                .activation = scene->setting<std::string>("activation") == "gelu" ? Activation::Gelu
                                                                                                  : Activation::Relu};
        for (int e = 0; e < expertCount(*scene); ++e)
            mlp.experts.push_back({linear("1", expertKey(e, "")), linear("2", expertKey(e, ""))});
        if (mlp.experts.empty())
            std::tie(mlp.up, mlp.down) = std::pair(linear("1"), linear("2"));
        else
            std::tie(mlp.router, mlp.active) =
                std::pair(linear("router"), scene->setting("active", std::min(2, sizeOf(mlp.experts))));
        return mlp;
    }

    /// An input that the scene lacks gets room of this size, which nothing reads.
    MatrixSpan<double> gradientOf(const std::string& key, int rows, int cols) const
    {
        return graph == nullptr               ? MatrixSpan<double>()
               : graph->learned.contains(key) ? graph->learned.at(key).gradient
                                              : graph->tape.zeroed(rows, cols);
    }

    Affine<double> linear(const std::string& letter, const std::string& owner = {}) const
    {
        const std::string weights = owner + "W" + letter;
        const std::string bias = owner + "b" + letter;
        Affine<double> map =
            affineOf(scene->inputs.contains(weights) ? scene->numbers(weights) : unmixed, scene->numbers(bias));
        map.weightGradient = gradientOf(weights, map.inputs(), map.outputs());
        map.biasGradient = map.bias.empty() ? MatrixSpan<double>() : gradientOf(bias, 0, 0);
        return map;
    }

    LayerNorm<double> normOf(const std::string& number) const
    {
        const auto kind = scene->setting<std::string>("norm", "layer");
        const auto row = [&](const std::string& key, double usual) {
            const std::span<const double> given = scene->numbers(key).values();
            return given.empty() ? std::vector<double>(unmixed.cols(), usual)
                                 : std::vector<double>(given.begin(), given.end());
        };
        return {kind == "none" ? std::vector<double>() : row("gain" + number, 1),
                kind == "layer" ? row("shift" + number, 0) : std::vector<double>(),
                scene->setting("epsilon", usualEpsilon), gradientOf("gain" + number, 1, unmixed.cols()),
                kind == "layer" ? gradientOf("shift" + number, 1, unmixed.cols()) : MatrixSpan<double>()};
    }
};

} // namespace attnlab
