#include "ui/window/bars/restore_bar.h"

namespace attnlab {

RestoreBar::RestoreBar()
{
    setObjectName("bar");
    m_text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QToolButton* accept = toolButton(qsay("Restore"), [this] { m_restore(m_folders.back()); });
    accept->setProperty("look", "main");
    QToolButton* discard = toolButton(qsay("Discard"), [this] {
        m_folders.back()->remove();
        offerNext();
    });
    setLayout(
        hbox({{m_text, 1}, accept, discard, toolButton(qsay("Later"), [this] { offer({}, {}); })}, -1, {10, 8, 10, 0}));
    hide();
}

void RestoreBar::offer(std::vector<std::shared_ptr<WorkFolder>> folders, Restore restore)
{
    m_restore = std::move(restore);
    m_folders = std::move(folders);
    setVisible(!m_folders.empty());
    if (m_folders.empty())
        return;
    const QString title = m_folders.back()->title();
    const QString time = QLocale().toString(m_folders.back()->savedAt(), qsay("d MMMM 'at' HH:mm"));
    m_text->setText(title.isEmpty() ? qsay("Unsaved work was left on {time}.", time)
                                    : qsay("Unsaved work was left on {time}: “{title}”", time, title));
}

} // namespace attnlab
