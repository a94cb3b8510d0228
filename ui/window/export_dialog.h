#pragma once

#include "ui/export/render.h"
#include "ui/window/preview_dialog.h"

class QCheckBox;
class QComboBox;
class QLineEdit;
class QSpinBox;

namespace attnlab {

/// Sets up a figure beside a live preview, then saves or copies it.
class ExportDialog : public PreviewDialog {
public:
    /// `shown` is what is on screen, for a picture to carry.
    ExportDialog(MomentPtr moment, Page shown, const ExportOptions& options, QWidget* parent);

    ExportOptions options() const;

protected:
    void refresh() override;
    void chooseFile() override;

private:
    void buildForm(const ExportOptions& initial);
    MomentPtr chosenMoment() const;
    FileFormat format() const;
    bool isBuild() const;
    void save(const QString& path);

    MomentPtr m_moment;
    Page m_shown;
    bool m_sizeTyped = false;
    QComboBox* m_view = nullptr;
    QComboBox* m_format = nullptr;
    QComboBox* m_stages = nullptr;
    QComboBox* m_preset = nullptr;
    QComboBox* m_theme = nullptr;
    QComboBox* m_values = nullptr;
    QComboBox* m_rows = nullptr;
    QComboBox* m_colours = nullptr;
    QLineEdit* m_title = nullptr;
    QSpinBox* m_width = nullptr;
    QSpinBox* m_height = nullptr;
    QCheckBox* m_numbers = nullptr;
    QCheckBox* m_legend = nullptr;
    QCheckBox* m_transparent = nullptr;
    QCheckBox* m_carry = nullptr;
};

} // namespace attnlab
