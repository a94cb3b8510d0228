#include "ui/export/web/book.h"

#include "ui/document/courses.h"
#include "ui/document/examples.h"
#include "ui/document/link.h"
#include "ui/export/pagination.h"
#include "ui/export/web/web_frames.h"
#include "ui/export/web/web_words.h"
#include "ui/platform/languages.h"

namespace attnlab {
namespace {

QString element(const QString& tag, const std::string& text)
{
    return QStringLiteral(R"(<%1 dir="auto">%2</%1>)")
        .arg(tag, displayText(text, mostMarkdownCharacters).toHtmlEscaped());
}

QString anchor(const QString& address, const QString& text, const QString& more = {})
{
    return QStringLiteral(R"(<a href="%1"%2>%3</a>)").arg(address.toHtmlEscaped(), more, text.toHtmlEscaped());
}

QString chapterLink(const std::string& name)
{
    return anchor(QString::fromStdString(name + ".html"), displayText(bundledLesson(name).title));
}

NamedBytes bookPage(const std::string& name, const std::string& title, const QString& main, const QString& navigation,
                    const WebFrames& frames)
{
    QString fonts;
    for (const WebFont& font : webFonts)
        fonts +=
            QStringLiteral("@font-face { font-family: \"%1\"; font-weight: %2; src: url(%3); font-display: swap; }\n")
                .arg(font.family, font.weight, font.file);
    const QString html =
        exportTemplate("book.html")
            .arg(displayText(title.empty() ? "Attention Lab" : title).toHtmlEscaped(), languageInUse().toHtmlEscaped(),
                 fonts + frames.styleSheet() + exportTemplate("book.css"), navigation, main,
                 frames.count() > 0 ? frames.scripts("book.js") : "");
    return {name + ".html", html.toStdString()};
}

QString bookNavigation(const QString& address)
{
    return QStringLiteral(R"(<header><nav aria-label="%1">%2 %3 %4</nav></header>)")
        .arg(qsay("The book").toHtmlEscaped(), anchor("index.html", qsay("Contents")),
             anchor("glossary.html", qsay("Glossary")), anchor(address, qsay("The program")));
}

/// The chapters before and after it, in each course that has it.
QString neighbours(const std::string& name)
{
    QString html;
    for (const Course& course : courses())
        if (const int at = indexOf(course.lessons, name); at >= 0)
            html += "<p><b>" + displayText(course.title).toHtmlEscaped() + "</b>" +
                    (at > 0 ? "<span>← " + chapterLink(course.lessons[at - 1]) + "</span>" : "") + "<span>" +
                    (at + 1 < sizeOf(course.lessons) ? chapterLink(course.lessons[at + 1]) + " →"
                                                     : qsay("This is its last chapter.")) +
                    "</span></p>";
    return QStringLiteral(R"(<nav class="onward" aria-label="%1">%2</nav>)")
        .arg(qsay("Chapters").toHtmlEscaped(), html);
}

QString contentsHtml()
{
    QString html =
        element("h1", say("Attention, step by step")) +
        element("p",
                say("Each chapter works one idea on numbers that you can check by hand. Step through a figure with its "
                    "arrows, and choose any number to see its arithmetic. Under each figure, a link opens the same "
                    "moment in Attention Lab, where you can change the numbers."));
    if (languageInUse() != "en")
        html += element("p", translationNotice().toStdString());
    for (const Course& course : courses()) {
        html += element("h2", course.title) + element("p", course.summary()) + "<ol>";
        for (const std::string& name : course.lessons)
            html += "<li>" + chapterLink(name) + "</li>";
        html += "</ol>";
    }
    return html;
}

QString glossaryHtml(const DrawingStyle& style)
{
    std::vector<GlossaryEntry> entries = glossary();
    std::ranges::sort(entries, {}, [](const GlossaryEntry& entry) { return displayText(entry.term).toLower(); });
    std::map<std::string, QString> taught;
    for (const Course& course : courses())
        for (const auto& [lesson, terms] : course.terms)
            for (const QString link = chapterLink(lesson); const std::string& term : terms)
                taught.emplace(term, link);
    QString html = element("h1", say("Glossary")) + "<dl>";
    for (const GlossaryEntry& entry : entries)
        html += element("dt", entry.shown == entry.term ? entry.term : entry.shown + " (" + entry.term + ")") + "<dd>" +
                captionHtml(parseCaption(entry.meaning, {}), style) + " " + taught[entry.term] + "</dd>";
    return html + "</dl>";
}

/// Empty if no link can carry the page.
QString pageLink(const Chapter& chapter, int index, const QString& address)
{
    QString link;
    refusalOf([&] {
        link = address +
               (chapter.name.empty() ? pageFragment(chapter.lesson, chapter.lesson.pages[index])
                                     : lessonFragment(chapter.name, index)) +
               (languageInUse() == "en" ? "" : "&language=" + languageInUse());
    });
    return link;
}

/// Adds the frames of a page's entries, and returns its section. It opens at the stage that stands for the page.
QString sectionHtml(WebFrames& frames, std::span<const Build::Entry> entries, const Page& page, const QString& link)
{
    const int index = entries[0].page;
    const int first = frames.count();
    const Frame opening = entries[0].frame();
    for (const Build::Entry& entry : entries)
        frames.add(entry.frame(), page);
    const Moment& moment = *opening.moment;
    const int key = page.hasQuiz() || !moment.hasSteps()
                        ? first
                        : first + page.keyPosition(moment.walk()) - page.range(moment.walk()).first;
    CaptionSource source = captionSource(page, moment.trace.get(), moment.view.comparison.get());
    const QString explanation =
        R"(<div class="explanation">)" + textHtml(parseMarkdown(page.explanation, source), frames.style()) + "</div>";
    const QString caption = frames.wordsOf(key, "caption");
    QString words = frames.wordsOf(key, "words");
    if (index > 0)
        words.replace("<h1", "<h2").replace("</h1", "</h2");
    QString figure = R"(<p class="caption">)" + caption + "</p>";
    if (page.hasScene())
        figure = exportTemplate("book_figure.html")
                     .arg(describeFigures(entries[key - first].frame()).toHtmlEscaped(), caption,
                          qsay("From the start").toHtmlEscaped(), qsay("Previous stage").toHtmlEscaped(),
                          qsay("Next stage").toHtmlEscaped(),
                          link.isEmpty() ? "" : anchor(link, qsay("Change it in Attention Lab"), R"( class="open")"),
                          qsay("The numbers as tables").toHtmlEscaped(),
                          opening.slide.value_or(Slide()).status.section(" · ", 0, -2).toHtmlEscaped());
    const bool cover = page.cover && !page.hasScene();
    return QStringLiteral(R"(<section id="page-%1" data-frames="[%2,%3,%4]"%5>)")
               .arg(index + 1)
               .arg(first)
               .arg(key)
               .arg(frames.count() - 1)
               .arg(page.hasQuiz() ? R"( class="quiz")" : "") +
           (cover ? "" : element("h2", page.title.empty() ? say("Page {page}", index + 1) : page.title)) +
           (page.hasScene() && !page.hasQuiz() ? explanation : "") + R"(<div class="words">)" + words + "</div>" +
           figure + (page.hasScene() && !page.hasQuiz() ? "" : explanation) + "</section>\n";
}

Work<> addChapter(Book& book, Chapter chapter, bool alone, QString address, Environment environment)
{
    requireWholeWords(chapter.lesson);
    Work<Build> making = lessonBuild(chapter.lesson, environment, {}, false);
    const Build build = co_await making;
    checkedSize(build, {}, FileFormat::Html);
    for (const std::string& warning : build.warnings)
        book.warnings.push_back(chapter.lesson.title + ": " + warning);
    WebFrames frames({}, WebFrames::Use::Book);
    const std::vector<Page>& pages = chapter.lesson.pages;
    QString main = pages[0].cover && !pages[0].hasScene()
                       ? ""
                       : element("h1", chapter.lesson.title.empty() ? say("Untitled") : chapter.lesson.title);
    for (auto first = build.entries.begin(), end = first; first != build.entries.end(); first = end) {
        co_yield Progress{};
        end = std::find_if(first, build.entries.end(),
                           [&](const Build::Entry& entry) { return entry.page != first->page; });
        main += sectionHtml(frames, {first, end}, pages[first->page], pageLink(chapter, first->page, address));
    }
    book.files.push_back(bookPage(alone ? "index" : chapter.name, chapter.lesson.title,
                                  main + (alone ? "" : neighbours(chapter.name)), alone ? "" : bookNavigation(address),
                                  frames));
}

} // namespace

Work<Book> renderBook(std::optional<Chapter> only, QString address, Environment environment)
{
    address = address.section('#', 0, 0).trimmed();
    if (address.isEmpty())
        address = QStringLiteral(ATTNLAB_WEB_ADDRESS).isEmpty() ? "../index.html" : ATTNLAB_WEB_ADDRESS;
    if (!isLink(address) && !address.startsWith('.') && !address.startsWith('/'))
        address.prepend("https://");
    Book book;
    const std::vector<std::string> names = only ? std::vector{only->name} : lessonNames();
    for (int i = 0; i < sizeOf(names); ++i) {
        Chapter chapter = only ? *only : Chapter{names[i], bundledLesson(names[i])};
        Work<> writing = addChapter(book, std::move(chapter), only.has_value(), address, environment);
        while (writing.advance())
            co_yield Progress{i, sizeOf(names)};
        writing.finish();
    }
    if (const WebFrames none({}, WebFrames::Use::Book); !only) {
        book.files.push_back(
            bookPage("index", say("Attention, step by step"), contentsHtml(), bookNavigation(address), none));
        book.files.push_back(
            bookPage("glossary", say("Glossary"), glossaryHtml(none.style()), bookNavigation(address), none));
    }
    for (const WebFont& font : webFonts)
        book.files.push_back({font.file.toStdString(), font.bytes().toStdString()});
    co_return book;
}

} // namespace attnlab
