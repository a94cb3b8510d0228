#include "ui/window/bars/look.h"

#include <QApplication>
#include <QIcon>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

namespace attnlab {

int windowEm(const QSize& windowSize)
{
    return std::max(12, std::min(windowSize.width() * 2 / 176 + 2, windowSize.height() / 50));
}

QString windowStyleSheet(int em)
{
    QString sheet = R"(
        QWidget { font-size: @small; }
        #bar, #bar QWidget { font-size: @em; }
        #bar QMenu, #bar QMenu QWidget { font-size: @small; }
        #bar, #settings { background: @panel; }
        #settings QLineEdit { font-size: @em; }
        #page, QDialog { background: @paper; }
        #rule { background: @rule; }
        #preview { background: @panel; border-radius: 6px; }
        [look="muted"] { color: @muted; }
        [look="heading"] { font-weight: bold; }
        [look="title"] { font-weight: bold; font-size: @large; }
        [look="warning"] { color: @warning; }
        [look="refusal"], [look="notice"] { color: @paper; background: @warning; border-radius: 4px; font-size: @message; }
        [look="notice"] { background: @ink; }
        QToolButton, QPushButton { background: @paper; color: @ink; border: 1px solid @rule; border-radius: 5px; padding: 2px @pad; }
        QPushButton { padding: @pad @em; }
        #bar QToolButton { padding: @pad 3px; }
        QToolButton:hover, QPushButton:hover, QPushButton:focus { border-color: @muted; }
        QToolButton:checked, QToolButton[look="main"], QPushButton:default { background: @ink; color: @paper; border-color: @ink; }
        QPushButton:disabled { color: @ghost; background: @panel; border-color: @rule; }
        QToolButton:disabled, QToolButton[look="unavailable"] { color: @ghost; background: transparent; }
        #bar QToolButton[look="main"], QToolButton[look="main"] { min-width: 3em; }
        QToolButton[look="tab"] { border-color: transparent; color: @muted; }
        QToolButton[look="tab"]:checked { background: @panel; color: @ink; border-color: @rule; }
        QToolButton:focus, QToolButton[look="tab"]:focus { border: 2px solid @focus; }
        QToolButton::menu-indicator { image: none; width: 0; }
        QCheckBox::indicator:unchecked { width: 12px; height: 12px; border: 1px solid @muted; background: @paper; }
        QLineEdit, QPlainTextEdit { border: 1px solid @rule; border-radius: 4px; padding: 3px; background: @paper; }
        QLineEdit:focus, QPlainTextEdit:focus { border-color: @muted; }
        QMenu { background: @paper; border: 1px solid @rule; padding: 4px; }
        QMenu::item { padding: @pad @em; border-radius: 4px; }
        QMenu::item:selected { background: @panel; color: @ink; }
        QMenu::item:disabled { color: @ghost; }
        QMenu::separator { height: 1px; background: @rule; margin: 4px; }
        QScrollBar { background: @panel; border: none; }
        QScrollBar:vertical { width: 10px; }
        QScrollBar:horizontal { height: 10px; }
        QScrollBar::handle { background: @ghost; border-radius: 4px; margin: 1px; min-width: 8px; min-height: 8px; }
        QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
        QScrollBar::add-page, QScrollBar::sub-page { background: none; }
        QSlider:horizontal { min-height: @large; }
        QSlider::groove:horizontal { height: 6px; background: @rule; border-radius: 3px; }
        QSlider::handle:horizontal { background: @ink; width: 18px; margin: -6px 0; border-radius: 9px; }
        QListWidget { border: none; outline: none; }
        #page QListWidget::item { padding: 2px; }
        #home QListWidget::item { padding: @pad; border-radius: 6px; }
        #home QListWidget::item:hover, #found::item:selected { background: @panel; color: @ink; }
        #found { border: none; outline: none; }
        #found::item, #search { padding: @pad; }
        #found, #search { font-size: @em; }
        QListWidget::item:selected { background: @panel; color: @ink; }
    )";
    const DrawingStyle style = windowStyle();
    const auto pixels = [](double value) { return QString::number(qRound(value)) + "px"; };
    for (const auto& [name, value] :
         std::initializer_list<std::pair<const char*, QString>>{{"@small", pixels(std::max(13.0, 0.82 * em))},
                                                                {"@large", pixels(1.5 * em)},
                                                                {"@em", pixels(em)},
                                                                {"@pad", pixels(0.3 * em)},
                                                                {"@message", pixels(1.2 * em)},
                                                                {"@ink", style.ink.name()},
                                                                {"@muted", style.muted.name()},
                                                                {"@ghost", style.ghost.name()},
                                                                {"@rule", style.rule.name()},
                                                                {"@panel", style.panel.name()},
                                                                {"@paper", style.paper.name()},
                                                                {"@focus", style.colourOf(Role::Query).name()},
                                                                {"@warning", style.warning.name()}})
        sheet.replace(name, value);
    return sheet;
}

void applyTheme(Theme theme)
{
    QCoreApplication::instance()->setProperty(themeProperty, static_cast<int>(theme));
    const DrawingStyle style(theme);
    QPalette palette(style.paper, style.paper);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, style.ink);
        palette.setColor(QPalette::Disabled, role, style.ghost);
    }
    palette.setColor(QPalette::Base, style.paper);
    palette.setColor(QPalette::PlaceholderText, style.muted);
    palette.setColor(QPalette::Highlight, style.colourOf(Role::Query));
    palette.setColor(QPalette::HighlightedText, style.paper);
    QApplication::setPalette(palette);
}

void applyApplicationLook()
{
    QApplication::setStyle("Fusion");
    QApplication::setFont(windowStyle().font(Face::Sans, 14));
    applyTheme(Theme::Light);

    QPixmap icon(128, 128);
    icon.fill(Qt::transparent);
    QPainter painter(&icon);
    QSvgRenderer(QStringLiteral(":/icon.svg")).render(&painter);
    painter.end();
    QApplication::setWindowIcon(icon);
}

} // namespace attnlab
