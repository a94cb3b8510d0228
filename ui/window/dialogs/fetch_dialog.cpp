#include "core/models/model_library.h"
#include "ui/editors/controls.h"
#include "ui/editors/dialogs.h"
#include "ui/platform/model_download.h"
#include "ui/window/dialogs/window_dialogs.h"

namespace attnlab {
namespace {

class FetchDialog : public QDialog {
public:
    FetchDialog(QWidget* parent, const ModelLibrary& library, const SuggestedModel& model)
        : QDialog(parent), m_model(model), m_download(ModelDownload::of(model, library.hubCache()))
    {
        setObjectName("fetch");
        setWindowTitle(qsay("Fetch a model"));
        m_progress->setRange(0, model.megabytes);
        m_progress->setFormat(qsay("{done} of {total} MB", "%v", "%m"));
        auto* cancel = new QPushButton(qsay("Cancel"));
        m_go->setDefault(true);
        setLayout(vbox({plainLabel(QString::fromStdString(model.name), "heading"), m_offer, m_progress, m_failure,
                        hbox({spring, m_go, cancel})},
                       10));
        layout()->setSizeConstraint(QLayout::SetMinimumSize);
        setMinimumWidth(32 * fontMetrics().height());
        connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
        connect(m_go, &QPushButton::clicked, this, [this] {
            m_download->start();
            follow();
        });
        connect(&m_tick, &QTimer::timeout, this, &FetchDialog::follow);
        connect(this, &QDialog::finished, this, [this] {
            m_tick.stop();
            m_download.reset();
        });
        m_tick.start(50);
        follow();
    }

private:
    void follow()
    {
        using Phase = ModelDownload::State::Phase;
        const ModelDownload::State state = m_download->state();
        const bool waits = state.phase == Phase::Offered || state.phase == Phase::Failed;
        m_offer->setText(
            waits ? qsay("{description}. It takes {megabytes} MB from {host}, once; after that it needs no network.",
                         say(m_model.description), m_model.megabytes, state.host)
                  : qsay(m_model.description));
        m_progress->setVisible(!waits);
        m_progress->setValue(std::min(static_cast<int>(state.bytes / 1'000'000), m_model.megabytes));
        m_failure->setText(state.phase == Phase::Failed ? qsay("It was not fetched: {cause}.", state.cause) : "");
        m_go->setText(state.phase == Phase::Failed ? qsay("Try again")
                                                   : qsay("Fetch ({megabytes} MB)", m_model.megabytes));
        m_go->setEnabled(waits);
        if (state.phase == Phase::Done)
            accept();
    }

    const SuggestedModel& m_model;
    std::unique_ptr<ModelDownload> m_download;
    QLabel* m_offer = paragraph({});
    QProgressBar* m_progress = new QProgressBar;
    QLabel* m_failure = paragraph({}, "warning");
    QPushButton* m_go = spoken(new QPushButton, qsay("Fetch"), "go");
    QTimer m_tick;
};

} // namespace

void askToFetch(QWidget* parent, const ModelLibrary& library, const std::string& name,
                const std::function<void()>& fetched)
{
    showDialog(new FetchDialog(parent, library, *suggestedModel(name)), fetched);
}

} // namespace attnlab
