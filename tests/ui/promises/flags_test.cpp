#include "core/files/csv.h"
#include "tests/ui/promises/command_fixture.h"

#include <nlohmann/json.hpp>

namespace attnlab::test {
namespace {

Matrix csvNumbers(const std::string& path)
{
    const auto records = parseCsv(readText(path), {','});
    Matrix numbers(sizeOf(records) - 1, sizeOf(records.at(0).fields) - 1);
    for (int row = 0; row < numbers.rows(); ++row)
        for (int col = 0; col < numbers.cols(); ++col)
            numbers(row, col) = std::stod(records[row + 1].fields.at(col + 1));
    return numbers;
}

TEST_F(Commands, AFlagThatChangesNothingIsRefusedByName)
{
    const QString cat = "export --example black-cat ";
    const QString lesson = "export --lesson 7-masks --pages -o a.pdf ";
    const QString array = "run @imports/array-half.npy ";
    for (const auto& [line, flags] : std::vector<std::pair<QString, QStringList>>{
             {lesson,
              {"--score cosine", "--load keys=none.csv", "--max-steps 2", "--top-k 2", "--transpose", "--view arcs",
               "--step 1", "--site attention", "--title T", "--scores", "--all-scores", "--carry-scene", "--notes"}},
             {cat + "-o a.png ",
              {"--excel", "--notes", "--pages", "--sort sharpest", "--thumbnails fitted", "--reached",
               "--model en-fr-dot"}},
             {cat + "-o a.csv ",
              {"--size 300x200", "--theme dark", "--colours cividis", "--decimals 3", "--title T", "--no-legend",
               "--transparent", "--preset 4:3"}},
             {cat + "-o a.npy ", {"--excel"}},
             {cat + "--view geometry -o a.svg ", {"--rows 2", "--no-numbers", "--fit-scale", "--row-title T"}},
             {cat + "--view heatmap -o a.png ", {"--all-scores"}},
             {cat + "--step 1 -o a.html ", {"--size 640x480", "--transparent", "--sort sharpest"}},
             {cat + "--view arcs -o a.csv ", {"--scores", "--rows 2"}},
             {"run --example black-cat --word-temperature 0 ", {"--seed 4"}},
             {cat + "--step 1 --size 64x48 -o a.gif ", {"--transparent"}},
             {"run --example two-heads ", {"--max-steps 3", "--keys a"}},
             {"run --example review ", {"--max-steps 3"}},
             {array, {"--no-header", "--empty-rows gap", "--relabel", "--max-steps 1"}},
             {"worksheet --example black-cat -o a.pdf ", {"--seed 3"}},
             {"worksheet -o a.pdf ", {"--max-steps 2"}},
             {"list examples ", {"--long"}},
             {"train --pairs @imports/pairs.tsv --wiring none -o a ", {"--score dot"}}})
        for (const QString& flag : flags) {
            const Finished result = run(line + flag);
            EXPECT_EQ(result.status, 2) << (line + flag).toStdString();
            EXPECT_THAT(result.err, HasSubstr(flag.section(' ', 0, 0).toStdString())) << line.toStdString();
            EXPECT_EQ(result.out, "");
            ASSERT_TRUE(QDir().isEmpty()) << (line + flag).toStdString();
        }
    EXPECT_THAT(run("--score cosine run --example black-cat").err, HasSubstr("--score: give it after the command"));
}

TEST_F(Commands, AFlagMayStateWhatHoldsAnyway)
{
    succeed("export --example black-cat -o a.png --score dot --view heatmap --site attention --step 4 --stage sum "
            "--theme light --colours cividis --decimals 2 --preset none --rows 1-4 --columns 1- --split");
    succeed("export --example two-heads -o a.csv --site head-1 --view heatmap");
    succeed("export --lesson 7-masks --pages -o a.pptx --preset 16:9 --theme dark --decimals 3 --colours grey");
    succeed("worksheet --example black-cat --variants 2 --seed 1 --step 1 -o a.pdf");
}

TEST_F(Commands, AFigureExportedAsNumbersGivesItsOwn)
{
    const QString vit = "--model @pretrained/tiny-vit --image @reported/turned.png ";
    succeed("export " + vit + "--view rollout -o rollout.csv");
    // Abnar and Zuidema (2020): the product of (mean of the heads + I)/2, from the last layer down.
    const auto sites = nlohmann::json::parse(run("run --json " + vit).out)["sites"];
    const int count = sizeOf(sites[0]["keys"]);
    Matrix reach(1, count);
    reach(0, 0) = 1;
    for (const std::string layer : {"layer-2/", "layer-1/"}) {
        std::vector<nlohmann::json> heads;
        std::ranges::copy_if(sites, std::back_inserter(heads), [&](const nlohmann::json& site) {
            return site["name"].get<std::string>().find(layer) != std::string::npos;
        });
        const Matrix earlier = reach;
        for (int key = 0; key < count; ++key) {
            reach(0, key) /= 2;
            for (const nlohmann::json& head : heads)
                for (int query = 0; query < count; ++query)
                    reach(0, key) += earlier(0, query) * head["weights"][query][key].get<double>() / 2 / sizeOf(heads);
        }
    }
    EXPECT_TRUE(near(csvNumbers("rollout.csv"), reach, 1e-6));

    succeed("export --example real-lens --view lens -o lens.csv"); // recorded from transformers
    const auto lens = nlohmann::json::parse(readText(sourcePath("resources/examples/real-lens.json")));
    const Matrix shown = csvNumbers("lens.csv");
    const auto last = lens["recorded"].back()["weights"].back().get<std::vector<double>>();
    EXPECT_NEAR(shown(shown.rows() - 1, 0), std::ranges::max(last), 1e-6);
    EXPECT_THAT(readText("lens.csv"), testing::ContainsRegex("layer 12, the final answer: .*Paris"));

    for (const QString view : {"geometry", "steps", "steps+heatmap"})
        EXPECT_THAT(run("export --example black-cat -o a.npy --view " + view).err,
                    HasSubstr("no single table of numbers"));
}

TEST_F(Commands, AListFlagTakesTheWordsAfterIt)
{
    const QString model = "run --json --model @pretrained/tiny-gpt2 --text cat ";
    const Finished both = run(model + "--heads-off decoder/layer-1/head-1 decoder/layer-1/head-2");
    ASSERT_EQ(both.status, 0) << both.err;
    EXPECT_TRUE(both.out == run(model + "--heads-off decoder/layer-1/head-1,decoder/layer-1/head-2").out);
    EXPECT_FALSE(both.out == run(model + "--heads-off decoder/layer-1/head-1").out);
    succeed("learn --only Wq Wk @saved/release-2/scene-goal.json --steps 1 -o learned.json");
    EXPECT_EQ(readScene("learned.json").descent.frozen, (std::set<std::string>{"Wv", "inputs"}));
}

TEST_F(Commands, ATemperatureOfZeroIsGreedyAndALimitIsPlain)
{
    const auto textOf = [](const QString& input) {
        return nlohmann::json::parse(run("run --json " + input).out)["text"];
    };
    EXPECT_EQ(textOf("@reported/temperature-zero.json"), textOf(R"(--text "I like tea.")"));
    EXPECT_THAT(run("learn --example learning --rate 0 -o a.json").err,
                testing::StartsWith("--rate: it must be above 0\n"));
    EXPECT_THAT(run("worksheet --seed -1 -o a.pdf").err, testing::StartsWith("--seed: it cannot be negative\n"));
}

TEST_F(Commands, AnUnsupportedFamilyOrPictureIsNamedFirst)
{
    for (const auto& [like, family, flags] : {std::tuple("vit", "dinov2", "--image @reported/turned.png"),
                                              std::tuple("llama", "mamba", "--text hello --chat")}) {
        std::filesystem::copy(sourcePath(fmt::format("tests/fixtures/pretrained/tiny-{}", like)), "model");
        auto config = nlohmann::json::parse(readText("model/config.json"));
        config["model_type"] = family;
        replaceFile("model/config.json", config.dump());
        EXPECT_THAT(run(QString("run --model model ") + flags).err, HasSubstr(family));
        std::filesystem::remove_all("model");
    }
    replaceFile("shape.webp", "RIFF....WEBPVP8 ");
    EXPECT_THAT(run("run --model @pretrained/tiny-vit --image shape.webp").err, HasSubstr("is a WebP picture"));
}

TEST_F(Commands, MakeOpensWithTheScoreThatWasAsked)
{
    succeed(R"(make --source "a b" --target "y x" --align "0-1 1-0" --score additive -o made.json)");
    EXPECT_EQ(readScene("made.json").attention.score.kind, "additive");
    EXPECT_THAT(run("run made.json --score concat").out, HasSubstr("Output: y x </s>"));
}

} // namespace
} // namespace attnlab::test
