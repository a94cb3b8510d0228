#pragma once

#include <QDialog>

class QDialogButtonBox;
class QFormLayout;
class QLabel;

namespace attnlab {

/// A form beside a live preview of the file that it will write.
class PreviewDialog : public QDialog {
protected:
    PreviewDialog(const QString& title, QWidget* parent);

    virtual void refresh() = 0;
    virtual void chooseFile() = 0;
    /// Closes if `work` returns true, and says why if it throws Error.
    void attempt(const std::function<bool()>& work);
    /// In device pixels.
    QSize previewRoom() const;
    void showPreview(QPixmap picture);
    void resizeEvent(QResizeEvent* event) override;

    QFormLayout* m_form;
    QLabel* m_message;
    QDialogButtonBox* m_buttons;

private:
    QLabel* m_preview;
};

} // namespace attnlab
