#include "app/gui/activities/segmenter.hpp"

#include <QTimer>

namespace voxray {
namespace {

bool hasVoxels(const Layer& layer, const std::vector<LabelVoxels>& timepoints) {
    const auto* const series = dynamic_cast<const EditedSeries*>(layer.field()->volume.source.get());
    return series != nullptr && series->timepoints == timepoints && layer.cleanups.empty();
}

bool haveSameLabelVoxels(const LabelVersion& one, const LabelVersion& other) {
    return std::ranges::equal(one.timepoints, other.timepoints, [](const LabelVoxels& own, const LabelVoxels& others) {
        return own == others || own->changesFrom(others.get()).empty();
    });
}

/// Nobody paints what they cannot see, so the layer and its chosen label are switched on.
std::function<void(Project&)> storingOf(LayerId layer, LabelVersion made, const PaintOptions& options) {
    if (const std::optional<LabelIndex> chosen = chosenAmong(*made.labels, options);
        chosen && !(*made.labels)[*chosen].isVisible) {
        std::vector<Label> labels = *made.labels;
        labels[*chosen].isVisible = true;
        made.labels = std::make_shared<const std::vector<Label>>(std::move(labels));
    }
    return [layer, made = std::move(made)](Project& project) {
        setVersion(project, layer, made);
        std::ranges::find(project.layers, layer, &Layer::id)->isVisible = true;
    };
}

} // namespace

struct Segmenter::Job {
    QString name;
    LabelEdit edit;
    Adjustment adjustment;
    LayerId layer;
    int timepoint;
    PaintOptions options;
    Transaction transaction;
    bool isPreview = false;
    // Once it has been done.
    LabelVersion base;
    std::vector<LabelVoxels> made;

