#include "tests/ui/promises/command_fixture.h"
#include "tests/ui/window_fixture.h"

namespace attnlab::test {
namespace {

TEST_F(Commands, AnOutputThatIsAnInputIsRefused)
{
    succeed("export --example black-cat -o a.npy");
    succeed("export --example black-cat -o keys.csv");
    succeed("export --example black-cat --carry-scene -o a.png");
    succeed("export --example black-cat --carry-scene -o s-02.svg");
    succeed("learn --example learning --steps 1 -o goal.json");
    replaceFile("words.csv", "a b c d");
    replaceFile("pairs.tsv", "a\tb\n");
    std::filesystem::copy_file("goal.json", "scene.pdf");
    std::filesystem::create_symlink("a.npy", "link.npy");
    for (const auto& [line, file] : {std::pair("export a.npy --transpose -o a.npy", "a.npy"),
                                     {"export a.npy --transpose -o ./link.npy", "a.npy"},
                                     {"export --model @pretrained/tiny-vit --image a.png -o a.png", "a.png"},
                                     {"export --example godoy-dot --pin a.png -o a.png", "a.png"},
                                     {"export --example black-cat --load bias=keys.csv -o keys.csv", "keys.csv"},
                                     {"export a.npy --keys-file words.csv -o words.csv", "words.csv"},
                                     {"export s-02.svg --view steps --step 1 --build -o s.svg", "s-02.svg"},
                                     {"learn goal.json -o goal.json", "goal.json"},
                                     {"worksheet scene.pdf -o sheet.pdf --key scene.pdf", "scene.pdf"},
                                     {"train --pairs pairs.tsv -o pairs.tsv", "pairs.tsv"}}) {
        const std::string original = readBytes(file);
        const QStringList files = QDir().entryList(QDir::AllEntries | QDir::Hidden);
        const Finished result = run(line);
        EXPECT_EQ(result.status, 1) << line;
        EXPECT_THAT(result.err, HasSubstr("it is an input of this command")) << line;
        EXPECT_TRUE(readBytes(file) == original) << line;
        EXPECT_EQ(QDir().entryList(QDir::AllEntries | QDir::Hidden), files) << line;
    }
}

using Replacing = LectureWindow;

TEST_F(Replacing, AnExportAsksAboutEveryFileThatItWillWrite)
{
    const std::string own = folder.filePath("fig-03.png").toStdString();
    replaceFile(own, "mine");
    press(Qt::Key_E, Qt::ControlModifier);
    QDialog& dialog = asked();
    dialog.findChild<QComboBox*>("Stages")->setCurrentIndex(1);
    const auto save = [&](QMessageBox::StandardButton button) {
        emit dialog.findChild<QDialogButtonBox*>()->accepted();
        answer(folder.filePath("fig.png"));
        EXPECT_EQ(asked<QMessageBox>().text().toStdString(), "“fig-03.png” exists already. Replace it?");
        answer(button);
    };
    save(QMessageBox::Cancel);
    EXPECT_EQ(readBytes(own), "mine");
    EXPECT_EQ(QDir(folder.path()).entryList(QDir::Files).size(), 1);
    save(QMessageBox::Yes);
    EXPECT_FALSE(QImage(QString::fromStdString(own)).isNull());
    EXPECT_EQ(QDir(folder.path()).entryList(QDir::Files).size(), 6);
}

TEST_F(Replacing, SaveAsAsksAboutTheNameWithItsSuffix)
{
    const std::string own = folder.filePath("mine.json").toStdString();
    replaceFile(own, "mine");
    for (const auto button : {QMessageBox::Cancel, QMessageBox::Yes}) {
        press(Qt::Key_S, Qt::ControlModifier);
        answer(folder.filePath("mine"));
        answer(button);
        EXPECT_EQ(readBytes(own) == "mine", button == QMessageBox::Cancel);
    }
}

} // namespace
} // namespace attnlab::test
