#pragma once

#include "app/figure/figure.hpp"
#include "app/formats/open_volume.hpp"
#include "app/options/conversion.hpp"
#include "app/scans/scan_options.hpp"
#include "render/renderer.hpp"

namespace voxray {

/// What the flags change in a scene. What they leave is chosen from the data, or comes from the scene's file.
struct ViewOptions {
    struct Edit {
        QString flag;
        std::function<void(Scene&)> apply;
    };

    std::vector<Edit> edits;
    std::optional<double> zoom;

    bool has(const QString& flag) const { return std::ranges::count(edits, flag, &Edit::flag) > 0; }
};

/// A process's place among those of its team on the same machine.
struct Seat {
    int index = 0;
    int count = 1;
};

struct ComputeOptions {
    QString device; ///< as `chooseDevice` takes it
    RenderOptions render;
    bool neverShares = false; ///< copy frames to the window even where the kernel could write its texture
    Allowance allowance;
    Seat seat;
    std::function<void()> beforeCompiling; ///< as `DeviceOptions` has it
};

struct ReformatOptions {
    QString surface;
    std::optional<glm::ivec2> size; ///< else about a pixel for each voxel
    double thickness = 0;
    bool takesMaximum = false;
    std::optional<ValueRange> range;
    QString mesh;
};

/// All that a command line can say.
struct Options {
    QStringList files;
    bool usesSample = false;
    OpenOptions input;
    Conversion conversion;
    ViewOptions view;
    ComputeOptions compute;
    ExportOptions picture;
    ReformatOptions reformat;
    GeometryOptions geometry;
    ScanOptions scan;
    ProjectingOptions projecting;
    std::optional<int> layer; ///< from 1
    QString output;
    bool mayRewriteInput = false; ///< the output may be an input volume's own file
    bool inWindow = false;
    bool timesEdits = false;
    bool timesDrafts = false;
    bool asJson = false;
    bool ignoresMpi = false;
    Team team;
};

} // namespace voxray
