#include "ui/editors/dialogs.h"

#include <QtWidgets>

namespace attnlab {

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

} // namespace attnlab
