#include "app/gui/activities/segmenter.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/controls.hpp"

namespace voxray {
namespace {

Segmenter& segmenterFollowedBy(Form& form) {
    Segmenter& segmenter = segmenterOf(form.document());
    QObject::connect(&segmenter, &Segmenter::changed, &form, &Form::refresh);
    return segmenter;
}

Binding<bool> paintSwitch(Segmenter& segmenter, bool PaintOptions::*member) {
    return {[=, &segmenter](const Project&, const Layer&) { return segmenter.options().*member; },
            [=, &segmenter](Project&, Layer&, bool isOn) {
                segmenter.changeOptions([&](PaintOptions& options) { options.*member = isOn; });
            }};
}

/// A row for an option that counts shortest edges, in the world's unit.
QWidget* addPaintLength(Form& form, const char* id, const QString& title, ValueRange edges, double most,
                        double& (*member)(PaintOptions&)) {
    Segmenter& segmenter = segmenterOf(form.document());
    const auto edgeFor = [&segmenter](const Layer& selected) {
        return (segmenter.target() != nullptr ? *segmenter.target() : selected).placed().shortestEdge();
    };
    const auto scale = [=](const Project& project, const Layer& layer) {
        const double edge = edgeFor(layer);
        return Scale{
            {edges.low * edge, edges.high * edge}, {edge / 10, most * edge}, ' ' + project.world.unitText(), true};
    };
    const auto get = [=, &segmenter](const Project&, const Layer& layer) {
        PaintOptions options = segmenter.options();
        return member(options) * edgeFor(layer);
    };
    const auto set = [=, &segmenter](Project&, Layer& layer, double length) {
        segmenter.changeOptions([&](PaintOptions& options) { member(options) = length / edgeFor(layer); });
    };
    return form.addSlider(id, title, scale, {get, set});
}

QWidget* addPaintRangeEnd(Form& form, const char* id, const QString& title, double ValueRange::*end) {
    Segmenter& segmenter = segmenterOf(form.document());
    const auto scale = [&segmenter](const Project& project, const Layer& layer) {
        const Layer* const image = imageFor(project, segmenter.options());
        Scale levels = levelsOf(project, image != nullptr ? *image : layer);
        levels.isLevel = false; // σ would be the selected layer's
        return levels;
    };
    const auto get = [=, &segmenter](const Project& project, const Layer&) {
        return rangeFor(project, segmenter.options()).*end;
    };
    const auto set = [=, &segmenter](Project& project, Layer& layer, double value) {
        // A slider leaves out the few wildest values, which its ends must still take in.
        const Layer* const image = imageFor(project, segmenter.options());
        if (image != nullptr && value == scale(project, layer).slid.*end) value = image->field()->summary.range.*end;
        ValueRange range = rangeFor(project, segmenter.options());
        range.*end = value;
        if (range.isEmpty()) range = {value, value};
        segmenter.changeOptions([&](PaintOptions& options) { options.range = range; });
    };
    return form.addSlider(id, title, scale, {get, set});
}

} // namespace

void fillPaintingPanel(Form& form) {
    Segmenter& segmenter = segmenterFollowedBy(form);
    form.addRow({}, rowOf({form.button("brush", Form::tr("Brush")), form.button("eraser", Form::tr("Eraser")),
                           form.button("polygon", Form::tr("Polygon")), form.button("floodFill", Form::tr("Fill"))}));
    form.addRow({}, rowOf({form.button("growRegion", Form::tr("Click to Grow")),
                           form.button("paintThreshold", Form::tr("Threshold")),
                           form.button("mergeLabels", Form::tr("Merge"))}));
    const auto holding = [&form](std::initializer_list<const char*> ids) {
        std::vector<QAction*> tools;
        for (const char* id : ids) {
            tools.push_back(form.action(id));
            QObject::connect(tools.back(), &QAction::toggled, &form, &Form::refresh);
        }
        return [tools](const Project&, const Layer&) { return std::ranges::any_of(tools, &QAction::isChecked); };
    };

    QWidget* const size = addPaintLength(form, "brushSize", Form::tr("Diameter"), {1, 100}, widestBrush,
                                         [](PaintOptions& options) -> double& { return options.brushDiameter; });
    form.showWhen({size}, holding({"brush", "eraser"}));
    const auto addSwitch = [&](const char* id, const QString& title, bool PaintOptions::*member) {
        return form.addRow({}, form.toggle(id, title, paintSwitch(segmenter, member)));
    };
    form.showWhen({addSwitch("paintIn3d", Form::tr("In 3D, through the slices"), &PaintOptions::isIn3d)},
                  holding({"brush", "eraser", "floodFill"}));
    form.showWhen({addSwitch("spareLabels", Form::tr("Spare other labels"), &PaintOptions::sparesOthers)},
                  holding({"brush", "eraser", "polygon", "floodFill"}));

    const auto getTolerance = [&segmenter](const Project&, const Layer&) {
        return 100 * segmenter.options().growing.tolerance;
    };
    const auto setTolerance = [&segmenter](Project&, Layer&, double percent) {
        segmenter.changeOptions([&](PaintOptions& options) { options.growing.tolerance = percent / 100; });
    };
    QWidget* const tolerance = form.addSlider("growTolerance", Form::tr("Tolerance"),
                                              constantly({{5, 150}, {0, 1e6}, " %"}), {getTolerance, setTolerance});
    tolerance->setToolTip(Form::tr("Of the contrast between the clicked structure and what surrounds it"));
    QWidget* const neck = addPaintLength(form, "growNeck", Form::tr("Least width"), {1, 15}, 33,
                                         [](PaintOptions& options) -> double& { return options.growing.leastWidth; });
    neck->setToolTip(Form::tr("It does not leak through anything narrower"));
    form.showWhen({tolerance, neck}, holding({"growRegion"}));

    const Reading<bool> isThresholding = holding({"paintThreshold"});
    form.showWhen({addSwitch("keepToRange", Form::tr("Keep to a range of values"), &PaintOptions::keepsToRange)},
                  std::not_fn(holding({"paintThreshold", "mergeLabels"})));
    form.showWhen({addPaintRangeEnd(form, "paintLow", Form::tr("From"), &ValueRange::low),
                   addPaintRangeEnd(form, "paintHigh", Form::tr("To"), &ValueRange::high)},
                  [=, &segmenter](const Project& project, const Layer& layer) {
                      return segmenter.options().keepsToRange || isThresholding(project, layer);
                  });
    form.showWhen({form.addRow({}, rowOf({form.button("applyThreshold", Form::tr("Apply")),
                                          form.button("dropTool", Form::tr("Cancel"))}))},
                  isThresholding);
}

void fillShapingPanel(Form& form) {
    segmenterFollowedBy(form);
    form.addRow({}, rowOf({form.button("growAllLabels", Form::tr("Grow All Labels")),
                           form.button("interpolateSlices", Form::tr("Fill Between Slices"))}));
    form.addRow({},
                rowOf({form.button("smoothLabel", Form::tr("Smooth")), form.button("splitLabel", Form::tr("Split"))}));
    addPaintLength(form, "labelSmoothing", Form::tr("Smoothing"), {0.5, 8}, 50,
                   [](PaintOptions& options) -> double& { return options.smoothing; });
    form.addRow({},
                rowOf({form.button("statistics", Form::tr("Measure…")), form.button("saveMask", Form::tr("Save Mask…")),
                       form.button("saveLabelMesh", Form::tr("Save Mesh…"))}));
}

} // namespace voxray
