#include "app/gui/actions/action_table.hpp"
#include "app/gui/panels/sidebar.hpp"
#include "app/gui/tools/painting_tool.hpp"
#include "app/gui/tools/toolbox.hpp"

#include <QAction>
#include <QMainWindow>

namespace voxray {

ActionEntries ActionTable::segment() const {
    Segmenter& segmenter = segmenterOf(to.document);
    QObject::connect(&segmenter, &Segmenter::changed, &to.toolbox, &Toolbox::drawingChanged);
    QObject::connect(&to.toolbox, &Toolbox::changed, &segmenter,
                     [&segmenter, &toolbox = to.toolbox, held = to.toolbox.tool()]() mutable {
                         if (std::exchange(held, toolbox.tool()) == toolbox.tool()) return;
                         segmenter.withdrawPreview();
                         if (auto* const tool = dynamic_cast<PaintingTool*>(held.get())) tool->takeUp(segmenter);
                     });
    QObject::connect(&segmenter, &Segmenter::changed, &to.toolbox, [&segmenter, &toolbox = to.toolbox] {
        if (toolbox.holds({.id = "paintThreshold"}) && !segmenter.isPreviewing()) toolbox.putDown();
    });
    const ProjectTest hasLabels = [&segmenter](const Project&) { return segmenter.target() != nullptr; };
    const auto job = [&](const char* id, const QString& text, int flags, const LabelEdit& edit,
                         Segmenter::Adjustment adjustment = nullptr) {
        const auto start = [=, &segmenter] { segmenter.start(QString(text).remove('&'), edit, adjustment); };
        return ActionEntry{id, text, "", flags, start}.enabledIf(hasLabels);
    };
    // The window's own actions take the selected layer, which may be the image.
    const auto onLabels = [&](const char* id, const QString& text, int flags, const char* action) {
        const auto run = [=, &segmenter, &window = to.window] {
            if (segmenter.selectLabels()) window.findChild<QAction*>(action)->trigger();
        };
        return ActionEntry{id, text, "", flags, run}.enabledIf(hasLabels);
    };
    const auto revealing = [to = to, &segmenter](void (Segmenter::*command)()) {
        return [=, &segmenter] {
            to.window.findChild<Sidebar*>()->reveal("labelSection");
            (segmenter.*command)();
        };
    };
    const auto resizing = [&segmenter](double way) {
        return [&segmenter, way] {
            segmenter.changeOptions([&](PaintOptions& options) {
                const double step = std::max(1.0, std::round(options.brushDiameter / 6));
                options.brushDiameter = std::clamp(std::round(options.brushDiameter + way * step), 1.0, widestBrush);
            });
        };
    };
    return {{"newLabelLayer", tr("New &Layer of Labels"), "", 0, revealing(&Segmenter::addLayer)},
            {"addLabel", tr("&Add a Label"), "Ctrl+Shift+N", 0, revealing(&Segmenter::addLabel)},
            job("removeLabel", tr("&Remove the Label"), 0, removeLabel),
            {"smallerBrush", tr("Smaller Brush"), "[", StartsGroup, resizing(-1)},
            {"largerBrush", tr("Larger Brush"), "]", 0, resizing(1)},
            ActionEntry{"applyThreshold", tr("Appl&y the Threshold"), "Ctrl+Return", 0,
                        [&segmenter] { segmenter.keepPreview(); }}
                .enabledIf([to = to](const Project&) { return to.toolbox.holds({.id = "paintThreshold"}); }),
            job("growAllLabels", tr("Gr&ow All Labels"), StartsGroup, growAllLabels),
            job("interpolateSlices", tr("Fill Bet&ween Slices"), 0, interpolateSlices),
            job("smoothLabel", tr("&Smooth the Label"), 0, smoothLabel,
                [](PaintOptions& own, const PaintOptions& now) { own.smoothing = now.smoothing; }),
            job("splitLabel", tr("Spl&it the Label"), 0, splitLabel),
            onLabels("saveMask", tr("Sa&ve the Mask…"), StartsGroup, "saveVolume"),
            onLabels("saveLabelMesh", tr("Save Its Mes&h…"), 0, "saveMesh")};
}

} // namespace voxray
