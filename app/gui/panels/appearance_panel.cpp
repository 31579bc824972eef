#include "app/figure/canvas.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/range_editor.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/project/appearance.hpp"
#include "app/project/defaults/overlays.hpp"
#include "app/project/defaults/presets.hpp"
#include "app/project/layers/geometry.hpp"
#include "render/scene/colour_map.hpp"

#include <QComboBox>
#include <QMenu>

namespace voxray {
namespace {

bool holdsAmounts(const Project& /*project*/, const Layer& layer) {
    return layer.kind().holdsAmounts;
}

QWidget* addColours(Form& form) {
    auto* maps = named("colourMap", new QComboBox);
    maps->setPlaceholderText(Form::tr("One colour"));
    maps->setIconSize({36, 12});
    maps->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    for (const ColourMap& map : colourMaps()) {
        QImage ramp(72, 1, QImage::Format_RGB32);
        for (int x = 0; x < ramp.width(); ++x) ramp.setPixelColor(x, 0, qColourOf(map.at(x / (ramp.width() - 1.0))));
        maps->addItem(QPixmap::fromImage(ramp.scaled(72, 24)), QString::fromUtf8(map.name));
    }
    // A layer in one colour has no map.
    form.follow<int>(
        [](const Project&, const Layer& layer) {
            return layer.appearance.tint == glm::dvec3(1) || layer.holdsGeometry() ? layer.appearance.colourMap : -1;
        },
        [maps](int index) { maps->setCurrentIndex(index); });
    QObject::connect(maps, &QComboBox::activated, &form, [&form](int index) {
        form.document().editLayer(Form::tr("Colour Map"), [&](Layer& layer) { layer = withColourMap(layer, index); });
    });
    QWidget* const tint =
        form.colour("colour", Form::tr("One Colour"),
                    {[](const Project&, const Layer& layer) { return layer.appearance.tint; },
                     [](Project&, Layer& layer, glm::dvec3 colour) { layer = withTint(layer, colour); }});
    form.follow<bool>([](const Project&, const Layer& layer) { return layer.holdsGeometry(); },
                      [tint](bool isHidden) { tint->setHidden(isHidden); });
    return form.addRow(Form::tr("Colours"), rowOf({maps, tint}));
}

/// The one that is typed pushes the other ahead of it. A signed layer's are mirror images.
Binding<double> endOfRange(double ValueRange::*end) {
    return {
        [=](const Project& project, const Layer& layer) { return shownRangeOf(project, layer).*end; },
        [=](Project& project, Layer& layer, double value) {
            ValueRange range = shownRangeOf(project, layer);
            const double gap = std::max({layer.field()->summary.range.width() / 1000, std::abs(value) * 1e-12, 1e-300});
            range.*end = value;
            if (range.low >= range.high)
                range = end == &ValueRange::low ? ValueRange{value, value + gap} : ValueRange{value - gap, value};
            setRange(layer, layer.appearance.isSigned ? ValueRange{0, std::max(std::abs(value), gap)} : range);
        }};
}

QToolButton* autoRangeButton(Form& form) {
    QToolButton* const button = form.button("autoRange", Form::tr("Auto"));
    auto* menu = named("rangeMenu", new QMenu(button));
    for (const auto& [low, high] : {std::pair(0.0, 100.0), {0.1, 99.9}, {1, 99}, {5, 95}}) {
        const QString text =
            low == 0 ? Form::tr("Lowest to Highest") : Form::tr("Percentiles %1 to %2").arg(low).arg(high);
        menu->addAction(text, &form, [&form, text, ends = ValueRange{low, high}] {
            form.document().editLayer(text, [&](Layer& layer) { setPercentiles(layer, ends.low, ends.high); });
        });
    }
    menu->addSeparator();
    for (const CtWindow& window : ctWindows()) menu->addAction(form.action(QString::fromUtf8(window.name) + "Window"));
    button->setMenu(menu);
    button->setPopupMode(QToolButton::MenuButtonPopup);
    return button;
}

QWidget* addThreshold(Form& form) {
    const auto scale = [](const Project& project, const Layer& layer) {
        Scale levels = levelsOf(project, layer);
        if (layer.appearance.isSigned) levels.slid = {0, std::max(levels.slid.high, -levels.slid.low)};
        return levels;
    };
    QWidget* const row = form.addSlider("threshold", Form::tr("Threshold"), scale,
                                        {[](const Project&, const Layer& layer) { return layer.appearance.isoValue; },
                                         [](Project&, Layer& layer, double value) { setThreshold(layer, value); }});
    row->setToolTip(Form::tr("The contour in 3D. Of a signed map, what lies nearer to 0 is hidden"));
    return row;
}

QWidget* addOpacity(Form& form) {
    // Of labels it is how much they cover on a slice.
    const auto get = [](const Project&, const Layer& layer) {
        const double opacity = layer.appearance.opacity;
        return 100 * (layer.labels() ? 1 - std::pow(labelTransmittance, opacity) : opacity);
    };
    const auto set = [](Project&, Layer& layer, double percent) {
        const double share = percent / 100;
        const double opacity =
            layer.labels() ? std::log(std::max(1 - share, 1e-4)) / std::log(labelTransmittance) : share;
        layer.appearance.opacity = std::max(opacity, leastDensity);
    };
    return form.addSlider("opacity", Form::tr("Opacity"),
                          constantly({.slid = {0, 100}, .allowed = {0, 100}, .unit = " %"}), {get, set});
}

} // namespace

void fillAppearancePanel(Form& form) {
    const Binding<bool> isSigned{
        [](const Project&, const Layer& layer) { return layer.appearance.isSigned; },
        [](Project&, Layer& layer, bool isOn) {
            layer = isOn ? withSign(layer)
                         : withPreset(layer, layer.appearance.blend == LayerBlend::Over ? overlayPreset : "solid");
        }};
    addGeometryRows(form);
    form.showWhen({form.addRow({}, named("range", new RangeEditor(form.document())))}, holdsAmounts);
    form.showWhen(
        {form.addRow(Form::tr("Range"),
                     rowOf({form.number("black", Form::tr("Range's Low End"), levelsOf, endOfRange(&ValueRange::low)),
                            form.number("white", Form::tr("Range's High End"), levelsOf, endOfRange(&ValueRange::high)),
                            autoRangeButton(form)}))},
        [](const Project&, const Layer& layer) { return layer.kind().holdsAmounts || mapsValuesOfVertices(layer); });
    form.showWhen({form.add("gamma"), addThreshold(form)}, holdsAmounts);
    const auto hasLabels = [](const Project&, const Layer& layer) { return layer.labels() != nullptr; };
    form.showWhen({form.add("label-style"), form.add("label-surface")}, hasLabels);
    addOpacity(form);
    form.showWhen({addColours(form)}, [](const Project&, const Layer& layer) {
        return layer.kind().hasColourMap || mapsValuesOfVertices(layer);
    });
    form.showWhen({form.add("blend"), form.addRow({}, rowOf({form.control("hide-below"),
                                                             form.toggle("signed", Form::tr("Signed"), isSigned)}))},
                  [](const Project&, const Layer& layer) { return layer.kind().hasColourMap; });
    form.showWhen({form.add("pixels")}, holdsAmounts);
    form.add("show-in");
    form.showWhen(addLabelList(form), hasLabels);
}

} // namespace voxray
