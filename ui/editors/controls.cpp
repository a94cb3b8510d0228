#include "ui/editors/controls.h"

#include "core/base/lists.h"
#include "core/base/number_text.h"
#include "core/trace/score_text.h"
#include "ui/figures/canvas/style.h"

namespace attnlab {
namespace {

template <class Box>
class Calm : public Box {
protected:
    void wheelEvent(QWheelEvent* event) override
    {
        if (this->hasFocus())
            Box::wheelEvent(event);
        else
            event->ignore();
    }
};

class FractionBox : public Calm<QDoubleSpinBox> {
public:
    QString textFromValue(double number) const override
    {
        return QString::fromStdString(withDecimalMark(fmt::format("{:g}", number)));
    }
    double valueFromText(const QString& text) const override
    {
        return cellNumber(text.toStdString(), true).value_or(value());
    }
    QValidator::State validate(QString& text, int& /*at*/) const override
    {
        return std::isfinite(cellNumber(text.toStdString(), true).value_or(NAN)) ? QValidator::Acceptable
                                                                                 : QValidator::Intermediate;
    }
};

/// A window's focus proxy, or else its stage or slide, is where the lecture's keys go.
void handBackFocus(QWidget* field)
{
    QWidget* home = field->window()->focusProxy();
    for (const char* name : {"stage", "slide stage", "slide"})
        if (auto* view = field->window()->findChild<QWidget*>(name);
            home == nullptr && view != nullptr && view->isVisible())
            home = view;
    if (home != nullptr && field->hasFocus())
        home->setFocus();
}

QBoxLayout* filled(QBoxLayout* box, std::initializer_list<BoxItem> items, int spacing, QMargins margins)
{
    box->setSpacing(spacing);
    box->setContentsMargins(margins);
    for (const auto& [widget, layout, size] : items)
        if (widget != nullptr)
            box->addWidget(widget, size);
        else if (layout != nullptr)
            box->addLayout(layout, size);
        else
            size == spring ? box->addStretch() : box->addSpacing(size);
    return box;
}

} // namespace

QBoxLayout* hbox(std::initializer_list<BoxItem> items, int spacing, QMargins margins)
{
    return filled(new QHBoxLayout, items, spacing, margins);
}

QBoxLayout* vbox(std::initializer_list<BoxItem> items, int spacing, QMargins margins)
{
    return filled(new QVBoxLayout, items, spacing, margins);
}

QFrame* holding(QLayout* layout, const char* id)
{
    auto* frame = new QFrame;
    frame->setObjectName(id);
    frame->setLayout(layout);
    return frame;
}

QLabel* plainLabel(const QString& text, const char* look)
{
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setProperty("look", look);
    return label;
}

QLabel* paragraph(const QString& text, const char* look)
{
    QLabel* label = plainLabel(text, look);
    label->setWordWrap(true);
    return label;
}

QToolButton* toolButton(const QString& text, const std::function<void()>& clicked, const QString& tip)
{
    auto* button = new QToolButton;
    button->setText(text);
    button->setObjectName(text);
    button->setToolTip(tip);
    button->setFocusPolicy(Qt::TabFocus);
    if (clicked)
        QObject::connect(button, &QToolButton::clicked, button, clicked);
    return button;
}

QMenu& buttonMenu(QToolButton* button, QMenu* menu)
{
    menu = menu != nullptr ? menu : new QMenu(button);
    menu->setNoReplayFor(button); // a second click closes it
    QObject::connect(button, &QToolButton::clicked, menu, [button, menu] {
        const QPoint corner = button->mapToGlobal(QPoint());
        menu->popup(corner + QPoint(0, button->height()));
        if (const int above = corner.y() - menu->height();
            menu->y() < corner.y() && above >= button->screen()->geometry().top())
            menu->move(menu->x(), above);
    });
    return *menu;
}

QToolButton* actionButton(QAction* action)
{
    QToolButton* button = toolButton(action->iconText());
    if (!action->shortcut().isEmpty())
        action->setToolTip(action->text() + " (" + action->shortcut().toString(QKeySequence::NativeText) + ")");
    button->setDefaultAction(action);
    return button;
}

QCheckBox* checkBox(const QString& text, bool checked, const std::function<void(bool)>& clicked)
{
    auto* box = new QCheckBox(text);
    box->setObjectName(text);
    box->setChecked(checked);
    box->setFocusPolicy(Qt::TabFocus);
    QObject::connect(box, &QCheckBox::clicked, box, clicked);
    return box;
}

QComboBox* comboBox(const QString& name, const QStringList& items, int index, const std::function<void()>& chosen)
{
    auto* box = spoken(new QComboBox, name, name);
    box->addItems(items);
    box->setCurrentIndex(index);
    box->setFocusPolicy(Qt::TabFocus);
    QObject::connect(box, &QComboBox::activated, box, chosen);
    return box;
}

QAction* addChecked(QMenu& menu, const QString& text, bool checked, const std::function<void()>& chosen)
{
    QAction* action = menu.addAction(text, &menu, chosen);
    action->setCheckable(true);
    action->setChecked(checked);
    return action;
}

void fillOnShow(QMenu& menu, const std::function<void(QMenu&)>& fill)
{
    QObject::connect(&menu, &QMenu::aboutToShow, &menu, [&menu, fill] {
        menu.clear();
        for (QMenu* submenu : menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly))
            submenu->deleteLater();
        fill(menu);
    });
}

