#include "app/commands.h"
#include "app/scene_input.h"
#include "core/files/replace_file.h"
#include "core/lesson/worksheet.h"
#include "ui/document/models.h"
#include "ui/export/render.h"

namespace attnlab {

void addWorksheetCommand(CLI::App& app)
{
    CLI::App* command = app.add_subcommand("worksheet", "Write an exercise and its answer key");
    const auto input = std::make_shared<SceneInput>(*command);
    const auto request = std::make_shared<WorksheetRequest>();
    const auto output = std::make_shared<std::string>();
    command->add_option("-o,--output", *output, "The PDF file")->required();
    command->add_option("--seed", request->seed, "For the numbers that are drawn (1)")->check(CLI::NonNegativeNumber);
    command->add_option("--variants", request->variants, "Exercises with different numbers (1)")
        ->check(CLI::Range(1, mostExercises));
    command->add_option("--step", request->step, "The scene's step, counted from 1")->check(CLI::Range(1, 999999999));
    command->add_option("--blanks", request->blanks, "The stages to leave blank (score,normalize,weigh,sum)")
        ->delimiter(',')
        ->allow_extra_args(false);
    command->callback([input, request, output] {
        const QString path = QString::fromStdString(*output);
        if (!path.endsWith(".pdf", Qt::CaseInsensitive))
            refuse("{}: a worksheet is a PDF, so its name must end in .pdf", *output);
        if (input->isGiven())
            request->scene = input->sceneOf(input->read());
        else if (!input->score().empty())
            request->score = input->score();
        withoutWindow([&] {
            replaceFile(path.toStdU16String(), within(input->isGiven() ? input->name() : *output, [&] {
                            return finishAloud(renderWorksheets(*request, programEnvironment())).toStdString();
                        }));
        });
    });
}

} // namespace attnlab
