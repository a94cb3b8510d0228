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
    /// The leading sizes are the widths of the queries and keys, or of the inputs; the others stand at the end.
    void addSizes(QFormLayout& form, const SceneLayout& layout, bool leading);

    void addRandomize(QFormLayout& form);
    void addInput(const InputSpec& spec);

    Player& m_player;
    Document& m_document;
    QVBoxLayout* m_column;
    std::string m_structure;

    int m_seed = 1;
    bool m_tiedWidths = true;
};

} // namespace attnlab
