#include "ui/editors/dialogs.h"

#include <QtWidgets>

namespace attnlab {
namespace {

constexpr const char* folderSetting = "folder";

QFileDialog* fileDialog(QWidget* parent, const QString& title, const QString& filter, QFileDialog::FileMode mode)
{
    auto* dialog = new QFileDialog(parent, title, QSettings().value(folderSetting).toString(), filter);
    dialog->setFileMode(mode);
    dialog->setOption(QFileDialog::ShowDirsOnly, mode == QFileDialog::Directory);
    return dialog;
}

void askPath(QFileDialog* dialog, const PathChosen& chosen)
{
    showDialog(dialog, [dialog, chosen] {
        QSettings().setValue(folderSetting, dialog->directory().absolutePath());
        chosen(dialog->selectedFiles().value(0));
    });
}

} // namespace

void showDialog(QDialog* dialog, const std::function<void()>& accepted)
{
    QObject::connect(dialog, &QDialog::finished, dialog, &QObject::deleteLater);
    if (accepted)
        QObject::connect(dialog, &QDialog::accepted, dialog, accepted);
    dialog->open();
}

QMessageBox& ask(QWidget* parent, const QString& text, const std::vector<Answer>& answers)
{
    auto* box = new QMessageBox(QMessageBox::NoIcon, "Attention Lab", text, {}, parent);
    box->setTextFormat(Qt::PlainText);
    for (const Answer& answer : answers) {
        QPushButton* button = box->addButton(answer.button);
        button->setIcon({});
        if (!answer.text.isEmpty())
            button->setText(answer.text);
    }
    box->setDefaultButton(answers.front().button);
    QObject::connect(box, &QDialog::finished, box, [answers](int result) {
        if (const auto given = std::ranges::find(answers, result, &Answer::button);
            given != answers.end() && given->chosen)
            given->chosen();
    });
    showDialog(box);
    return *box;
}

std::function<void(const QString&)> reporter(QWidget* parent, const QString& failure)
{
    return [=](const QString& cause) { ask(parent, failure + "\n\n" + cause, {{QMessageBox::Ok}}); };
}

void askOpenPath(QWidget* parent, const QString& title, const QString& filter, const PathChosen& chosen)
{
    askPath(fileDialog(parent, title, filter, QFileDialog::ExistingFile), chosen);
}

void askFolder(QWidget* parent, const QString& title, const PathChosen& chosen)
{
    askPath(fileDialog(parent, title, {}, QFileDialog::Directory), chosen);
}

void askSavePath(QWidget* parent, const QString& title, const QString& name, const QString& filter,
                 const PathChosen& chosen)
{
    QFileDialog* dialog = fileDialog(parent, title, filter, QFileDialog::AnyFile);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(QFileInfo(name).suffix());
    dialog->selectFile(name);
    askPath(dialog, chosen);
}

} // namespace attnlab
