#include "app/import_flags.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/files/text_file.h"

#include <iostream>

namespace attnlab {
namespace {

constexpr const char* importGroup = "Importing";

} // namespace

ImportFlags::ImportFlags(CLI::App& command) : m_command(&command)
{
    const auto choose = [](std::optional<bool>& choice) {
        return [&choice](std::int64_t count) { choice = count > 0; };
    };
    CLI::Option* queries = command.add_option("--queries", m_options.queries, "A sentence that labels the rows");
    CLI::Option* keys = command.add_option("--keys", m_options.keys, "A sentence that labels the columns");
    for (CLI::Option* option :
         {queries, keys,
          command.add_option("--queries-file", m_queriesFile, "Row labels: a label or a sentence on each line")
              ->excludes(queries),
          command.add_option("--keys-file", m_keysFile, "Column labels, likewise")->excludes(keys),
          command.add_flag("--transpose", m_options.transpose, "Swap rows and columns, before labelling them"),
          command.add_flag("--trim-padding", m_options.trimPadding,
                           "Drop the rows and columns of padding at either end"),
          command.add_option("--array", m_read.array, "The array, of a file that holds several"),
          command.add_flag("--relabel", m_options.relabel, "The given labels replace the file's own"),
          command.add_option("--empty-rows", m_read.emptyRows, "What a row of empty cells inside a table is")
              ->transform(CLI::IsMember(emptyRowChoices, CLI::ignore_case)),
          command.add_option("--axes", m_options.axes, "The leading axes, such as layer,head or sentence"),
          command.add_flag_function("--header,!--no-header", choose(m_read.header),
                                    "Whether a table's first row holds labels"),
          command.add_flag_function("--row-labels,!--no-row-labels", choose(m_read.rowLabels),
                                    "Whether its first column does")})
        option->group(importGroup);
}

std::string ImportFlags::anyGiven() const
{
    for (const CLI::Option* option : m_command->get_options())
        if (option->get_group() == importGroup && option->count() > 0)
            return option->get_name();
    return {};
}

Scene ImportFlags::read(const std::string& path, std::string bytes) const
{
    ImportOptions options = m_options;
    if (!m_queriesFile.empty())
        options.queries = readText(m_queriesFile);
    if (!m_keysFile.empty())
        options.keys = readText(m_keysFile);
    Import import = within(path, [&] {
        WeightFile file = parseWeightFile(std::exchange(bytes, {}), m_read);
        return importWeights(std::move(file), options, std::filesystem::path(path).filename().string());
    });
    noteAbout(path, import.summary);
    return std::move(import.scene);
}

void noteAbout(const std::string& input, const std::string& note)
{
    std::cerr << fmt::format("attnlab: {}: {}\n", printable(input), printable(note));
}

} // namespace attnlab
