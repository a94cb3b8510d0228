#include "ui/editors/clipboard.h"

#include "core/base/names.h"
#include "core/formats/import/weight_file.h"
#include "core/scene/edits.h"
#include "ui/platform/file_dialogs.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>

namespace attnlab {
namespace {

Table clipboardBlock(const std::string& text)
{
    return within(say("the clipboard"), [&] { return parseNumberBlock(text); });
}

/// A table may change its number of rows, and nothing else may change its size. An absent input has its first size.
bool fitsInput(const Scene& scene, const InputSpec& spec, const Matrix& numbers)
{
    const Matrix old = scene.find(spec.key) != nullptr || !spec.initial ? scene.numbers(spec.key)
                                                                        : spec.initial(scene, checkScene(scene));
    return spec.kind != InputSpec::Kind::Words && numbers.cols() == old.cols() &&
           (numbers.rows() == old.rows() ||
            (spec.kind == InputSpec::Kind::Table && !spec.derivedRows && spec.standIn.empty()));
}

void replaceWithText(Document& document, const std::string& key, const std::string& text)
{
    document.edit(qsay("paste"), [&](Scene& scene) { replaceInput(scene, key, clipboardBlock(text)); });
}

} // namespace

void pasteNumbers(Player& player, QWidget* parent, const std::string& text, const std::function<void()>& openText)
{
    Document& document = player.document();
    if (trimmed(text).starts_with('{'))
        return openText();
    const Moment& moment = *player.moment();
    if (const auto at =
            moment.view.selection ? inputBehind(moment, document.scene(), *moment.view.selection) : std::nullopt) {
        document.edit(qsay("paste"), [&](Scene& scene) { pasteBlock(scene, *at, clipboardBlock(text)); });
        return;
    }
    if (layoutOf(document.scene()).inputs.empty() ||
        (!refusalOf([&] { parseNumberBlock(text); }).empty() && refusalOf([&] { parseWeightFile(text); }).empty()))
        return openText();
    Table block;
    if (!document.edit(qsay("paste"), [&](Scene&) { block = clipboardBlock(text); }))
        return;
    auto* menu = new QMenu(parent);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(qsay("Paste {rows} × {columns} numbers as", block.numbers.rows(), block.numbers.cols()))
        ->setEnabled(false);
    for (const InputSpec& spec : layoutOf(document.scene()).inputs)
        if (fitsInput(document.scene(), spec, block.numbers))
            menu->addAction(displayText(spec.asTerm().label()), &document,
                            [&document, key = spec.key, text] { replaceWithText(document, key, text); });
    menu->addSeparator();
    menu->addAction(qsay("attention weights…"), &document, openText);
    menu->popup(parent->mapToGlobal(parent->rect().center() / 2));
}

void pasteOver(Document& document, const std::string& key)
{
    readClipboard(&document,
                  [&document, key](const QString& text) { replaceWithText(document, key, text.toStdString()); });
}

void copyNumbers(const Player& player)
{
    const Moment& moment = *player.moment();
    if (!moment.focus)
        return;
    const Block* block = moment.sheet.find(moment.focus->block);
    const Matrix& numbers = block != nullptr ? block->numbers : player.document().scene().numbers(moment.focus->block);
    QGuiApplication::clipboard()->setText(QString::fromStdString(numberBlockText(numbers)));
}

LabelledMatrix chosenMatrix(const Player& player)
{
    const Moment& moment = *player.moment();
    if (const std::optional<Cell>& cell = moment.view.selection) {
        if (const Block* block = moment.sheet.find(cell->block))
            return {block->numbers, moment.sheet.rowLabelsOf(*block), block->colLabels};
        const Scene& scene = player.document().scene();
        const auto table = scene.inputs.find(cell->block);
        return {scene.numbers(cell->block),
                table == scene.inputs.end() ? std::vector<std::string>() : table->second.labels};
    }
    if (!moment.hasSite())
        refuse("Select a number of the matrix that you want to copy.");
    const Site& site = moment.site();
    return {moment.view.scores ? site.numbers.derived()->scores : site.numbers.weights(), site.queries.shown(),
            site.keys.shown()};
}

} // namespace attnlab
