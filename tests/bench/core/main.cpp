#include "core/base/error.h"
#include "core/files/replace_file.h"
#include "core/kernels/kernels.h"
#include "tests/bench/core/work.h"

#include <nlohmann/json.hpp>

#include <iostream>

// core_bench WORK RESULTS [ARGUMENTS] prints the work's figures as JSON, and writes what it computed to RESULTS.

int main(int argc, char** argv)
try {
    using namespace attnlab;
    using namespace attnlab::bench;
    const std::map<std::string, Outcome (*)(const Arguments&)> works{{"scaled-dot", scaledDotWork},
                                                                     {"additive", additiveWork},
                                                                     {"peak", peakWork},
                                                                     {"training", trainingWork},
                                                                     {"live-training", liveTrainingWork},
                                                                     {"training-memory", trainingMemoryWork},
                                                                     {"translation", translationWork},
                                                                     {"transformer", transformerWork},
                                                                     {"streams", streamsWork},
                                                                     {"copying", copyingWork},
                                                                     {"picture", pictureWork},
                                                                     {"ranking", rankingWork}};
    if (argc < 3 || !works.contains(argv[1]))
        refuse("usage: core_bench WORK RESULTS [ARGUMENTS]; tests/bench/core/work.h lists the works");
    const Outcome outcome = works.at(argv[1])({argv + 3, argv + argc});
    nlohmann::json figures = outcome.figures;
    figures["peak_bytes"] = memoryBytes("VmHWM");
    figures["kernels"] = kernels<float>().instructionSet;
    replaceFile(argv[2], encodeSafetensors(outcome.results, Precision::Single));
    std::cout << figures << '\n';
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
