#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/transfer_editor.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/project/appearance.hpp"
#include "app/project/defaults/presets.hpp"

namespace voxray {
namespace {

bool showsCurve(const Project& project, const Layer& layer) {
    return showsTransfer(project.rendering.mode) && hasCurve(layer);
}

QWidget* addPresetButton(Form& form) {
    QToolButton* const button = form.button("presets", {});
    form.follow<std::string>(
        [](const Project&, const Layer& layer) { return layer.appearance.preset; },
        [button](const std::string& name) {
            const auto preset = std::ranges::find(presets(), name, &Preset::name);
            button->setText((preset == presets().end() ? Form::tr("Custom") : QString::fromUtf8(preset->title)) + "…");
        });
    return form.addRow(Form::tr("Preset"), button);
}

/// The editor, and its selected point as numbers.
std::vector<QWidget*> addCurve(Form& form) {
    auto* editor = named("transfer", new TransferEditor(form.document()));
    QObject::connect(editor, &TransferEditor::selectionChanged, &form, &Form::refresh);
    const auto partOfPoint = [editor]<class Value>(Value TransferPoint::*part) -> Binding<Value> {
        return {[=](const Project&, const Layer& layer) {
                    return layer.appearance.transfer.points()[editor->selected()].*part;
                },
                [=](Project&, Layer& layer, const Value& value) {
                    TransferPoint point = layer.appearance.transfer.points()[editor->selected()];
                    point.*part = value;
                    editor->replaceSelected(layer, point);
                }};
    };
    const Reading<Scale> fractions = constantly({.slid = {0, 0.1}, .allowed = {0, 1}});
    return {
        form.addRow({}, editor),
        form.addRow(
            Form::tr("Point"),
            rowOf({form.number("pointValue", Form::tr("Point's Value"), levelsOf, partOfPoint(&TransferPoint::value)),
                   form.number("pointOpacity", Form::tr("Point's Opacity"), fractions,
                               partOfPoint(&TransferPoint::opacity)),
                   form.colour("pointColour", Form::tr("Point's Colour"), partOfPoint(&TransferPoint::colour))}))};
}

QWidget* addEdges(Form& form) {
    const auto get = [](const Project&, const Layer& layer) {
        return layer.appearance.gradientOpacity.empty()
                   ? 0
                   : 100 * layer.appearance.gradientOpacity.back().magnitude / steepGradientOf(*layer.field());
    };
    const auto set = [](Project&, Layer& layer, double percent) {
        layer.appearance.gradientOpacity = boundariesOf(*layer.field(), percent / 100);
    };
    const Reading<Scale> scale = constantly({.slid = {0, 100}, .allowed = {0, 1e4}, .unit = " %"});
    QWidget* const row = form.addSlider("edges", Form::tr("Edges only"), scale, {get, set});
    row->setToolTip(Form::tr("Fades voxels whose gradient is weaker than this"));
    return row;
}

bool mayColour(const Layer& layer, const Layer& selected) {
    return layer.id != selected.id && canColour(layer, selected);
}

QWidget* addColouring(Form& form) {
    const auto choose = [&document = form.document()](std::optional<LayerId> id) {
        document.edit(Form::tr("Colour By"), [&](Project& project) {
            Layer& selected = project.layers[document.layerIndex()];
            // Its own medium would hide the colours that it gives.
            for (Layer& layer : project.layers) {
                if (layer.id == selected.appearance.colouredBy) layer.shownIn = ShownIn::Both;
                if (layer.id == id) layer.shownIn = ShownIn::Slices;
            }
            selected.appearance.colouredBy = id;
        });
    };
    return form.addLayerChoice(
        "colourBy", Form::tr("Colour by"), Form::tr("Itself"), mayColour,
        [](const Project&, const Layer& layer) { return layer.appearance.colouredBy; }, choose);
}

} // namespace

void fillVolumeRenderingPanel(Form& form) {
    form.add("mode");
    const auto isLit = [](const Project& project) { return !isProjection(project.rendering.mode); };
    form.showWhen({addPresetButton(form)}, [=](const Project& project, const Layer& layer) {
        return isLit(project) && layer.kind().holdsAmounts;
    });
    form.showWhen(addCurve(form), showsCurve);
    form.showWhen({addEdges(form)}, showsCurve);
    form.showWhen({form.add("density")}, [](const Project& project, const Layer& layer) {
        return showsTransfer(project.rendering.mode) && !layer.holdsGeometry();
    });
    form.showWhen({addColouring(form)}, [=](const Project& project, const Layer& layer) {
        return (isLit(project) || layer.holdsGeometry()) &&
               std::ranges::any_of(project.layers, [&](const Layer& other) { return mayColour(other, layer); });
    });
    form.showWhen({form.add("show-through")}, [=](const Project& project, const Layer& layer) {
        return !layer.holdsGeometry() && isLit(project) && project.rendering.mode != Mode::Cinematic &&
               project.layers.size() > 1;
    });
}

} // namespace voxray
