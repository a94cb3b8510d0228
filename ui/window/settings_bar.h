#pragma once

#include "ui/document/document.h"

#include <QFrame>

namespace attnlab {

/// The settings and actions that a scene's model wants always on screen. Hidden if there are none.
class SettingsBar : public QFrame {
public:
    explicit SettingsBar(Document& document);

private:
    void refresh();

    Document& m_document;
    std::string m_structure;
};

} // namespace attnlab
