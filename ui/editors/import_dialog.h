#pragma once

#include "ui/editors/import_preview.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;

namespace attnlab {

class HeatmapPlot;

/// Shows how another tool's file was understood, and lets the user correct that before anything changes.
class ImportDialog : public QDialog {
public:
    /// The numbers can open as weights or replace a matrix of `scene`. A `matrix` leaves no other choice.
    ImportDialog(const std::string& name, std::string bytes, Scene scene, const std::string& matrix, QWidget* parent);
    ~ImportDialog() override;

    /// Whether the user accepted. Throws Error if the file cannot be read at all.
    bool ask();
    const ImportPreview& preview() const { return m_preview; }
    /// The key of the input that is to be replaced; empty if the numbers open as weights.
    std::string matrix() const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// A typed sentence, or the text of a file, which the field then only names.
    struct LabelField {
        QLineEdit* field = nullptr;
        QWidget* line = nullptr;
        std::string text;
    };

    void buildForm(const std::string& onlyMatrix);
    void addLabelField(const QString& caption, LabelField& labels);
    void readLabelFile(LabelField& labels);
    void request();
    void present(ImportPreview preview);
    void showControls();
    void drawPreview();

    Scene m_scene;
    ReadOptions m_read;
    std::string m_axes;
    LabelField m_queries;
    LabelField m_keys;
    ImportPreview m_preview;
    ImportReader m_reader;
    QString m_failure; ///< why the file could not be read even once

    QFormLayout* m_form;
    QWidget* m_canvas;
    std::unique_ptr<HeatmapPlot> m_plot;
    QLabel* m_summary;
    QLabel* m_note;
    QPushButton* m_accept = nullptr;
    QComboBox* m_target = nullptr;
    QComboBox* m_array = nullptr;
    QComboBox* m_axisOrder = nullptr;
    QCheckBox* m_header = nullptr;
    QCheckBox* m_rowLabels = nullptr;
    QCheckBox* m_transpose = nullptr;
    QCheckBox* m_trim = nullptr;
};

} // namespace attnlab
