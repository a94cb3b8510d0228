#include "core/files/safetensors.h"
#include "tests/support/imports.h"
#include "tests/ui/programs.h"
#include "ui/document/opened_file.h"

#include <QTemporaryDir>

#include <nlohmann/json.hpp>

// Version 0.1.0 wrote the files in tests/fixtures/saved, and in its folder `results` what it computed from them.
// The next release wrote those in release-2.

namespace attnlab::test {
namespace {

QString savedFile(const std::string& name)
{
    return QString::fromStdString(sourcePath("tests/fixtures/saved/" + name).string());
}

TEST(SavedFiles, EachIsSortedByItsKind)
{
    EXPECT_EQ(std::get<Scene>(openFile(savedFile("scene-pooling.json"))).model, "pooling");
    EXPECT_EQ(std::get<Lesson>(openFile(savedFile("lesson-every-key.json"))).pages.size(), 3);
    for (const char* name :
         {"model-classifier.safetensors", "../pretrained/tiny-t5", "../pretrained/tiny-t5/config.json"})
        EXPECT_TRUE(std::holds_alternative<ModelFile>(openFile(savedFile(name)))) << name;
    for (const char* name : {"results/scene-pooling.json", "../imports/array-half.npy"})
        EXPECT_TRUE(std::get<WeightBytes>(openFile(savedFile(name))).bytes == readBytes(savedFile(name).toStdString()));
    for (const char* name : {"picture.png", "picture.svg"}) {
        const Page view = std::get<Page>(openFile(savedFile(name)));
        EXPECT_TRUE(view.scene == readScene(savedFile("scene-decoder.json").toStdString())) << name;
        EXPECT_EQ(view.from, (Bookmark{1, "weigh"}));
    }
    EXPECT_THAT(refusal([] { openFile(savedFile("absent.json")); }), testing::HasSubstr("absent.json: cannot be read"));
}

TEST(SavedFiles, AWebPageGivesItsLessonBack)
{
    Lesson lesson = std::get<Lesson>(openFile(savedFile("release-2/lesson.json")));
    lesson.pages.resize(4);
    EXPECT_TRUE(std::get<CarriedLesson>(openFile(savedFile("release-2/page.html"))).lesson == lesson);
}

TEST(SavedFiles, ScenesGiveWhatTheyGave)
{
    int count = 0;
    for (const auto& file : std::filesystem::recursive_directory_iterator(sourcePath("tests/fixtures/saved"))) {
        const std::filesystem::path kind = file.path().filename();
        if (file.path().parent_path().filename() != "results" || kind.extension() != ".json")
            continue;
        ++count;
        const nlohmann::json results = nlohmann::json::parse(readText(file.path()));
        const std::string sites = results["sites"].size() == 1 ? results["sites"][0]["name"] : "*";
        const Finished run =
            runAttnlab({"run", "--json", "--site", QString::fromStdString(sites),
                        QString::fromStdString((file.path().parent_path().parent_path() / kind).string())});
        ASSERT_EQ(run.status, 0) << run.err;
        const nlohmann::json now = nlohmann::json::parse(run.out).flatten();
        const nlohmann::json then = results.flatten();
        for (const auto& [place, value] : then.items())
            if (value.is_number())
                EXPECT_NEAR(now.at(place).get<double>(), value.get<double>(), 1e-4) << kind << place;
            else
                EXPECT_EQ(now.at(place), value) << kind << place;
    }
    EXPECT_EQ(count, 19);
}

void expectResumes(const std::string& release, const QString& flags, int step)
{
    const QTemporaryDir folder;
    const QString model = folder.filePath("model");
    ASSERT_TRUE(QFile::copy(savedFile(release + "model-resumed.safetensors.checkpoint"), model + ".checkpoint"));
    const Finished run =
        runAttnlab(QStringList{"train", "--resume", "--pairs", savedFile("../imports/pairs.tsv"), "-o", model} +
                   ("--embedding-width 4 --threads 1 " + flags).split(' '));
    ASSERT_EQ(run.status, 0) << run.err;
    EXPECT_THAT(run.err, testing::HasSubstr(fmt::format("Resuming after step {}.", step)));
    const TensorFile now = decodeSafetensors(readBytes(model.toStdString()));
    const TensorFile then =
        decodeSafetensors(readBytes(savedFile(release + "results/model-resumed.safetensors").toStdString()));
    ASSERT_EQ(now.matrices.size(), then.matrices.size());
    for (const auto& [name, matrix] : then.matrices) // a model file has half precision
        EXPECT_TRUE(near(now.matrices.at(name), matrix, 4e-3)) << name;
}

TEST(SavedFiles, ACheckpointResumesAsItDid)
{
    expectResumes("", "--state-width 4 --epochs 12 --learning-rate 0.02", 6);
    expectResumes("release-2/", "--architecture transformer --heads 2 --layers 1 --hidden-width 4 --epochs 84", 76);
}

} // namespace
} // namespace attnlab::test
