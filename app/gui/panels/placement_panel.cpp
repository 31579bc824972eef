#include "app/gui/activities/aligner.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/controls.hpp"

#include <QComboBox>

namespace voxray {
namespace {

/// A list of some of the other layers. `none` names a first entry that stands for no layer, unless it is empty.
QWidget* addOtherLayers(Form& form, const char* id, const QString& title, const QString& none,
                        bool (*suits)(const Layer&), const std::function<std::optional<LayerId>()>& chosen,
                        const std::function<void(std::optional<LayerId>)>& choose) {
    using Shown = std::pair<std::vector<std::pair<LayerId, std::string>>, std::optional<LayerId>>;
    auto* box = named(id, new QComboBox);
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    form.follow<Shown>(
        [=](const Project& project, const Layer& selected) {
            Shown shown{{}, chosen()};
            for (const Layer& layer : project.layers)
                if (layer.id != selected.id && suits(layer)) shown.first.emplace_back(layer.id, layer.name);
            return shown;
        },
        [=](const Shown& shown) {
            box->clear();
            if (!none.isEmpty()) box->addItem(none);
            for (const auto& [layer, name] : shown.first) {
                box->addItem(QString::fromStdString(name), static_cast<int>(layer));
                if (layer == shown.second) box->setCurrentIndex(box->count() - 1);
            }
        });
    QObject::connect(box, &QComboBox::activated, &form, [=] {
        const QVariant layer = box->currentData();
        choose(layer.isValid() ? std::optional(LayerId{layer.toInt()}) : std::nullopt);
    });
    return form.addRow(title, box);
}

void addAlignment(Form& form) {
    Aligner& aligner = alignerOf(form.document());
    QObject::connect(&aligner, &Aligner::changed, &form, &Form::refresh);
    QLabel* const reply = named("alignment", replyLabel());
    const auto any = [](const Layer&) { return true; };
    form.showWhen(
        {addOtherLayers(
             form, "alignTo", Form::tr("Align to"), {}, any,
             [&] { return aligner.fixed() != nullptr ? std::optional(aligner.fixed()->id) : std::nullopt; },
             [&](std::optional<LayerId> id) {
                 aligner.changeOptions([&](AlignOptions& options) { options.fixed = id; });
             }),
         form.addChoice("motion", Form::tr("Motion"), {Form::tr("Rigid"), Form::tr("Affine: stretch too")},
                        {[&](const Project&, const Layer&) { return static_cast<int>(aligner.options().motion); },
                         [&](Project&, Layer&, int choice) {
                             aligner.changeOptions(
                                 [&](AlignOptions& options) { options.motion = static_cast<Motion>(choice); });
                         }}),
         addOtherLayers(
             form, "alignWithin", Form::tr("Within"), Form::tr("The crop box"),
             [](const Layer& layer) { return layer.labels() != nullptr; }, [&] { return aligner.options().mask; },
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
    const auto isMoved = [](const Layer& layer) {
        return layer.placement != Placement{.scale = layer.placement.scale};
    };
    QWidget* const row = addOtherLayers(
        form, "moveLike", Form::tr("Move like"), Form::tr("Choose a layer"), isMoved, [] { return std::nullopt; },
        [&](std::optional<LayerId> id) {
            if (id)
                document.editLayer(Form::tr("Move Like"), [&](Layer& layer) {
                    setMovement(layer, movementOf(*findLayer(document.project(), *id)));
                });
            form.findChild<QComboBox*>("moveLike")->setCurrentIndex(0);
        });
    form.showWhen({row}, [=](const Project& project, const Layer& selected) {
        return std::ranges::any_of(project.layers,
                                   [&](const Layer& layer) { return layer.id != selected.id && isMoved(layer); });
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
