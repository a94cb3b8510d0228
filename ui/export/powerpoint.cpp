#include "ui/export/build.h"
#include "ui/export/office_package.h"
#include "ui/export/slide_shapes.h"
#include "ui/figures/canvas/illustration.h"

#include <QPainter>

// A slide's title, caption and plain paragraphs stay text that can be edited. All else is one picture.

namespace attnlab {
namespace {

constexpr double fallbackDensity = 1.5;

MarkedText oneLine(const QString& text, Face face = Face::Sans)
{
    return {{{{text, face}}}};
}

class PowerPointSlide {
public:
    PowerPointSlide(const Frame& frame, const Page& page, const ExportOptions& options, const QSize& size)
        : m_frame(frame), m_page(page), m_slide(frame.slide.value_or(Slide())),
          m_moment(exportedMoment(frame, options)), m_layout(vectorStyle(options), m_slide, *m_moment, size),
          m_picture(slidePicture(m_slide, m_layout, *m_moment, frame.result.get()))
    {
    }

    void addTo(OfficePackage& package, int number, bool withNotes)
    {
        const QString name = QString::number(number);
        std::vector<OfficePackage::Link> links{{"slideLayout", "../slideLayouts/slideLayout1.xml"}};
        const auto addImage = [&](const QString& suffix, const QByteArray& bytes) {
            links.push_back({"image", "../media/" + package.addPicture("ppt/media/", suffix, bytes)});
            return sizeOf(links);
        };
        const std::vector<SlideText> texts = takeTexts();
        take("words/photo");
        SlideShapes shapes;
        if (const QRect rect = pictureRect(); !rect.isEmpty()) {
            const int png = addImage("png", pngOf(rect));
            const QString alt = m_slide.words.spoken() +
                                (m_slide.caption.hasFormula() ? " " + plainText({m_slide.caption}) : "") +
                                (m_slide.hasScene ? " " + describeFigures(m_frame) : "");
            shapes.addPicture(qsay("Figure"), rect, alt.trimmed(), png, addImage("svg", svgOf(rect)));
        }
        if (!m_slide.words.picture.isNull())
            shapes.addPicture(qsay("Picture"), m_layout.words.photo,
                              QString::fromStdString(m_page.picture.alt.empty() ? m_page.title : m_page.picture.alt),
                              addImage(formatOf(m_page.picture),
                                       QByteArray::fromBase64(QByteArray::fromStdString(m_page.picture.data))));
        for (const SlideText& text : texts)
            shapes.addText(text);
        if (withNotes) {
            links.push_back({"notesSlide", "../notesSlides/notesSlide" + name + ".xml"});
            package.add(
                "ppt/notesSlides/notesSlide" + name + ".xml", "presentationml.notesSlide",
                exportTemplate("notesSlide.xml").arg(notesXml(notes())).toUtf8(),
                {{"notesMaster", "../notesMasters/notesMaster1.xml"}, {"slide", "../slides/slide" + name + ".xml"}});
        }
        package.add("ppt/slides/slide" + name + ".xml", "presentationml.slide",
                    exportTemplate("slide.xml").arg(shapes.xml).toUtf8(), links);
    }

private:
    static DrawingStyle vectorStyle(const ExportOptions& options)
    {
        DrawingStyle style = exportStyle(options);
        style.density = fallbackDensity;
        style.vectors = true;
        return style;
    }

    /// The page's notes, or else what the stage says.
    std::string notes() const
    {
        if (m_page.notes.empty() && m_moment->hasSteps() && m_moment->stageNote() != nullptr)
            return m_moment->stageNote()->sentence;
        return filledCaption(m_page.notes,
                             captionSource(m_page, m_moment->trace.get(), m_moment->view.comparison.get()));
    }

