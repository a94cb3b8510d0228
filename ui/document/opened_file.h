#pragma once

#include "core/lesson/lesson.h"

#include <QImage>
#include <QString>

namespace attnlab {

/// A trained model's file, or a pretrained model's folder or a file in it. The model library reads it.
struct ModelFile {};

/// Another tool's numbers, for parseWeightFile, since the user may still say how to read them.
struct WeightBytes {
    std::string bytes;
};

/// A web page's lesson. Saving it must not replace the page.
struct CarriedLesson {
    Lesson lesson;
};
/// A Page is the scene and playhead that a picture or a web page carries. Any other picture is Pixels.
using OpenedFile = std::variant<Scene, Lesson, CarriedLesson, Page, ModelFile, WeightBytes, Pixels>;

/// Sorts a file by its kind, reading and parsing it once. A refusal names the file.
OpenedFile openFile(const QString& path);

/// Of a lesson of one page. Refuses a scene that is too large for a picture.
std::string carriedText(const Lesson& view);

/// These add nothing if the text is empty.
void carryInPng(QImage& image, const std::string& text);
void carryInSvg(QByteArray& svg, const std::string& text);

bool pngCarriesScene(const QByteArray& bytes);
/// From a PNG or an SVG file. Refuses one that carries no scene.
Page carriedView(const QByteArray& bytes, bool svg);
/// The element in which a web page carries a lesson, and the reverse. That refuses any other web page.
QByteArray lessonElement(const Lesson& lesson);
Lesson carriedLesson(const QByteArray& html);

} // namespace attnlab
