#pragma once

#include "app/scene_input.h"
#include "ui/export/scene_export.h"

namespace attnlab {

/// What the flags of `export` say.
struct ExportRequest {
    SceneInput input;
    std::string output;
    ExportOptions options{.view = {}};
    Viewpoint look;
    Page shown;
    int step = 0;
    std::string stage;
    std::string size;
    std::optional<std::string> title;
    std::string pinned;
    std::string rows;
    std::string columns;
    Watched<bool> build;
    Watched<bool> pagesOnly;
    Watched<bool> carry;
    Watched<bool> split;

    explicit ExportRequest(CLI::App& command) : input(command) {}

    FileFormat format() const { return formatOf(QString::fromStdString(output)); }
    /// Wrong usage if a size or a crop cannot be read. `ownTitle` is the scene's.
    ExportOptions fileOptions(const std::string& ownTitle) const;
    /// Refuses a site, a step or a stage that the trace lacks.
    Viewpoint viewpoint(const Trace& trace) const;
    SceneExport::Stages stages(const View& view) const;
};

} // namespace attnlab