    /// Removes the marks of this key and those below it, and returns the first.
    std::optional<Mark> take(const std::string& key)
    {
        const auto matches = [&](const Mark& mark) { return mark.key == key || mark.key.starts_with(key + "/"); };
        const auto first = std::ranges::find_if(m_picture.marks, matches);
        std::optional<Mark> found = first == m_picture.marks.end() ? std::nullopt : std::optional(*first);
        std::erase_if(m_picture.marks, matches);
        return found;
    }

    std::vector<SlideText> takeTexts()
    {
        std::vector<SlideText> texts;
        const WordsLayout& words = m_layout.words;
        if (const auto title = take("title"); title && !m_slide.title.isEmpty())
            texts.push_back({qsay("Title"), title->rect, oneLine(m_slide.title, Face::Bold), title->pixels});
        const auto cover = take("words/title");
        if (cover)
            texts.push_back({qsay("Title"), words.coverTitle, oneLine(m_slide.words.coverTitle, Face::Bold),
                             cover->pixels, "tx1", "ctr"});
        if (!texts.empty())
            texts[0].place = SlideText::Place::Title;
        if (const auto status = take("status"); status && !status->text.isEmpty())
            texts.push_back({qsay("Status"), status->rect.adjusted(-0.2 * status->rect.width(), 0, 0, 0),
                             oneLine(status->text), status->pixels, "tx2", "r"});
        for (const char* key : {"rule", "words/rule"})
            if (const auto rule = take(key))
                texts.push_back({.name = qsay("Rule"), .rect = rule->rect, .fill = cover ? "accent1" : "bg2"});
        // A formula within a line keeps the whole text in the picture, so that its lines look alike.
        const bool editable =
            std::ranges::none_of(m_slide.words.text, [](const Paragraph& p) { return p.hasFormula() && !p.display; });
        for (int i = 0, boxes = 0; editable && i < sizeOf(words.paragraphs); ++i) {
            const Paragraph& paragraph = m_slide.words.text[i];
            if (paragraph.isSetApart() || !take(fmt::format("words/text/{}", i)))
                continue;
            if (i == 0 || m_slide.words.text[i - 1].isSetApart())
                texts.push_back({boxes++ == 0 ? qsay("Text") : qsay("More text"),
                                 words.paragraphs[i],
                                 {},
                                 words.pixels,
                                 cover ? "tx2" : "tx1",
                                 cover ? "ctr" : "l",
                                 false});
            texts.back().place = boxes == 1 ? SlideText::Place::Body : SlideText::Place::Box;
            texts.back().rect |= words.paragraphs[i];
            texts.back().text.push_back(paragraph);
        }
        if (const auto band = m_slide.caption.hasFormula() ? std::nullopt : take("band"); band && take("caption"))
            texts.push_back({.name = qsay("Caption"),
                             .rect = band->rect,
                             .text = {m_slide.caption},
                             .pixels = qCeil(slide_type::sentence * m_layout.style.floor),
                             .inset = 1.0 * m_layout.caption.left(),
                             .fill = "bg2"});
        return texts;
    }

    /// A scene's picture keeps its place from stage to stage. Any other is no larger than its marks.
    QRect pictureRect() const
    {
        QRectF rect;
        for (const Mark& mark : m_picture.marks)
            rect |= inkBounds(m_picture.style, mark);
        const QRect room =
            m_layout.body.adjusted(0, 0, 0, m_slide.caption.hasFormula() ? m_layout.caption.height() : 0);
        return m_slide.hasScene ? room : rect.toAlignedRect() & room;
    }

    void paint(QPainter& painter, const QRect& rect) const
    {
        painter.translate(-rect.topLeft());
        paintPicture(painter, m_picture);
    }

    QByteArray svgOf(const QRect& rect) const
    {
        // Office takes the first font that is named.
        return svgFile(rect.size(), [&](QPainter& painter) { paint(painter, rect); })
            .replace(R"(font-family="Liberation Sans, Arial,)", R"(font-family="Arial, Liberation Sans,)");
    }

