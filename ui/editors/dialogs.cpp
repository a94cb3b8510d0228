#include "ui/editors/dialogs.h"

#include "ui/platform/places.h"

#include <QtWidgets>

namespace attnlab {

void showDialog(QDialog* dialog, const std::function<void()>& accepted)
{
    QObject::connect(dialog, &QDialog::finished, dialog, &QObject::deleteLater);
    if (accepted)
        QObject::connect(dialog, &QDialog::accepted, dialog, accepted);
    dialog->open();
}

void ask(QWidget* parent, const QString& text, const std::vector<Answer>& answers)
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
}

void askToReplace(QWidget* parent, QStringList paths, const std::function<void()>& write)
{
    constexpr int mostNamed = 12;
    paths.removeIf([](const QString& path) { return inBrowser() || !QFileInfo::exists(path); }); // a browser downloads
    if (paths.isEmpty())
        return write();
    QStringList names;
    for (const QString& path : paths.mid(0, mostNamed))
        names << QFileInfo(path).fileName();
    if (paths.size() > mostNamed)
        names << qsay("and {more} more, up to {last}", paths.size() - mostNamed, QFileInfo(paths.back()).fileName());
    ask(parent,
        paths.size() == 1 ? qsay("“{file}” exists already. Replace it?", names[0])
                          : qsay("These files exist already. Replace them?\n\n{names}", names.join('\n')),
        {{QMessageBox::Cancel}, {QMessageBox::Yes, qsay("Replace"), write}});
}

void attempt(const std::function<void()>& work, const Job::Failed& failed)
{
    if (const std::string cause = refusalOf(work); !cause.empty())
        failed(QString::fromStdString(cause));
}

std::function<void(const QString&)> reporter(QWidget* parent, const QString& failure)
{
    return [=](const QString& cause) { ask(parent, failure + "\n\n" + cause, {{QMessageBox::Ok}}); };
}

} // namespace attnlab
