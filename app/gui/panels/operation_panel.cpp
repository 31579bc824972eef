#include "app/gui/activities/recipe_draft.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/project/measures/wording.hpp"
#include "app/project/recipes/suggestions.hpp"

#include <QComboBox>

namespace voxray {
namespace {

Scale scaleOfParameter(const RecipeParameter& parameter, const Project& project, const Layer& input) {
    const VolumeInfo grid = input.placed();
    Scale levels = levelsOf(project, input);
    levels.isLevel = false; // a σ would be the selected layer's
    levels.allowed = {-1e300, 1e300};
    switch (parameter.kind) {
    case RecipeParameter::Kind::Level: return levels;
    case RecipeParameter::Kind::Contrast: return {{0, levels.slid.width() / 2}, {0, 1e300}, levels.unit};
    case RecipeParameter::Kind::Voxels:
        return {{1, std::max(static_cast<double>(grid.voxelCount()) / 10, 100.0)}, {1, 1e12}, " vox", true};
    default: break;
    }
    const double most = parameter.mostEdges > 0 ? parameter.mostEdges * grid.shortestEdge() : grid.boundingRadius() / 2;
    return {{0, most}, {0, 1e300}, ' ' + unitOfLength(project).replace("voxels", "vox")};
}

void addParameterRow(Form& form, RecipeDraft& draft, const RecipeParameter& parameter) {
    const QString id = objectNameOf("step-" + parameter.id);
    const auto value = [&](const Project&, const Layer&) { return draft.steps().values.value(parameter.id); };
    QWidget* row = nullptr;
    if (parameter.kind == RecipeParameter::Kind::Choice) {
        QStringList titles;
        for (const RecipeParameter::Option& option : parameter.options) titles.append(option.title);
        row = form.addChoice(
            id, parameter.title, titles,
            {[=](const Project& project, const Layer& layer) { return static_cast<int>(value(project, layer)); },
             [&](Project&, Layer&, int index) { draft.setValue(parameter.id, index); }});
    } else {
        const auto scale = [&](const Project& project, const Layer& selected) {
            const std::vector<Operand>& operands = draft.steps().operands;
            return scaleOfParameter(parameter, project, operands.empty() ? selected : operands.front().layer);
        };
        const auto set = [=, &draft, &parameter](Project& project, Layer& layer, double asked) {
            const bool isCount = parameter.kind == RecipeParameter::Kind::Voxels;
            draft.setValue(parameter.id, isCount ? std::round(asked)
                                                 : roundedToWithin(asked, scale(project, layer).slid.width() / 1e6));
        };
        row = form.addSlider(id, parameter.title, scale, {value, set});
    }
    row->setToolTip(parameter.help);
    form.showWhen({row}, [&](const Project&, const Layer&) {
        const Steps& steps = draft.steps();
        return steps.recipe != nullptr && steps.recipe->has(parameter) &&
               (!steps.values.isEmpty() || !parameter.options.empty());
    });
}

struct InputChoices {
    QStringList names;
    QList<LayerId> ids; ///< none if the input cannot be changed
    int chosen = 0;

