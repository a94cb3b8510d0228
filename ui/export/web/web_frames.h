#pragma once

#include "ui/export/build.h"
#include "ui/export/web/web_figures.h"
#include "ui/platform/places.h"

#include <QJsonObject>

namespace attnlab {

/// What a browser replays of a lesson: a frame for each stage. A web page shows one at a time, and a chapter of the
/// book one for each page. resources/export/figures.js reads them.
class WebFrames {
public:
    enum class Use { Slides, Book };

    WebFrames(const ExportOptions& options, Use use);

    /// `more` joins the frame's own members.
    void add(const Frame& frame, const Page& page, QJsonObject more = {});
    int count() const { return sizeOf(m_frames); }
    /// The HTML of a frame's "words" or "caption".
    QString wordsOf(int frame, const QString& key) const { return m_words[m_frames[frame][key].toInt()]; }
    const DrawingStyle& style() const { return m_style; }

    /// The theme's colours, and how words and figures look.
    QString styleSheet() const;
    /// The words, the frames and the script that shows them, followed by this script of resources/export.
    QString scripts(const QString& own) const;

private:
    int wordsIndex(const QString& html);
    void addFigures(QJsonObject& json, const Frame& frame, const Moment& moment, const SlideLayout& layout);

    ExportOptions m_options;
    Use m_use;
    DrawingStyle m_style;
    WebFigures m_figures;
    QJsonArray m_frames;
    QStringList m_words;
};

/// The figures were laid out in these, and a phone has none of them.
struct WebFont {
    QString family;
    QString weight;
    QString file;

    QByteArray bytes() const { return bundledFile(":/fonts/" + file); }
};
inline const std::vector<WebFont> webFonts{{"Latin Modern Math", "normal", "latinmodern-math.otf"},
                                           {"Liberation Sans", "normal", "LiberationSans-Regular.ttf"},
                                           {"Liberation Sans", "bold", "LiberationSans-Bold.ttf"}};

} // namespace attnlab