    /// Returns whether it has to be done again.
    bool follow(const PaintOptions& now, int shownTimepoint) {
        const std::pair before(options, timepoint);
        adjustment(options, now);
        if (isPreview) timepoint = shownTimepoint;
        return before != std::pair(options, timepoint);
    }
};

Segmenter::Segmenter(Document& document, const RenderThread& thread)
    : document_(document), strokesDevice_(thread.siblingSupply()), jobsDevice_(thread.siblingSupply()) {
    setParent(&document);
    pool_.setMaxThreadCount(1);
    connect(&document, &Document::opened, this, [this] {
        forgetJobs();
        options_ = {.isIn3d = options_.isIn3d, .sparesOthers = options_.sparesOthers};
    });
    connect(&document, &Document::changed, this, [this] {
        followImage();
        if (preview_) QTimer::singleShot(0, this, &Segmenter::advance);
    });
    connect(&document, &Document::previewEnded, this, [this] {
        if (!preview_ || preview_->made.empty()) return;
        forgetJobs();
        QTimer::singleShot(0, this, &Segmenter::changed); // the document is still changing
    });
}

void Segmenter::followImage() {
    const Layer* const image = document_.layer() != nullptr ? imageFor(document_.project(), options_) : nullptr;
    if (image != nullptr && std::exchange(image_, image->field()).lock() != image->field()) options_.range.reset();
}

void Segmenter::forgetJobs() {
    running_.cancel();
    jobs_.clear();
    adjustable_ = preview_ = nullptr;
}

void Segmenter::changeOptions(const std::function<void(PaintOptions&)>& change) {
    change(options_);
    followImage();
    emit changed();
    QTimer::singleShot(0, this, &Segmenter::advance); // a control calls this from within an edit
}

const Layer* Segmenter::target() const {
    const Layer* const selected = document_.layer();
    if (selected == nullptr || selected->labels()) return selected;
    const std::vector<Layer>& layers = document_.project().layers;
    const auto shown = std::find_if(layers.rbegin(), layers.rend(),
                                    [](const Layer& layer) { return layer.labels() && layer.isVisible; });
    return shown != layers.rend() ? &*shown : nullptr;
}

const Label* Segmenter::chosenLabel() const {
    const SharedLabels labels = target() != nullptr ? target()->labels() : nullptr;
    const std::optional<LabelIndex> chosen = labels ? chosenAmong(*labels, options_) : std::nullopt;
    return chosen ? &(*labels)[*chosen] : nullptr;
}

bool Segmenter::selectLabels() {
    if (document_.layer() == nullptr) return false;
    if (document_.layer()->labels()) return true;
    options_.image = document_.layer()->id;
    const Layer* const layer = target();
    layer == nullptr ? addLayer() : document_.selectLayer(static_cast<int>(layer - document_.project().layers.data()));
    return document_.layer()->labels() != nullptr;
}

void Segmenter::addLayer() {
    withdrawPreview();
    if (!document_.layer()->labels()) options_.image = document_.layer()->id;
    const auto before = static_cast<int>(document_.project().layers.size());
    document_.edit(tr("New Layer of Labels"), [&](Project& project) {
        const Layer* const image = imageFor(project, options_);
        addLayers(project, {blankLabelsOn(project, image != nullptr ? *image : *document_.layer())});
    });
    if (std::ssize(document_.project().layers) > before) document_.selectLayer(before);
}

void Segmenter::addLabel() {
    const std::size_t layers = document_.project().layers.size();
    // A new layer comes with one.
    if (!selectLabels() || document_.project().layers.size() > layers) return;
    const bool wasPreviewing = isPreviewing();
    withdrawPreview();
    apply({document_, tr("Add Label")}, voxray::addLabel);
    options_.label = document_.layer()->labels()->back().value;
    if (wasPreviewing) previewThreshold();
    emit changed();
}

void Segmenter::chooseLabelAt(glm::dvec3 point) {
    if (target() == nullptr) return;
    const Layer& layer = *target();
    const glm::dvec3 voxel = glm::inverse(layer.placed().worldFromVoxel) * glm::dvec4(point, 1);
    const std::optional<double> index = valueAt(layer.field()->volume, {0, document_.project().views.timepoint}, voxel);
    if (!index) return;
    if (const Label& label = (*layer.labels())[static_cast<std::size_t>(*index)]; !label.isBackground)
        changeOptions([&](PaintOptions& options) { options.label = label.value; });
}

void Segmenter::apply(const Transaction& transaction, const LabelEdit& edit) {
    if (!selectLabels()) return;
    const Layer& layer = *document_.layer();
    try {
        const LabelVersion base = editableVersionOf(document_.project(), layer, options_, strokesDevice_);
        LabelWork work(document_.project(), layer, base, options_, strokesDevice_);
        edit(work);
        if (work.version.labels != base.labels || !haveSameLabelVoxels(work.version, base))
            transaction.edit(storingOf(layer.id, work.version, options_));
    } catch (const Error& error) {
        emit document_.failed(inWindowTerms(error));
    }
}

std::shared_ptr<Segmenter::Job> Segmenter::jobFor(const QString& name, LabelEdit edit, Adjustment adjustment) {
    withdrawPreview();
    if (!selectLabels()) return nullptr;
    return std::make_shared<Job>(Job{name, std::move(edit), adjustment, document_.layer()->id,
                                     document_.project().views.timepoint, options_, Transaction(document_, name)});
}

void Segmenter::queue(const std::shared_ptr<Job>& job) {
    if (job) jobs_.push_back(job);
    advance();
}

void Segmenter::start(const QString& name, LabelEdit edit, Adjustment adjustment) {
    queue(jobFor(name, std::move(edit), adjustment));
}

void Segmenter::advance() {
    if (isRunning_) return;
    if (jobs_.empty() && adjustable_ && adjustable_->follow(options_, document_.project().views.timepoint))
        jobs_.push_back(adjustable_);
    const auto isMoot = [&](const Job& job) {
        const Layer* const layer = findLayer(document_.project(), job.layer);
        return layer == nullptr || !layer->labels() || (!job.made.empty() && !hasVoxels(*layer, job.made));
    };
    while (!jobs_.empty() && isMoot(*jobs_.front())) jobs_.pop_front();
    if (jobs_.empty()) return;

    const std::shared_ptr<Job> job = jobs_.front();
    Project project = document_.project();
    project.views.timepoint = job->timepoint;
    const Layer layer = *findLayer(project, job->layer);
    const auto work = [=, own = *job, device = jobsDevice_](const Progress& progress) {
        LabelVersion base = own.made.empty() ? editableVersionOf(project, layer, own.options, device) : own.base;
        base.labels = layer.labels();
        LabelWork making(project, layer, base, own.options, device, progress);
        own.edit(making);
        return std::pair(base, making.version);
    };
    const QFuture<Outcome> task = startTask(pool_, work);
    auto* watcher = new QFutureWatcher<Outcome>(this);
    connect(watcher, &QFutureWatcherBase::finished, this, [=, this] {
        watcher->deleteLater();
        isRunning_ = false;
        if (!jobs_.empty() && jobs_.front() == job) finish(layer, watcher->future());
        advance();
        emit changed();
    });
    watcher->setFuture(task);
    isRunning_ = true;
    emit started(job->name, running_ = QFuture<void>(task));
}

void Segmenter::finish(const Layer& from, const QFuture<Outcome>& task) {
    const std::shared_ptr<Job> job = jobs_.front();
    std::optional<Outcome> outcome;
    try {
        outcome = takeOutcome(task);
    } catch (const std::exception& failure) {
        emit document_.failed(job->name + ": " + inWindowTerms(failure));
    }
    // What was painted meanwhile must not be lost, so the job stays, and is done again on that.
    const Layer* const layer = findLayer(document_.project(), job->layer);
    if (outcome && (layer == nullptr || layer->payload != from.payload || layer->cleanups != from.cleanups)) return;
    jobs_.pop_front();
    if (!outcome) return;
    const auto& [base, made] = *outcome;
    if (made.labels == base.labels && job->adjustment == nullptr && haveSameLabelVoxels(made, base))
        return emit reported(tr("%1 changed nothing").arg(job->name));
    job->base = base;
    job->made = made.timepoints;
    adjustable_ = job->adjustment != nullptr ? job : nullptr;
    if (!job->isPreview) return job->transaction.edit(storingOf(job->layer, made, job->options));
    document_.preview(job->name, storingOf(job->layer, made, job->options));
    // It was kept before it showed.
    if (job == preview_) return;
    adjustable_ = nullptr;
    if (std::ranges::count(jobs_, job) == 0) document_.applyPreview();
}

void Segmenter::previewThreshold() {
    document_.applyPreview(); // an operation's, which may be the image or the labels
    preview_ = jobFor(tr("Threshold"), threshold, [](PaintOptions& own, const PaintOptions& now) {
        std::tie(own.range, own.label, own.image) = std::tie(now.range, now.label, now.image);
    });
    if (preview_) preview_->isPreview = true;
    queue(preview_);
    emit changed();
}

void Segmenter::keepPreview() {
    const std::shared_ptr<Job> job = std::exchange(preview_, nullptr);
    if (!job) return;
    adjustable_ = nullptr;
    // The latest range counts, though it may not show yet.
    if (job->follow(options_, document_.project().views.timepoint)) queue(job);
    if (std::ranges::count(jobs_, job) == 0) document_.applyPreview();
    emit changed();
}

void Segmenter::withdrawPreview() {
    const std::shared_ptr<Job> job = preview_;
    if (!job) return;
    forgetJobs();
    const Layer* const layer = findLayer(document_.project(), job->layer);
    if (layer != nullptr && hasVoxels(*layer, job->made)) document_.dropPreview();
    QTimer::singleShot(0, this, &Segmenter::changed); // another may take its place at once
}

Segmenter& segmenterOf(Document& document) {
    return *document.findChild<Segmenter*>();
}

} // namespace voxray