QSpinBox* spinBox(int value, int least, int most, const std::function<void(int)>& changed)
{
    auto* box = new Calm<QSpinBox>;
    box->setRange(least, most);
    box->setValue(value);
    box->setKeyboardTracking(false);
    box->setFocusPolicy(Qt::StrongFocus);
    QObject::connect(box, &QSpinBox::valueChanged, box, changed);
    QObject::connect(box, &QSpinBox::editingFinished, box, [box] { handBackFocus(box); });
    return box;
}

QDoubleSpinBox* fractionBox(double step, double most, const std::function<void(double)>& changed)
{
    auto* box = new FractionBox;
    box->setDecimals(15);
    box->setRange(0, most);
    box->setSingleStep(step);
    box->setButtonSymbols(step > 0 ? QAbstractSpinBox::UpDownArrows : QAbstractSpinBox::NoButtons);
    box->setKeyboardTracking(false);
    box->setFocusPolicy(Qt::StrongFocus);
    QObject::connect(box, &QDoubleSpinBox::valueChanged, box,
                     [changed](double value) { changed(QString::number(value, 'g', 12).toDouble()); });
    QObject::connect(box, &QDoubleSpinBox::editingFinished, box, [box] { handBackFocus(box); });
    return box;
}

QLineEdit* lineEdit(const QString& text, const std::function<void(const QString&)>& entered)
{
    auto* field = new QLineEdit(text);
    field->setCursorPosition(0);
    QObject::connect(field, &QLineEdit::editingFinished, field, [field, entered] {
        if (field->isModified()) {
            field->setModified(false);
            entered(field->text());
        }
        handBackFocus(field);
    });
    return field;
}

void showText(QLineEdit& field, const QString& text)
{
    if (field.text() != text) {
        field.setText(text);
        field.setCursorPosition(0);
    }
}

QString literalLabel(const std::string& text)
{
    return displayText(text).replace("&", "&&");
}

QString literalTip(const QString& text)
{
    return text.isEmpty() ? text : "<p>" + text.toHtmlEscaped() + "</p>";
}

QStringList textList(const std::vector<std::string>& texts)
{
    QStringList list;
    for (const std::string& text : texts)
        list << displayText(text);
    return list;
}

QStringList scoreLabels()
{
    return textList(collect(scoreFunctions(), scoreLabel));
}

void clearLayout(QLayout& layout)
{
    while (layout.count() > 0) {
        QLayoutItem* item = layout.takeAt(0);
        if (QWidget* widget = item->widget()) {
            widget->hide();
            widget->setObjectName({});
            widget->deleteLater();
        }
        if (item->layout() != nullptr)
            clearLayout(*item->layout());
        delete item;
    }
}

} // namespace attnlab
