#include "app/gui/activities/recipe_draft.hpp"

#include "app/project/operations/calculate.hpp"

#include <QRegularExpression>

namespace voxray {
namespace {

/// The selected layer comes first, then the visible ones, and of those the latest.
std::vector<Operand> likelyOperandsFor(const Recipe& recipe, const Project& project, LayerId selected) {
    std::vector<Operand> operands;
    for (const RecipeInput& input : recipe.inputs) {
        const auto rank = [&](const Layer& layer) {
            const bool isTaken =
                std::ranges::count(operands, layer.id, [](const Operand& one) { return one.layer.id; }) > 0;
            return std::tuple(input.accepts(layer), !isTaken, layer.id == selected, layer.isVisible, layer.id);
        };
        const Layer& best = *std::ranges::max_element(project.layers, {}, rank);
        if (!input.accepts(best)) return {};
        operands.push_back({letterOfLayer(operands.size()), best});
    }
    return operands;
}

/// A job that is run on its own result, or on another job's, is meant for what that was made from.
LayerId subjectOfJob(const Project& project, const Layer& selected) {
    const std::optional<Steps> steps = stepsOf(*selected.source);
    if (!steps || !steps->recipe->find) return selected.id;
    const Layer* const input = findLayerOf(project, steps->operands.front());
    return input != nullptr ? input->id : selected.id;
}

} // namespace

RecipeDraft::RecipeDraft(Document& document, QThreadPool& pool, DeviceSupply device)
    : document_(document), pool_(pool), device_(std::move(device)) {
    connect(&document, &Document::opened, this, &RecipeDraft::close);
    connect(&document, &Document::previewEnded, this, &RecipeDraft::close);
    connect(&document, &Document::changed, this, &RecipeDraft::followDocument);
}

RecipeDraft::~RecipeDraft() {
    computing_.cancel();
    looking_.cancel();
}

void RecipeDraft::begin(const Recipe& recipe) {
    cancel();
    const Project& project = document_.project();
    const Layer& selected = *document_.layer();
    const bool isJob = recipe.find && !recipe.inputs.front().isLabels;
    steps_ = {&recipe, likelyOperandsFor(recipe, project, isJob ? subjectOfJob(project, selected) : selected.id)};
    adjusted_.reset();
    result_.reset();
    isOpen_ = true;
    hasValues_ = false;
    if (steps_.operands.empty()) {
        const bool lacksLabels =
            std::ranges::none_of(project.layers, [](const Layer& layer) { return layer.labels() != nullptr; });
        refusal_ = lacksLabels ? tr("It needs a mask or labels; make some with Threshold first.")
                               : tr("It needs a layer of values; add one, or take these labels as values.");
    } else {
        compute();
    }
    lookForFinding();
    emit changed();
}

void RecipeDraft::run(const Recipe& recipe) {
    // A job is meant for what the views show.
    if (document_.hasPreview() && !isComputing()) apply();
    begin(recipe);
    isRun_ = true;
    apply();
}

void RecipeDraft::setInput(std::size_t index, LayerId layer) {
    steps_.operands.at(index).layer = *findLayer(document_.project(), layer);
    hasValues_ = hasValues_ && index > 0;
    compute();
    emit changed();
}

void RecipeDraft::setValue(const QString& parameter, double value) {
    if (!hasValues_ || steps_.values.value(parameter) == value) return;
    steps_.values[parameter] = value;
    isOpen_ = true;
    compute();
    emit changed();
}

void RecipeDraft::apply() {
    if (!isOpen_ || !refusal_.isEmpty()) return;
    appliesAtOnce_ = true;
    if (isComputing() || isStale_) return;
    const Recipe& recipe = *steps_.recipe;
    const bool isRun = isRun_;
    const std::vector<Layer>& layers = document_.project().layers;
    document_.selectLayer(static_cast<int>(std::ranges::find(layers, result_, &Layer::id) - layers.begin()));
    document_.applyPreview();
    if (isRun) emit ran(recipe);
}

void RecipeDraft::cancel() {
    document_.dropPreview();
    close();
    followDocument();
}

void RecipeDraft::close() {
    computing_.cancel();
    ++request_;
    isComputing_ = false;
    isOpen_ = isStale_ = appliesAtOnce_ = isRun_ = false;
    refusal_.clear();
    steps_ = {};
    adjusted_.reset();
    result_.reset();
    emit changed();
}

void RecipeDraft::compute() {
    refusal_.clear();
    // What is about to finish is worth seeing while a slider moves.
    const int patienceMs = 400;
    isStale_ = isComputing() && hasValues_ && sinceComputing_.elapsed() < patienceMs;
    if (isStale_) return;
    computing_.cancel();
    looking_.cancel();
    const Project project = document_.withoutPreview();
    if (!isAdjusting())
        for (Operand& operand : steps_.operands)
            if (const Layer* const now = findLayer(project, operand.layer.id)) operand.layer = *now;
    const auto work = [project, asked = steps_, suggests = !hasValues_, adjusted = adjusted_,
                       device = device_](const Progress& progress) {
        Steps steps = asked;
        if (suggests)
            steps.values = steps.recipe->suggest(steps.operands.front().layer, device, stage(progress, 0, 0.3));
        return outcomeOf(steps, project, adjusted.get(), device, stage(progress, suggests ? 0.3 : 0, 1));
    };
    auto* watcher = new QFutureWatcher<StepsOutcome>(this);
    connect(watcher, &QFutureWatcherBase::finished, this, [this, watcher, request = ++request_] {
        watcher->deleteLater();
        if (request == request_) finish(watcher->future());
    });
    watcher->setFuture(startTask(pool_, work));
    computing_ = QFuture<void>(watcher->future());
    isComputing_ = true;
    sinceComputing_.start();
    emit started(steps_.recipe->title, computing_);
}

void RecipeDraft::finish(const QFuture<StepsOutcome>& task) {
    isComputing_ = false;
    try {
        const std::optional<StepsOutcome> outcome = takeOutcome(task);
        if (!outcome) return cancel();
        show(*outcome);
    } catch (const std::exception& failure) {
        // The column is one of an expression that the user never saw.
        refusal_ = inWindowTerms(failure).remove(QRegularExpression("^column \\d+: "));
        appliesAtOnce_ = false;
    }
    if (isStale_) compute();
    lookForFinding();
    emit changed();
    if (appliesAtOnce_) apply();
}

void RecipeDraft::show(const StepsOutcome& outcome) {
    if (!std::exchange(hasValues_, true)) steps_.values = outcome.steps.values;
    const Layer* const shown = result_ ? findLayer(document_.project(), *result_) : nullptr;
    const std::optional<Appearance> chosen =
        shown != nullptr && shown->labels() ? std::optional(shown->appearance) : std::nullopt;
    document_.preview(steps_.recipe->title, [&](Project& project) {
        addOutcome(project, outcome);
        if (!outcome.added) return;
        result_ = project.layers.back().id;
        if (chosen) project.layers.back().appearance = *chosen;
    });
    emit reported({}, outcome.notices);
}

void RecipeDraft::followDocument() {
    const Layer* const selected = document_.layer();
    if (selected == nullptr) return;
    const Project& project = document_.project();
    const auto isGone = [&](const Operand& operand) { return findLayer(project, operand.layer.id) == nullptr; };
    // What was being computed may no longer fit the project.
    if (isOpen_ && !document_.hasPreview() &&
        (isAdjusting() ? findLayer(project, *result_) == nullptr || findLayer(project, *result_)->source != adjusted_
                       : std::ranges::any_of(steps_.operands, isGone)))
        close();
    if (!isOpen_ && (selected->source != adjusted_ || selected->id != result_)) {
        steps_ = stepsOf(*selected->source).value_or(Steps{});
        adjusted_ = selected->source;
        result_ = selected->id;
        hasValues_ = true;
        emit changed();
    }
    lookForFinding();
}

void RecipeDraft::lookForFinding() {
    const Project& project = document_.project();
    const bool isSought =
        result_ && steps_.recipe != nullptr && steps_.recipe->find && !isComputing() && refusal_.isEmpty();
    const Layer* const layer = isSought ? findLayer(project, *result_) : nullptr;
    if (layer == nullptr ? subject_.source.expired() && finding_.text.isEmpty()
                         : subject_.source.lock() == layer->source && subject_.cleanups == layer->cleanups &&
                               subject_.placement == layer->placement && subject_.timepoint == project.views.timepoint)
        return;
    looking_.cancel();
    subject_ = {};
    finding_ = {};
    emit changed();
    const std::optional<Steps> steps = layer != nullptr ? stepsOf(*layer->source) : std::nullopt;
    if (!steps || !steps->recipe->find) return;
    subject_ = {layer->source, layer->cleanups, layer->placement, project.views.timepoint};
    const QFuture<Finding> task = startTask(pool_, [=, result = *layer, device = device_](const Progress& progress) {
        return steps->recipe->find(*steps, project, result, device, progress);
    });
    looking_ = QFuture<void>(task);
    whenFinished(
        task, this,
        [this](const Finding& found) {
            finding_ = found;
            emit changed();
        },
        [this](const QString& message) { emit failed(message); });
}

} // namespace voxray
