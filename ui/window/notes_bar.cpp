#include "ui/window/notes_bar.h"

#include "core/lesson/caption.h"
#include "ui/editors/controls.h"

#include <QtWidgets>

namespace attnlab {

NotesBar::NotesBar(Lecture& lecture)
{
    setObjectName("bar");
    QLabel* notes = plainLabel({});
    QLabel* next = plainLabel({}, "muted");
    notes->setObjectName("notes");
    auto* line = new QHBoxLayout(this);
    line->setSpacing(24);
    for (QLabel* label : {notes, next}) {
        label->setWordWrap(true);
        label->setAlignment(Qt::AlignTop);
        line->addWidget(label, label == notes ? 4 : 1);
    }
    const auto refresh = [&lecture, notes, next] {
        const Page* page = lecture.page();
        if (page == nullptr)
            return;
        const Document& document = lecture.player().document();
        const CaptionSource source = captionSource(*page, document.trace().get(), document.comparison().get());
        const std::string words = filledCaption(page->notes.empty() ? page->caption : page->notes, source);
        notes->setText(displayText(words, 1200));
        const std::vector<Page>& pages = lecture.lesson().pages;
        const int following = lecture.pageIndex() + 1;
        next->setText(following < sizeOf(pages) ? "Next: " + displayText(pages[following].title, 80)
                                                : "This is the last page.");
    };
    connect(&lecture, &Lecture::changed, this, refresh);
    connect(&lecture.player().document(), &Document::evaluated, this, refresh);
}

} // namespace attnlab
