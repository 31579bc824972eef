#include "app/gui/activities/aligner.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/controls.hpp"

#include <QComboBox>

namespace voxray {
namespace {

bool isOtherLayer(const Layer& layer, const Layer& selected) {
    return layer.id != selected.id;
}

void addAlignment(Form& form) {
    Aligner& aligner = alignerOf(form.document());
    QObject::connect(&aligner, &Aligner::changed, &form, &Form::refresh);
    QLabel* const reply = named("alignment", replyLabel());
    form.showWhen(
        {form.addLayerChoice(
             "alignTo", Form::tr("Align to"), {}, isOtherLayer,
             [&](const Project&, const Layer&) {
                 return aligner.fixed() != nullptr ? std::optional(aligner.fixed()->id) : std::nullopt;
             },
             [&](std::optional<LayerId> id) {
                 aligner.changeOptions([&](AlignOptions& options) { options.fixed = id; });
             }),
         form.addChoice("motion", Form::tr("Motion"), {Form::tr("Rigid"), Form::tr("Affine: stretch too")},
                        {[&](const Project&, const Layer&) { return static_cast<int>(aligner.options().motion); },
                         [&](Project&, Layer&, int choice) {
                             aligner.changeOptions(
                                 [&](AlignOptions& options) { options.motion = static_cast<Motion>(choice); });
                         }}),
         form.addLayerChoice(
             "alignWithin", Form::tr("Within"), Form::tr("The crop box"),
             [](const Layer& layer, const Layer& selected) {
                 return isOtherLayer(layer, selected) && layer.labels() != nullptr;
             },
             [&](const Project&, const Layer&) { return aligner.options().mask; },
             [&](std::optional<LayerId> id) {
                 aligner.changeOptions([&](AlignOptions& options) { options.mask = id; });
             }),
         form.addRow(
             {}, rowOf({form.button("align", Form::tr("Align")), form.button("landmarks", Form::tr("By Landmarks"))}))},
        [](const Project& project, const Layer&) { return project.layers.size() > 1; });
    form.showWhen({form.addRow({}, reply)},
                  [&](const Project&, const Layer&) { return !aligner.outcome().text.isEmpty(); });
    form.follow<Aligner::Outcome>([&](const Project&, const Layer&) { return aligner.outcome(); },
                                  [=, &form](const Aligner::Outcome& outcome) {
                                      setWrappedReply(*reply, outcome.text, outcome.isDoubtful,
                                                      form.fontMetrics().horizontalAdvance('0') * 35);
                                  });
}

void addMovingLike(Form& form) {
    Document& document = form.document();
    const auto isMoved = [](const Layer& layer, const Layer& selected) {
        return isOtherLayer(layer, selected) && layer.placement != Placement{.scale = layer.placement.scale};
    };
    QWidget* const row = form.addLayerChoice(
        "moveLike", Form::tr("Move like"), Form::tr("Choose a layer"), isMoved,
        [](const Project&, const Layer&) { return std::nullopt; },
        [&](std::optional<LayerId> id) {
            if (id)
                document.editLayer(Form::tr("Move Like"), [&](Layer& layer) {
                    setMovement(layer, movementOf(*findLayer(document.project(), *id)));
                });
            form.findChild<QComboBox*>("moveLike")->setCurrentIndex(0);
        });
    form.showWhen({row}, [=](const Project& project, const Layer& selected) {
        return std::ranges::any_of(project.layers, [&](const Layer& layer) { return isMoved(layer, selected); });
    });
}

} // namespace

void fillPlacementPanel(Form& form) {
    addAlignment(form);
    form.add("move");
    form.add("turn");
    form.showWhen({form.add("stretch"), form.add("shear")}, [](const Project&, const Layer& layer) {
        return layer.placement.stretch != glm::dvec3(1) || layer.placement.shear != glm::dvec3(0);
    });
    const auto mirror = [&](const char* id, int axis) {
        return form.toggle(id, QString("xyz"[axis]),
                           {[axis](const Project&, const Layer& layer) { return layer.placement.mirror[axis]; },
                            [axis](Project&, Layer& layer, bool isOn) { layer.placement.mirror[axis] = isOn; }});
    };
    form.addRow(Form::tr("Mirror"), rowOf({mirror("mirrorX", 0), mirror("mirrorY", 1), mirror("mirrorZ", 2)}));
    addMovingLike(form);
    form.addRow({}, rowOf({form.button("moveLayer", Form::tr("Drag in the Views")),
                           form.button("putBack", Form::tr("Put Back"))}));
    form.addRow(Form::tr("Transform"), rowOf({form.button("saveTransform", Form::tr("Save…")),
                                              form.button("applyTransform", Form::tr("Apply…"))}));
}

} // namespace voxray
