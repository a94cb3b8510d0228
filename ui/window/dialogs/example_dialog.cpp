#include "core/scene/made_example.h"
#include "ui/document/job.h"
#include "ui/editors/controls.h"
#include "ui/editors/dialogs.h"
#include "ui/window/dialogs/window_dialogs.h"

namespace attnlab {
namespace {

class ExampleDialog : public QDialog {
public:
    explicit ExampleDialog(QWidget* parent) : QDialog(parent)
    {
        setWindowTitle(qsay("Make my example"));
        m_target->setPlaceholderText(qsay("leave it empty for self-attention"));
        auto* form = new QFormLayout;
        form->addRow(qsay("Sentence"), m_source);
        form->addRow(qsay("Translation"), m_target);
        m_links->setVerticalSpacing(3);
        m_links->setHorizontalSpacing(10);
        auto* make = spoken(new QPushButton(qsay("Make it")), qsay("Make it"), "make");
        auto* cancel = new QPushButton(qsay("Cancel"));
        make->setDefault(true);
        setLayout(
            vbox({form, m_hint, hbox({spring, m_links, spring}), spring, m_message,
                  hbox({plainLabel(qsay("seed: another gives other numbers"), "muted"), m_seed, spring, make, cancel})},
                 10));
        setMinimumWidth(36 * fontMetrics().height());
        for (QLineEdit* field : {m_source, m_target})
            connect(field, &QLineEdit::textChanged, this, &ExampleDialog::listWords);
        connect(make, &QPushButton::clicked, this, &ExampleDialog::fit);
        connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
        m_order.looks = {{0, 0}, {1, 2}, {2, 1}, {3, 3}};
        listWords();
        m_source->selectAll();
    }

    Scene made;

private:
    /// A row for each word that looks. Links stay while words are only respelt, and start along the diagonal otherwise.
    void listWords()
    {
        const ExampleOrder before = m_order;
        m_order.source = orderedWords(m_source->text().toStdString());
        m_order.target = orderedWords(m_target->text().toStdString());
        const std::vector<std::string>& rows = m_order.target.empty() ? m_order.source : m_order.target;
        const int down = std::min(sizeOf(rows), ExampleOrder::mostWords);
        const int across = std::min(sizeOf(m_order.source), ExampleOrder::mostWords);
        if (m_links->count() > 0 &&
            (before.source.size() != m_order.source.size() || before.target.size() != m_order.target.size())) {
            m_order.looks.clear();
            for (int row = 0; row < down && across > 0 && !m_order.target.empty(); ++row)
                m_order.looks.emplace_back(row, row * across / down);
        }
        m_hint->setText(m_order.target.empty()
                            ? qsay("In each word’s row, click the words that it should look at.")
                            : qsay("In each generated word’s row, click the words that it translates."));
        m_message->clear();
        clearLayout(*m_links);
        for (int key = 0; key < across; ++key)
            m_links->addWidget(plainLabel(displayText(m_order.source[key], std::max(4, 72 / across))), 0, key + 1,
                               Qt::AlignHCenter);
        for (int row = 0; row < down; ++row) {
            m_links->addWidget(plainLabel(displayText(rows[row], 14)), row + 1, 0, Qt::AlignRight);
            for (int key = 0; key < across; ++key)
                m_links->addWidget(linkButton(row, key, displayText(rows[row] + " → " + m_order.source[key])), row + 1,
                                   key + 1);
        }
    }

    QToolButton* linkButton(int row, int key, const QString& name)
    {
        const auto flip = [this, link = std::pair(row, key)] {
            if (std::erase(m_order.looks, link) == 0)
                m_order.looks.push_back(link);
        };
        QToolButton* button = spoken(toolButton({}, flip), name, name);
        button->setCheckable(true);
        button->setChecked(isAmong(std::pair(row, key), m_order.looks));
        button->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
        button->setFixedHeight(fontMetrics().height() * 3 / 2);
        return button;
    }

    void fit()
    {
        m_order.seed = m_seed->value();
        m_message->setText(qsay("Fitting…"));
        m_job.start([order = m_order] { return makeExample(order); },
                    [this](Scene scene) {
                        made = std::move(scene);
                        accept();
                    },
                    [this](const QString& cause) { m_message->setText(cause); });
    }

    ExampleOrder m_order;
    QLineEdit* m_source = spoken(new QLineEdit("the white horse runs"), qsay("Sentence"), "source");
    QLineEdit* m_target = spoken(new QLineEdit("le cheval blanc court"), qsay("Translation"), "target");
    QLabel* m_hint = plainLabel({}, "muted");
    QGridLayout* m_links = new QGridLayout;
    QLabel* m_message = paragraph({}, "warning");
    QSpinBox* m_seed = spoken(spinBox(1, 0, 9999, [](int) {}), qsay("Seed"));
    Job m_job;
};

} // namespace

void askForExample(QWidget* parent, const std::function<void(const Scene&)>& made)
{
    auto* dialog = new ExampleDialog(parent);
    showDialog(dialog, [dialog, made] { made(dialog->made); });
}

} // namespace attnlab