    bool operator==(const InputChoices&) const = default;
};

/// The row of any recipe's input of that title.
void addInputRow(Form& form, RecipeDraft& draft, const QString& title) {
    const auto indexOfInput = [=, &draft]() -> std::optional<std::size_t> {
        const Steps& steps = draft.steps();
        for (std::size_t index = 0; index < steps.operands.size(); ++index)
            if (steps.recipe->inputs[index].title == title) return index;
        return std::nullopt;
    };
    const auto choices = [=, &draft, &document = form.document()](const Project& project, const Layer&) {
        InputChoices all;
        const std::optional<std::size_t> index = indexOfInput();
        if (!index) return all;
        const Layer& input = draft.steps().operands[*index].layer;
        if (draft.isAdjusting()) {
            const Layer* const shown = findLayerOf(project, draft.steps().operands[*index]);
            return InputChoices{{QString::fromStdString((shown != nullptr ? *shown : input).name)}};
        }
        for (const Layer& layer : document.withoutPreview().layers) {
            if (!draft.steps().recipe->inputs[*index].accepts(layer)) continue;
            if (layer.id == input.id) all.chosen = static_cast<int>(all.ids.size());
            all.names.append(QString::fromStdString(layer.name));
            all.ids.append(layer.id);
        }
        return all;
    };
    auto* box = named("input" + title, new QComboBox);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    form.addRow(title, box);
    form.follow<InputChoices>(choices, [box](const InputChoices& now) {
        box->clear();
        for (qsizetype row = 0; row < now.names.size(); ++row)
            box->addItem(now.names[row], static_cast<int>(now.ids.value(row)));
        box->setCurrentIndex(now.chosen);
        box->setEnabled(!now.ids.isEmpty());
    });
    form.showWhen({box}, [=](const Project&, const Layer&) { return indexOfInput().has_value(); });
    QObject::connect(box, &QComboBox::activated, &draft,
                     [=, &draft] { draft.setInput(*indexOfInput(), LayerId{box->currentData().toInt()}); });
}

void addRecipeChoice(Form& form, RecipeDraft& draft) {
    auto* box = named("operation", new QComboBox);
    box->setPlaceholderText(Form::tr("Choose…"));
    box->setMaxVisibleItems(30);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    for (const Recipe& recipe : recipes()) {
        if (recipe.startsGroup) box->insertSeparator(box->count());
        box->addItem(recipe.title, recipe.id);
        box->setItemData(box->count() - 1, recipe.help, Qt::ToolTipRole);
    }
    form.addRow(Form::tr("Operation"), box);
    form.follow<const Recipe*>([&](const Project&, const Layer&) { return draft.steps().recipe; },
                               [box](const Recipe* recipe) {
                                   box->setCurrentIndex(recipe != nullptr ? box->findData(recipe->id) : -1);
                                   box->setToolTip(recipe != nullptr ? recipe->help : QString());
                               });
    QObject::connect(box, &QComboBox::activated, &draft,
                     [box, &draft] { draft.begin(recipeOf(box->currentData().toString())); });
}

void addFindingRow(Form& form, RecipeDraft& draft) {
    QLabel* const text = plainLabel({}, "finding");
    text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QToolButton* const goThere = textButton("showFinding", Form::tr("Show"));
    goThere->setToolTip(Form::tr("Put the slices through it"));
    goThere->setFixedWidth(form.fontMetrics().horizontalAdvance(goThere->text()) + 24);
    QWidget* const row = form.addRow({}, rowOf({text, goThere}));
    row->setMinimumHeight(goThere->sizeHint().height());
    QObject::connect(&draft, &RecipeDraft::changed, row, [=, &draft] {
        const Finding& finding = draft.finding();
        text->setText(finding.text.isEmpty() ? Form::tr("Working…") : finding.text);
        goThere->setVisible(finding.place.has_value());
    });
    form.showWhen({row}, [&](const Project&, const Layer&) {
        return draft.steps().recipe != nullptr && draft.steps().recipe->find && draft.refusal().isEmpty();
    });
    QObject::connect(goThere, &QToolButton::clicked, &draft, [&draft, &document = form.document()] {
        document.edit({}, [place = *draft.finding().place](Project& project) {
            Views& views = project.views;
            views.slices.crosshair = place;
            if (glm::distance(place, views.slices.centre) > views.slices.halfHeight) views.slices.centre = place;
            views.layout = Layout::Four;
            project.annotations.overlays.crosshair = true;
        });
    });
}

} // namespace

void fillOperationPanel(Form& form, RecipeDraft& draft) {
    form.addRow({}, rowOf({form.button("countObjects", Form::tr("Count Objects")),
                           form.button("porosity", Form::tr("Porosity")),
                           form.button("wallThickness", Form::tr("Wall Thickness"))}));
    addRecipeChoice(form, draft);
    for (const char* title : {"Image", "Seeds", "Mask"}) addInputRow(form, draft, title);
    for (const RecipeParameter& parameter : recipeParameters()) addParameterRow(form, draft, parameter);
    addFindingRow(form, draft);

    QLabel* const refusal = named("refusal", replyLabel());
    form.addRow({}, refusal);
    form.showWhen({refusal}, [&](const Project&, const Layer&) { return !draft.refusal().isEmpty(); });

    QToolButton *const apply = textButton("applyOperation", Form::tr("Apply")), *const cancel =
                                                                                    textButton("cancelOperation",
                                                                                               Form::tr("Cancel"));
    form.showWhen({form.addRow({}, rowOf({apply, cancel}))},
                  [&](const Project&, const Layer&) { return draft.isOpen(); });
    QObject::connect(apply, &QToolButton::clicked, &draft, &RecipeDraft::apply);
    QObject::connect(cancel, &QToolButton::clicked, &draft, &RecipeDraft::cancel);
    QObject::connect(&draft, &RecipeDraft::changed, &form, [=, &form, &draft] {
        setWrappedReply(*refusal, draft.refusal(), true, form.contentsRect().width() - 16);
        apply->setEnabled(draft.refusal().isEmpty());
        form.refresh();
    });
}

} // namespace voxray
