#include "app/commands.h"
#include "core/base/names.h"
#include "ui/platform/model_download.h"
#include "ui/platform/places.h"

#include <QEventLoop>
#include <QTimer>

namespace attnlab {
namespace {

void fetchModel(const SuggestedModel& model)
{
    using Phase = ModelDownload::State::Phase;
    const std::unique_ptr<ModelDownload> download = ModelDownload::of(model, programModels().hubCache());
    printNote(say("Fetching {model}, {megabytes} MB, from {host}.", model.name, model.megabytes,
                  download->state().host.toStdString()));
    download->start();
    QEventLoop loop;
    QTimer tick;
    QObject::connect(&tick, &QTimer::timeout, &loop, [&, ticks = 0]() mutable {
        if (download->state().phase != Phase::Running)
            loop.quit();
        else if (++ticks % 100 == 0)
            printNote(say("{done} of {total} MB", download->state().bytes / 1'000'000, model.megabytes));
    });
    tick.start(20);
    loop.exec();
    if (download->state().phase == Phase::Failed)
        refuse("{model} was not fetched: {cause}", model.name, download->state().cause.toStdString());
}

} // namespace

void addFetchCommand(CLI::App& app)
{
    CLI::App* command = app.add_subcommand("fetch", say("Download a pretrained model; see `attnlab list models`"));
    const auto name = std::make_shared<std::string>();
    command->add_option("MODEL", *name, say("Such as distilbert/distilgpt2"))->required();
    command->callback([name] {
        const SuggestedModel& model = itemNamed(say("model"), *name, suggestedModels());
        if (programModels().missing(model.name) != nullptr)
            withoutWindow([&] { fetchModel(model); });
        printNote(say("{model} is on this machine.", model.name));
    });
}

} // namespace attnlab
