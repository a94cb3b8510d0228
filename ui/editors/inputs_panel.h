#pragma once

#include "ui/document/player.h"

#include <QScrollArea>

class QFormLayout;
class QVBoxLayout;

namespace attnlab {

/// Every table, parameter, size and setting of the scene, as its layout declares them.
class InputsPanel : public QScrollArea {
public:
    explicit InputsPanel(Player& player);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// Builds the controls anew only when there are others, so that one in use is not pulled away.
    void refresh();
    void rebuild(const SceneLayout& layout);
    void addText(QFormLayout& form, const QString& label, const std::function<std::string(const Scene&)>& get,
                 const std::function<void(Scene&, const std::string&)>& set);
    void addCount(QFormLayout& form, const QString& label, int least, int most,
                  const std::function<int(const Scene&)>& get, const std::function<void(Scene&, int)>& set);
    void addSizes(QFormLayout& form, const SceneLayout& layout);
    void addSetting(QFormLayout& form, const SettingSpec& spec);
    void addRandomize(QFormLayout& form);
    void addInput(const InputSpec& spec);

    Player& m_player;
    Document& m_document;
    QVBoxLayout* m_column;
    std::string m_structure;
    std::vector<std::function<void(const Scene&)>> m_updates;
    int m_seed = 1;
    bool m_tiedWidths = true;
};

} // namespace attnlab
