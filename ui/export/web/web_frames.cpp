#include "ui/export/web/web_frames.h"

#include "ui/export/web/web_words.h"

#include <QJsonDocument>

namespace attnlab {
namespace {

/// On a phone the figures stand under each other, each laid out again for that width.
QSize phoneSize(const FigureKind& kind)
{
    if (kind.place == FigureKind::Place::Stage || kind.id == FigureId::Compare)
        return {670, kind.id == FigureId::Steps ? 620 : 760};
    return {480, kind.id == FigureId::Wiring ? 520 : 440};
}

} // namespace

WebFrames::WebFrames(const ExportOptions& options, Use use)
    : m_options(options), m_use(use), m_style(exportStyle(options))
{
    m_style.onWebPage = true;
}

void WebFrames::add(const Frame& frame, const Page& page, QJsonObject more)
{
    const MomentPtr moment = exportedMoment(frame, m_options);
    Slide slide = frame.slide.value_or(Slide());
    more["caption"] = wordsIndex(captionHtml(slide.caption, m_style));
    more["words"] = wordsIndex(wordsHtml(page, slide.words, m_style, m_use == Use::Book ? "h3" : "h2"));
    if (m_use == Use::Book) // its words stand above the figures
        slide = {.view = slide.view, .title = slide.title, .narrates = true, .hasScene = slide.hasScene};
    if (slide.hasScene)
        addFigures(more, frame, *moment, {m_style, slide, *moment, slideDesign});
    m_frames.append(more);
}

int WebFrames::wordsIndex(const QString& html)
{
    if (!m_words.contains(html))
        m_words << html;
    return static_cast<int>(m_words.indexOf(html));
}

/// For each figure, its piece on a wide screen and on a phone. One that needs the width scrolls there.
void WebFrames::addFigures(QJsonObject& json, const Frame& frame, const Moment& moment, const SlideLayout& layout)
{
    const bool wide = moment.fillsWindow();
    QJsonArray figures;
    QString tables;
    for (const SlideLayout::Part& part : layout.parts) {
        QJsonArray pieces;
        for (const QSize& size : {part.rect.size(), frame.result ? QSize(700, 860)
                                                    : wide       ? part.rect.size()
                                                                 : phoneSize(*part.kind)}) {
            const Picture picture = frame.result ? experimentFigure(layout.style, *frame.result, size)
                                                 : partFigure(*part.kind)(layout.style, moment, size);
            if (m_use == Use::Book && pieces.isEmpty() && !frame.result)
                tables += numberTables(picture, part.kind->id, moment, m_figures);
            pieces.append(
                m_figures.add(picture, size, frame.result ? QJsonArray() : m_figures.spotsOf(picture, moment)));
        }
        figures.append(pieces);
    }
    json["figures"] = figures;
    json["wide"] = wide;
    json["alt"] = describeFigures(frame);
    json["focus"] = moment.focus && !layout.arithmetic.isEmpty()
                        ? m_figures.numberOf(layout.style, moment, *moment.focus)
                        : QJsonArray();
    json["sceneShare"] = 1.0 * layout.scene.width() / slideDesign.width();
    json["firstShare"] = 1.0 * layout.parts[0].rect.width() / layout.scene.width();
    if (!tables.isEmpty())
        json["tables"] = m_figures.add(tables);
}

QString WebFrames::styleSheet() const
{
    QString colours;
    for (const auto& [name, colour] : {std::pair("ink", m_style.ink),
                                       {"muted", m_style.muted},
                                       {"rule", m_style.rule},
                                       {"panel", m_style.panel},
                                       {"paper", m_style.paper},
                                       {"wrong", m_style.warning},
                                       {"lit", m_style.highlighter},
                                       {"link", m_style.colourOf(Role::Query)},
                                       {"right", m_style.colourOf(Role::Context)},
                                       {"accent", m_style.colourOf(Role::Weight)}})
        colours += QStringLiteral("--%1:%2;").arg(name, colour.name());
    QString sheet = ":root { " + colours + " }\n";
    for (int role = 1; role <= static_cast<int>(Role::Parameter); ++role)
        sheet +=
            QStringLiteral(".role%1 { color: %2; }\n").arg(role).arg(m_style.colourOf(static_cast<Role>(role)).name());
    return sheet + exportTemplate("figures.css");
}

QString WebFrames::scripts(const QString& own) const
{
    QJsonArray fonts; // a book has them as files
    for (const WebFont& font : m_use == Use::Slides ? webFonts : std::vector<WebFont>())
        fonts.append(QJsonArray{font.family, font.weight, deflated(font.bytes())});
    const QJsonObject data{{"frames", m_frames},
                           {"pieces", m_figures.pieces},
                           {"explanations", m_figures.explanations},
                           {"fonts", fonts},
                           {"phrases", QJsonObject{{"hint", qsay("Click a number to see its arithmetic.")},
                                                   {"right", qsay("Right.")},
                                                   {"wrong", qsay("Not quite.")},
                                                   {"wrongGuess", qsay("Not quite: you said {guess}.", "{guess}")}}}};
    QString html;
    for (const QString& words : m_words)
        html += "<template>" + words + "</template>\n";
    // With no "<" in it, nothing in the data can end its element.
    return html + R"(<script type="application/json" id="data">)" +
           QString(QJsonDocument(data).toJson(QJsonDocument::Compact)).replace("<", "\\u003c") +
           "</script>\n<script>\n" + exportTemplate("figures.js") + exportTemplate(own) + "</script>";
}

} // namespace attnlab
