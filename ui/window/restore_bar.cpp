#include "ui/window/restore_bar.h"

#include "ui/editors/controls.h"

#include <QtWidgets>

namespace attnlab {

RestoreBar::RestoreBar() : m_text(plainLabel({}))
{
    setObjectName("bar");
    m_text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QToolButton* accept = toolButton("Restore", [this] { m_restore(m_folders.back()); });
    accept->setProperty("look", "main");
    auto* line = new QHBoxLayout(this);
    line->setContentsMargins(10, 8, 10, 0);
    line->addWidget(m_text, 1);
    line->addWidget(accept);
    line->addWidget(toolButton("Discard", [this] {
        m_folders.back()->remove();
        offerNext();
    }));
    line->addWidget(toolButton("Later", [this] { offer({}, {}); }));
    hide();
}

void RestoreBar::offer(std::vector<std::shared_ptr<WorkFolder>> folders, Restore restore)
{
    m_restore = std::move(restore);
    m_folders = std::move(folders);
    refresh();
}

void RestoreBar::offerNext()
{
    m_folders.pop_back();
    refresh();
}

void RestoreBar::refresh()
{
    setVisible(!m_folders.empty());
    if (m_folders.empty())
        return;
    const QString title = m_folders.back()->title();
    m_text->setText("Unsaved work was left on " + m_folders.back()->savedAt().toString("d MMMM 'at' HH:mm") +
                    (title.isEmpty() ? "." : ": “" + title + "”"));
}

} // namespace attnlab
