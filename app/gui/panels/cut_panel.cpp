#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/position_row.hpp"
#include "app/gui/widgets/controls.hpp"

#include <QListWidget>

namespace voxray {
namespace {

void addCropCorner(Form& form, const char* id, const QString& title, glm::dvec3 Cuts::*corner) {
    const Reading<Scale> percent = constantly({.slid = {0, 100}, .allowed = {0, 100}, .unit = " %"});
    const auto set = [corner](Project& project, Layer&, glm::dvec3 value) {
        project.cuts.*corner = value / 100.0;
        if (glm::any(glm::greaterThanEqual(project.cuts.cropFrom, project.cuts.cropTo)))
            throw Error("the crop box must begin before it ends");
    };
    form.addVector(id, title, percent,
                   {[corner](const Project& project, const Layer&) { return project.cuts.*corner * 100.0; }, set});
}

} // namespace

void fillCutPanel(Form& form) {
    form.addRow({}, rowOf({form.button("handles", Form::tr("Handles")), form.button("addPlane", Form::tr("Add Plane")),
                           form.button("removeCuts", Form::tr("Remove All"))}));
    addCropCorner(form, "cropFrom", Form::tr("Crop from"), &Cuts::cropFrom);
    addCropCorner(form, "cropTo", Form::tr("Crop to"), &Cuts::cropTo);

    const QListWidget* const list = form.addList(
        "planes",
        [](const Project& project, const Layer&) { return numbered(Form::tr("Plane %1"), project.cuts.planes.size()); },
        Form::tr("Remove Plane"),
        [](Project& project, int row) { project.cuts.planes.erase(project.cuts.planes.begin() + row); });
    const auto partOfPlane = [list](glm::dvec3 ClipPlane::*part) -> Binding<glm::dvec3> {
        return {[=](const Project& project, const Layer&) {
                    return project.cuts.planes.empty() ? glm::dvec3(0)
                                                       : project.cuts.planes.at(list->currentRow()).*part;
                },
                [=](Project& project, Layer&, glm::dvec3 value) {
                    ClipPlane& plane = project.cuts.planes.at(list->currentRow());
                    plane.*part = value;
                    if (glm::length(plane.normal) < 1e-30) throw Error("a normal needs a length");
                }};
    };
    QToolButton* const flip = textButton("flipPlane", Form::tr("Keep the Other Side"));
    QObject::connect(flip, &QToolButton::clicked, &form, [&form, list] {
        form.document().edit(Form::tr("Flip Plane"),
                             [&](Project& project) { project.cuts.planes.at(list->currentRow()).normal *= -1; });
    });
    const Reading<Scale> directions = constantly({.allowed = {-1e30, 1e30}});
    form.showWhen({addPosition(form, "planePoint", Form::tr("Through"), coordinatesOf, partOfPlane(&ClipPlane::point)),
                   addPosition(form, "planeNormal", Form::tr("Normal"), directions, partOfPlane(&ClipPlane::normal)),
                   form.addRow(" ", flip)},
                  [](const Project& project, const Layer&) { return !project.cuts.planes.empty(); });
}

} // namespace voxray
