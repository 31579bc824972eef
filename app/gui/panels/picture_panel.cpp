#include "app/figure/colour_bars.hpp"
#include "app/figure/mosaic.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/plane_choice.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/project/coordinates.hpp"
#include "app/project/settings/project_settings.hpp"
#include "app/project/usage_error.hpp"

#include <QLineEdit>

namespace voxray {
namespace {

/// For a setting that is chosen from the data while its field is empty.
QWidget* addOptionalNumber(Form& form, const QString& name, const QString& title) {
    const Setting<Project>* const setting = findSetting(projectSettings(), name);
    auto* edit = named(objectNameOf(name), new QLineEdit);
    edit->setPlaceholderText(Form::tr("Automatic"));
    const auto textOf = [=](const Project& project, const Layer&) {
        const QString unit = setting->unit == Unit::World ? project.world.unitText() : "";
        const QJsonValue value = setting->get(project);
        return value.isNull() ? QString() : (QString::number(value.toDouble()) + ' ' + unit).trimmed();
    };
    form.follow<QString>(textOf, [edit](const QString& text) { edit->setText(text); });
    QObject::connect(edit, &QLineEdit::editingFinished, &form, [=, &document = form.document()] {
        if (!edit->isModified()) return;
        document.edit(title, [&](Project& project) {
            const QString text = edit->text().remove(project.world.unitText()).trimmed();
            try {
                setting->set(project, text.isEmpty() ? QJsonValue() : setting->fromText(text));
            } catch (const Error& error) {
                throw Error(error.notice().about(title.toStdString()));
            }
        });
        edit->setText(textOf(document.project(), *document.layer()));
    });
    return form.addRow(title, edit);
}

/// One end of the mosaic's span, along the axis as the user sees it.
QWidget* addSpanEnd(Form& form, const char* id, const QString& title, int end) {
    const auto signOf = [](const Project& project) {
        return inShownAxes(project.world, glm::dvec3(1))[axisOfMosaic(project)];
    };
    const auto scale = [=](const Project& project, const Layer&) {
        const OrientedBounds bounds = boundsAlong(glm::dmat3(signOf(project)), cornersOfLayers(project));
        const int axis = axisOfMosaic(project);
        return Scale{{bounds.low[axis], bounds.high[axis]}, {-1e30, 1e30}, ' ' + project.world.unitText()};
    };
    return form.addSlider(id, title, scale,
                          {[=](const Project& project, const Layer&) {
                               return project.views.layout == Layout::Mosaic
                                          ? mosaicSpanOf(project)[end] * signOf(project) + 0.0
                                          : 0;
                           },
                           [=](Project& project, Layer&, double value) {
                               glm::dvec2 span = mosaicSpanOf(project);
                               span[end] = value * signOf(project);
                               project.views.mosaic.span = span;
                           }});
}

void addMosaicRows(Form& form) {
    QWidget* const plane = addPlaneChoice(
        form, "mosaicPlane", Form::tr("Plane"), [](const Project& project) { return project.views.mosaic.plane; },
        [](Project& project, Pane chosen) {
            project.views.mosaic.plane = chosen;
            project.views.mosaic.span.reset();
        });
    const Binding<bool> spreads{[](const Project& project, const Layer&) { return !project.views.mosaic.span; },
                                [](Project& project, Layer&, bool isOn) {
                                    project.views.mosaic.span =
                                        isOn ? std::nullopt : std::optional(mosaicSpanOf(project));
                                }};
    form.showWhen({plane, form.add("mosaic-slices"), addOptionalNumber(form, "mosaic-columns", Form::tr("Columns")),
                   addSpanEnd(form, "mosaicFrom", Form::tr("From"), 0), addSpanEnd(form, "mosaicTo", Form::tr("To"), 1),
                   form.addRow({}, rowOf({form.toggle("mosaicSpreads", Form::tr("Over the Content"), spreads),
                                          form.control("mosaic-3d")}))},
                  [](const Project& project, const Layer&) { return project.views.layout == Layout::Mosaic; });
}

void addLayoutRows(Form& form) {
    followTitles(form, form.addRow(Form::tr("Views"), form.control("layout")), layoutTitles);
    addMosaicRows(form);
    form.showWhen({form.add("split")}, [](const Project& project, const Layer&) { return project.layers.size() > 1; });
    for (const auto& [name, split] : {std::pair("grey-channels", Split::Channels),
                                      std::pair("checkers", Split::Checkerboard), std::pair("swipe", Split::Swipe)})
        form.showWhen({form.add(name)}, [wanted = split](const Project& project, const Layer&) {
            return project.views.comparison.split == wanted;
        });
}

} // namespace

void fillPicturePanel(Form& form) {
    addLayoutRows(form);
    static constexpr std::array<glm::vec4, 3> usual{{{0, 0, 0, 1}, {0.22F, 0.23F, 0.25F, 1}, {1, 1, 1, 1}}};
    const auto indexOfBackground = [](const Project& project, const Layer&) {
        const auto found = std::ranges::find(usual, project.rendering.background);
        return found == usual.end() ? -1 : static_cast<int>(found - usual.begin());
    };
    form.addChoice(
        "background", Form::tr("Background"), {Form::tr("Black"), Form::tr("Grey"), Form::tr("White")},
        {indexOfBackground, [](Project& project, Layer&, int index) { project.rendering.background = usual[index]; }});
    form.add("step");
    const Settings<Project>& overlays = overlaySettings();
    for (std::size_t index = 0; index < overlays.size(); index += 2)
        form.addRow({}, rowOf({form.control(overlays[index].name),
                               index + 1 < overlays.size() ? form.control(overlays[index + 1].name) : new QWidget}));
    form.showWhen({addOptionalNumber(form, "scale-bar-length", Form::tr("Scale bar"))},
                  [](const Project& project, const Layer&) { return project.annotations.overlays.scaleBar; });
    const Binding<bool> hasBase{
        [](const Project& project, const Layer&) { return hasBaseColourBar(project); },
        [](Project& project, Layer&, bool isOn) { project.annotations.overlays.hasBaseColourBar = isOn; }};
    form.showWhen({form.addRow({}, form.toggle("baseColourBar", Form::tr("Colour Bar for the Underlay"), hasBase))},
                  [](const Project& project, const Layer&) {
                      return project.annotations.overlays.colourBar && project.layers.size() > 1 &&
                             underlayOf(project) != nullptr;
                  });
}

} // namespace voxray
