#include "core/base/number_text.h"
#include "ui/export/web/web_figures.h"
#include "ui/export/web/web_words.h"

namespace attnlab {
namespace {

constexpr int mostTableCells = 256;

QString tableOf(const QString& caption, std::vector<std::string> rows, std::vector<std::string> columns, QSize size,
                const std::function<QString(int row, int col)>& cellAt)
{
    if (size.width() * size.height() > mostTableCells)
        return {};
    const auto header = [](const char* scope, std::vector<std::string>& labels, int i) {
        labels.resize(std::max(sizeOf(labels), i + 1));
        const QString label = displayText(labels[i]).trimmed();
        return QStringLiteral(R"(<th scope="%1">%2</th>)")
            .arg(scope, label.isEmpty() ? QString::number(i + 1) : label.toHtmlEscaped());
    };
    const bool named = size.height() > 1 || !rows.empty();
    QString html = "<table><caption>" + caption + "</caption><tr>" + (named ? "<td></td>" : "");
    for (int col = 0; col < size.width(); ++col)
        html += header("col", columns, col);
    for (int row = 0; row < size.height(); ++row) {
        html += "</tr><tr>" + (named ? header("row", rows, row) : "");
        for (int col = 0; col < size.width(); ++col)
            html += "<td>" + cellAt(row, col) + "</td>";
    }
    return html + "</tr></table>";
}

QString numberButton(const std::string& text, const QJsonArray& number)
{
    return QStringLiteral(R"(<button data-number="[%1,%2]">%3</button>)")
        .arg(QString::number(number[0].toInt()), QString::number(number[1].toInt()), displayText(text).toHtmlEscaped());
}

QString blockTable(const DrawingStyle& style, const Moment& moment, const Block& block, WebFigures& figures)
{
    const QString symbol = block.symbol.empty() ? "" : " " + mathHtml(style, QString::fromStdString(block.tex()));
    return tableOf(displayText(block.caption).toHtmlEscaped() + symbol, moment.sheet.rowLabelsOf(block),
                   block.colLabels, {block.numbers.cols(), block.numbers.rows()}, [&](int row, int col) {
                       return !moment.knows(block, row) ? QString()
                              : block.maskedAt(moment.stage(), row, col)
                                  ? qsay("blocked")
                                  : numberButton(block.text(row, col),
                                                 figures.numberOf(style, moment, Cell{block.id, row, col}));
                   });
}

/// Without `figures`, its numbers are plain.
QString siteTable(const DrawingStyle& style, const Moment& moment, int index, const std::string& name,
                  WebFigures* figures)
{
    const Site& site = moment.trace->sites[index];
    const bool scores = moment.view.scores && site.numbers.hasScores();
    const std::vector<RowProgress> progress = moment.progress(index);
    const QString caption = qsay("{numbers}. Rows: {queries}. Columns: {keys}.",
                                 scores ? say("scores") : say("weights"), site.queries.meaning, site.keys.meaning);
    return tableOf((displayText(name.empty() ? "" : name + ": ") + caption).toHtmlEscaped(), site.queries.shown(),
                   site.keys.shown(), {site.numbers.cols(), site.numbers.rows()}, [&](int row, int col) {
                       if (!(scores ? progress[row].scored : progress[row].weighted))
                           return QString();
                       if (site.numbers.blocked(row, col))
                           return qsay("blocked");
                       const std::string text = numberText(scores ? site.numbers.derived(row, 1).scores(0, col)
                                                                  : site.numbers.weight(row, col),
                                                           moment.view.decimals);
                       return figures != nullptr
                                  ? numberButton(text, figures->numberOf(style, moment, SiteCell{row, col}))
                                  : displayText(text);
                   });
}

} // namespace

QString numberTables(const Picture& picture, FigureId figure, const Moment& moment, WebFigures& figures)
{
    const DrawingStyle& style = picture.style;
    QString html;
    std::set<std::string> done;
    for (const Mark& mark : picture.marks)
        if (const Block* block =
                mark.target.kind == Target::Kind::Number ? moment.sheet.find(mark.target.cell.block) : nullptr;
            block != nullptr && done.insert(block->id).second)
            html += blockTable(style, moment, *block, figures);
    if (!moment.hasSite())
        return html;
    if (figure == FigureId::Heatmap || figure == FigureId::Arcs || figure == FigureId::Picture)
        html += siteTable(style, moment, moment.view.site, {}, &figures);
    for (int head = 0, first = moment.step().firstSite; figure == FigureId::Heads && head < moment.headCount(); ++head)
        html += siteTable(style, moment, first + head, moment.trace->sites[first + head].title, nullptr);
    for (int i = 0;
         figure == FigureId::Compare && moment.view.comparison && i < sizeOf(moment.view.comparison->variants); ++i)
        if (const Variant& variant = moment.view.comparison->variants[i]; variant.trace)
            if (const Moment twin = twinOf(moment, variant.trace); twin.hasSite())
                html +=
                    siteTable(style, twin, twin.view.site,
                              (moment.view.comparison->isPair ? choiceLetter(i) + ", " : "") + variant.name, nullptr);
    return html;
}

} // namespace attnlab
