#include "core/formats/import/import.h"
#include "core/homework/verdict.h"
#include "ui/editors/controls.h"
#include "ui/editors/dialogs.h"
#include "ui/editors/picture_view.h"
#include "ui/window/dialogs/window_dialogs.h"

namespace attnlab {
namespace {

constexpr int mostCheckedCharacters = 200'000;

/// A batch of one is a matrix. Of several, one for each head, the shown head's counts.
Matrix pastedMatrix(const QString& text, int site)
{
    if (text.size() > mostCheckedCharacters)
        refuse("it has {characters} characters, past the limit of {limit}", text.size(), mostCheckedCharacters);
    const WeightFile file = parseWeightFile(text.toStdString());
    const auto& matrices = file.parts.at(0).stack.matrices;
    return matrices.at(std::min(site, sizeOf(matrices) - 1));
}

} // namespace

void askForNumbersToCheck(QWidget* parent, const Player& player)
{
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle(qsay("Check my numbers"));
    auto* field = spoken(new QPlainTextEdit, qsay("Your numbers"), "numbers");
    field->setTabChangesFocus(true);
    field->setPlaceholderText(qsay("Paste your weights, scores or result, as Python prints them or as a table. One row "
                                   "is checked against the step that is shown."));
    QLabel* sentence = spoken(paragraph({}, "title"), {}, "verdict");
    const auto verdict = std::make_shared<Verdict>();
    auto* arithmetic = new DrawnView([verdict](const QWidget& view) {
        Picture picture{windowStyle()};
        picture.math({}, view.rect(), verdict->arithmetic.formula + " " + verdict->arithmetic.worked,
                     1.5 * view.fontInfo().pixelSize());
        return picture;
    });
    arithmetic->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    arithmetic->setFixedHeight(5 * parent->fontMetrics().height());
    const auto check = [=, moment = player.moment(), scene = player.document().sharedScene()] {
        *verdict = {};
        const std::string cause = refusalOf([&] {
            if (const QString text = field->toPlainText(); !text.trimmed().isEmpty())
                *verdict = verdictOn(pastedMatrix(text, moment->view.site), *scene, *moment->trace, moment->view.site,
                                     moment->step().row);
        });
        sentence->setText(displayText(cause + verdict->sentence));
        arithmetic->update();
    };
    QObject::connect(field, &QPlainTextEdit::textChanged, dialog, check);
    auto* buttons = new QDialogButtonBox;
    QObject::connect(buttons->addButton(qsay("Close"), QDialogButtonBox::RejectRole), &QPushButton::clicked, dialog,
                     &QDialog::reject);
    dialog->setLayout(vbox({{field, 1}, sentence, arithmetic, buttons}, 10));
    // In the lower corner, where it hides least of the numbers that are being checked.
    dialog->resize(parent->width() / 2, parent->height() * 4 / 10);
    dialog->move(parent->mapToGlobal(parent->rect().bottomRight() - dialog->rect().bottomRight()) - QPoint(8, 40));
    showDialog(dialog);
}

} // namespace attnlab
