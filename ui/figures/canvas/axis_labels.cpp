#include "ui/figures/canvas/axis_labels.h"

namespace attnlab {

QString axisWord(const std::string& word, bool rare)
{
    return displayText(word) + (rare ? "†" : "");
}

QStringList axisWords(const SiteAxis& axis)
{
    QStringList words;
    for (const std::string& word : axis.shown())
        words << axisWord(word, axis.rare.contains(sizeOf(words)));
    return words;
}

double widestWordEms(const DrawingStyle& style, const QStringList& words, Face face)
{
    double ems = 0;
    for (const QString& word : words)
        ems = std::max(ems, style.textWidth(word, 1, face));
    return std::min(ems, longestWordEms);
}

bool holdsWords(double pitch, double pixels)
{
    return pitch >= pixels;
}

std::vector<int> labelledPlaces(bool worded, int first, int count, double pitch, double room)
{
    int stride = 1;
    for (int round = 0; !worded && stride * pitch < room && stride < count; ++round)
        stride = round % 3 == 1 ? stride * 5 / 2 : stride * 2; // 2, 5, 10, 20, …
    std::vector<int> places;
    for (int place = first; place < first + count; ++place)
        if ((place + 1) % stride == 0 || (place == first && (stride - (first + 1) % stride) * pitch >= room))
            places.push_back(place);
    return places;
}

} // namespace attnlab
