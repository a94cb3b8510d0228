#pragma once

#include "ui/document/document.h"

#include <QFrame>

class QHBoxLayout;
class QLabel;
class QMenu;
class QToolButton;

namespace attnlab {

/// The scene's title and menu, where its numbers came from, the scores and the normalizer.
class TopBar : public QFrame {
public:
    TopBar(Document& document, QMenu* sceneMenu, QAction* allScores, const QList<QAction*>& actions);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();

    Document& m_document;
    QToolButton* m_title;
    QLabel* m_origin;
    QLabel* m_scoreCaption;
    std::vector<QToolButton*> m_scores;
    QToolButton* m_normalizer;
    QToolButton* m_allScores;
};

/// Switches to the score at this place in scoreFunctions(), or says why not.
void chooseScoreAt(Document& document, int index);

} // namespace attnlab
