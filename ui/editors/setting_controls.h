#pragma once

#include "ui/document/player.h"

class QMenu;
class QWidget;

namespace attnlab {

/// What a button or a menu's item calls to make this edit.
inline std::function<void()> editAction(Document& document, const QString& name, const Document::Edit& edit)
{
    return [=, &document] { document.edit(name, edit); };
}

/// Controls that edit one value of the scene and follow it through undo. `name` is a noun for the undo menu.
QWidget* textControl(Document& document, const QString& name, const std::function<std::string(const Scene&)>& get,
                     const std::function<void(Scene&, const std::string&)>& set);
/// For the words of the scene's sentence. New ones get their vectors from `seed`.
QWidget* sentenceControl(Document& document, const QString& name, const std::function<int()>& seed);
QWidget* countControl(Document& document, const QString& name, int least, int most,
                      const std::function<int(const Scene&)>& get, const std::function<void(Scene&, int)>& set);
/// A field, a menu, a counter or a labelled switch, as the setting's type asks.
QWidget* settingControl(Document& document, const SettingSpec& spec);

class HeatmapView;

/// Such as "softmax, T = 1".
QString normalizerSummary(const Normalizer& normalizer);

/// To the next of 1, 2, 5, 10, … upwards or downwards.
void stepTemperature(Document& document, int direction);

/// Each fills its menu anew whenever it opens.
void setUpNormalizerMenu(QMenu& menu, Document& document);
void setUpMaskMenu(QMenu& menu, Document& document, HeatmapView* heatmap = nullptr);
void setUpHeadMenu(QMenu& menu, Player& player);

} // namespace attnlab
