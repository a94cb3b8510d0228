#include "ui/editors/clipboard.h"

#include "core/formats/number_block.h"
#include "core/formats/weight_file.h"
#include "core/scene/edits.h"
#include "ui/document/selection.h"
#include "ui/figures/style.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>

namespace attnlab {
namespace {

Table clipboardBlock()
{
    return within("the clipboard", [] { return parseNumberBlock(QGuiApplication::clipboard()->text().toStdString()); });
}

template <class Parse>
bool clipboardSuits(Parse parse)
{
    try {
        parse(QGuiApplication::clipboard()->text().toStdString());
        return true;
    } catch (const Error&) {
        return false;
    }
}

} // namespace

void pasteNumbers(Player& player, QWidget* parent, const std::function<void()>& openText)
{
    Document& document = player.document();
    if (QGuiApplication::clipboard()->text().trimmed().startsWith('{')) {
        openText();
        return;
    }
    const Moment& moment = *player.moment();
    if (const auto at =
            moment.view.selection ? inputBehind(moment, document.scene(), *moment.view.selection) : std::nullopt) {
        document.edit("paste", [&](Scene& scene) { pasteBlock(scene, *at, clipboardBlock()); });
        return;
    }
    if (layoutOf(document.scene()).inputs.empty() ||
        (!clipboardSuits(parseNumberBlock) && clipboardSuits([](const std::string& text) { parseWeightFile(text); }))) {
        openText();
        return;
    }
    Table block;
    if (!document.edit("paste", [&](Scene&) { block = clipboardBlock(); }))
        return;
    auto* menu = new QMenu(parent);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(QStringLiteral("Paste %1 × %2 numbers as").arg(block.numbers.rows()).arg(block.numbers.cols()))
        ->setEnabled(false);
    for (const InputSpec& spec : layoutOf(document.scene()).inputs)
        if (spec.kind != InputSpec::Kind::Words)
            menu->addAction(displayText(spec.name()), &document,
                            [&document, key = spec.key] { pasteOver(document, key); });
    menu->addSeparator();
    menu->addAction("attention weights…", &document, openText);
    menu->popup(parent->mapToGlobal(parent->rect().center() / 2));
}

void pasteOver(Document& document, const std::string& key)
{
    document.edit("paste", [&](Scene& scene) { replaceInput(scene, key, clipboardBlock()); });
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

} // namespace attnlab