    QByteArray pngOf(const QRect& rect) const
    {
        QImage image(rect.size() * fallbackDensity, QImage::Format_RGB32);
        image.fill(m_picture.style.paper);
        QPainter painter(&image);
        painter.scale(fallbackDensity, fallbackDensity);
        paint(painter, rect);
        painter.end();
        return pngFile(image);
    }

    const Frame& m_frame;
    const Page& m_page;
    Slide m_slide;
    MomentPtr m_moment;
    SlideLayout m_layout;
    Picture m_picture;
};

QByteArray themeXml(const DrawingStyle& style)
{
    QString colours;
    for (const auto& [name, colour] : {std::pair("dk1", style.ink),
                                       {"lt1", style.paper},
                                       {"dk2", style.muted},
                                       {"lt2", style.panel},
                                       {"accent1", style.colourOf(Role::Weight)},
                                       {"accent2", style.colourOf(Role::Query)},
                                       {"accent3", style.colourOf(Role::Key)},
                                       {"accent4", style.colourOf(Role::Value)},
                                       {"accent5", style.colourOf(Role::Context)},
                                       {"accent6", style.highlighter},
                                       {"hlink", style.colourOf(Role::Query)},
                                       {"folHlink", style.muted}})
        colours += QStringLiteral(R"(<a:%1><a:srgbClr val="%2"/></a:%1>)").arg(name, colour.name().mid(1).toUpper());
    return exportTemplate("theme.xml").arg(colours).toUtf8();
}

} // namespace

Work<QByteArray> renderPowerPoint(const Build& build, const ExportOptions& options)
{
    const QSize size = options.size;
    OfficePackage package;
    std::vector<OfficePackage::Link> links{{"slideMaster", "slideMasters/slideMaster1.xml"},
                                           {"notesMaster", "notesMasters/notesMaster1.xml"},
                                           {"theme", "theme/theme1.xml"}};
    QString slides;
    for (int i = 0; i < sizeOf(build.entries); ++i) {
        co_yield Progress{i, sizeOf(build.entries)};
        const Frame frame = build.entries[i].frame();
        PowerPointSlide(frame, build.lesson->pages[build.entries[i].page], options, size)
            .addTo(package, i + 1, options.withNotes);
        links.push_back({"slide", QStringLiteral("slides/slide%1.xml").arg(i + 1)});
        slides += QStringLiteral(R"(<p:sldId id="%1" r:id="rId%2"/>)").arg(256 + i).arg(links.size());
    }
    package.add("ppt/presentation.xml", "presentationml.presentation.main",
                exportTemplate("presentation.xml").arg(slides, inEmus(size.width()), inEmus(size.height())).toUtf8(),
                links);
    package.add("ppt/slideMasters/slideMaster1.xml", "presentationml.slideMaster",
                exportTemplate("slideMaster.xml").arg(inEmus(size.width() - 28)).toUtf8(),
                {{"slideLayout", "../slideLayouts/slideLayout1.xml"}, {"theme", "../theme/theme1.xml"}});
    package.add("ppt/slideLayouts/slideLayout1.xml", "presentationml.slideLayout",
                exportTemplate("slideLayout.xml").toUtf8(), {{"slideMaster", "../slideMasters/slideMaster1.xml"}});
    package.add("ppt/notesMasters/notesMaster1.xml", "presentationml.notesMaster",
                exportTemplate("notesMaster.xml").toUtf8(), {{"theme", "../theme/theme2.xml"}});
    package.add("ppt/theme/theme1.xml", "theme", themeXml(exportStyle(options)));
    package.add("ppt/theme/theme2.xml", "theme", themeXml(DrawingStyle()));
    package.add("docProps/core.xml", "package.core-properties",
                exportTemplate("core.xml").arg(build.title.toHtmlEscaped()).toUtf8());
    co_return package.bytes("ppt/presentation.xml", "docProps/core.xml");
}

} // namespace attnlab
