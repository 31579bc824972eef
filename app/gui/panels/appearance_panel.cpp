#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/transfer_editor.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/project/defaults/presets.hpp"
#include "render/scene/colour_map.hpp"

#include <QComboBox>

namespace voxray {
namespace {

bool hasCurve(const Project& project, const Layer& layer) {
    return showsTransfer(project.rendering.mode) && layer.kind().holdsAmounts;
}

bool hasSurface(const Project& project, const Layer& layer) {
    return !isProjection(project.rendering.mode) && layer.kind().holdsAmounts;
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

QWidget* addColours(Form& form) {
    auto* maps = named("colourMap", new QComboBox);
    maps->setPlaceholderText(Form::tr("Colour map"));
    maps->setIconSize({36, 12});
    maps->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    for (const ColourMap& map : colourMaps()) {
        QImage ramp(72, 1, QImage::Format_RGB32);
        for (int x = 0; x < ramp.width(); ++x) ramp.setPixelColor(x, 0, qColourOf(map.at(x / (ramp.width() - 1.0))));
        maps->addItem(QPixmap::fromImage(ramp.scaled(72, 24)), QString::fromUtf8(map.name));
    }
    // Grey is also what a layer with no map has.
    form.follow<int>(
        [](const Project&, const Layer& layer) {
            return layer.appearance.colourMap > 0 ? layer.appearance.colourMap : -1;
        },
        [maps](int index) { maps->setCurrentIndex(index); });
    QObject::connect(maps, &QComboBox::activated, &form, [&form](int index) {
        form.document().editLayer(Form::tr("Colour Map"), [&](Layer& layer) { layer = withColourMap(layer, index); });
    });
    QWidget* const tint =
        form.colour("colour", Form::tr("One Colour"),
                    {[](const Project&, const Layer& layer) { return layer.appearance.tint; },
                     [](Project&, Layer& layer, glm::dvec3 colour) { layer = withTint(layer, colour); }});
    return form.addRow(Form::tr("Colours"), rowOf({maps, tint}));
}

QWidget* addThreshold(Form& form) {
    const auto get = [](const Project& project, const Layer& layer) {
        return project.rendering.mode == Mode::Isosurface ? layer.appearance.isoValue
                                                          : layer.appearance.transfer.threshold();
    };
    const auto set = [](Project& project, Layer& layer, double value) {
        if (project.rendering.mode == Mode::Isosurface) {
            layer.appearance.isoValue = value;
        } else {
            layer.appearance.transfer = layer.appearance.transfer.withThreshold(value);
        }
    };
    return form.addSlider("threshold", Form::tr("Threshold"), levelsOf, {get, set});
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

} // namespace

void fillAppearancePanel(Form& form) {
    form.add("mode");
    form.showWhen({addPresetButton(form)}, hasSurface);
    form.showWhen(addCurve(form), hasCurve);
    form.showWhen({addThreshold(form)}, hasSurface);
    form.showWhen(addLabelList(form), [](const Project&, const Layer& layer) { return layer.labels() != nullptr; });

    form.showWhen({addEdges(form)}, hasCurve);

    const auto [black, white] = form.addRange(
        "black", "white",
        {[](const Project& project, const Layer& layer) { return greyRangeOf(layer, project.rendering.mode); },
         [](Project&, Layer& layer, const ValueRange& range) { layer.appearance.greyRange = range; }});
    form.showWhen({black, white}, [](const Project& project, const Layer& layer) {
        return isProjection(project.rendering.mode) && layer.kind().holdsAmounts;
    });
    form.showWhen({addColours(form)}, [](const Project&, const Layer& layer) { return layer.kind().hasColourMap; });
}

} // namespace voxray
