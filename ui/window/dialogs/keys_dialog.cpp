#include "ui/editors/controls.h"
#include "ui/editors/dialogs.h"
#include "ui/window/dialogs/window_dialogs.h"

namespace attnlab {
namespace {

/// A line without keys is a heading.
using KeyLines = std::initializer_list<std::pair<const char*, const char*>>;

QLayout* keyColumn(KeyLines lines)
{
    auto* form = new QFormLayout;
    form->setHorizontalSpacing(16);
    form->setVerticalSpacing(5);
    for (const auto& [keys, meaning] : lines)
        if (keys != nullptr) {
            form->addRow(plainLabel(keys, "heading"), plainLabel(meaning));
        } else {
            QLabel* heading = plainLabel(meaning, "title");
            heading->setContentsMargins(0, form->rowCount() > 0 ? 12 : 0, 0, 0);
            form->addRow(heading);
        }
    return form;
}

} // namespace

void showKeys(QWidget* parent)
{
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle("Keys");
    const KeyLines left{{nullptr, "Step"},
                        {"→ or PageDown", "next stage, then next page"},
                        {"← or PageUp", "back"},
                        {"Shift+→, Shift+←", "next step, previous step"},
                        {"Space, Home, End", "play or pause, start, finish"},
                        {"A", "ask the class"},
                        {"N, Shift+N, H", "next head, previous head, all heads"},
                        {"L, Shift+L", "next layer, previous layer"},
                        {nullptr, "Change"},
                        {"1 to 6, 0", "choose the score, show them all"},
                        {"[  ]", "lower or raise the temperature"},
                        {"M, W", "masks, the word in focus"},
                        {"D, O", "draw a word, switch a sublayer off"},
                        {"Shift+G, G", "set a goal, descend towards it"},
                        {"Tab, Ctrl+arrows", "select a number"},
                        {"a digit, Enter", "type over it; or drag it"},
                        {"Right-click", "block a cell of the heatmap"},
                        {"P", "pin as A, to compare"},
                        {"Ctrl+I, Ctrl+V", "the inputs, paste numbers"},
                        {"Ctrl+Z, Ctrl+Shift+Z", "undo, redo"}};
    const KeyLines right{{nullptr, "Present"},
                         {"F5, Esc, B", "present, leave, blank the screen"},
                         {"V, C, T", "other figures, controls, theme"},
                         {"+, −, S", "zoom in, zoom out, spotlight"},
                         {"Alt+arrows", "move the zoom and the spotlight"},
                         {nullptr, "Lessons"},
                         {"Ctrl+K", "home: lessons and search"},
                         {"Alt+PageDown, Up", "next page, previous page"},
                         {"R", "put the page back as it was"},
                         {"Ctrl+M", "add this view as a page"},
                         {nullptr, "Everything else"},
                         {"F10, F6", "the menu, the next group of controls"},
                         {"Ctrl+G, Alt+N, Alt+T", "examples, new, translate"},
                         {"Ctrl+L, Ctrl+D", "train live, why √d"},
                         {"Ctrl+S, Ctrl+E", "save, export"},
                         {"Ctrl+Shift+C, L", "copy the figure, copy a link"}};
    dialog->setLayout(hbox({keyColumn(left), keyColumn(right)}, 36, {24, 16, 24, 20}));
    QObject::connect(new QShortcut(QKeySequence("?"), dialog), &QShortcut::activated, dialog, &QDialog::accept);
    showDialog(dialog);
}

} // namespace attnlab
