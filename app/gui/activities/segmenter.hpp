#pragma once

#include "app/gui/activities/activity.hpp"
#include "app/gui/display/render_thread.hpp"
#include "app/gui/document.hpp"
#include "app/project/painting/label_edits.hpp"

namespace voxray {

/// Edits the selected layer's labels, for the tools, the menu and the panel. Its options are no part of the project.
class Segmenter : public Activity {
    Q_OBJECT

public:
    /// Copies the options that an edit stays adjustable by.
    using Adjustment = void (*)(PaintOptions& own, const PaintOptions& now);

    Segmenter(Document& document, const RenderThread& thread);
    ~Segmenter() override { running_.cancel(); }

    const PaintOptions& options() const { return options_; }
    void changeOptions(const std::function<void(PaintOptions&)>& change);

    /// The selected layer if it has labels, and else the last visible one that has. Null if there is none.
    const Layer* target() const;
    /// The target's label that is painted with. Null if there is none.
    const Label* chosenLabel() const;
    /// Selects the target, or makes one. False if that failed.
    bool selectLabels();
    void addLayer();
    void addLabel();
    /// Chooses the label at that point, if the target has one there.
    void chooseLabelAt(glm::dvec3 point);

    /// At once, as a stroke must be.
    void apply(const Transaction& transaction, const LabelEdit& edit);
    /// In the background, after those that were started before. It is done anew whenever an option changes that it is
    /// adjustable by, until the voxels change in another way.
    void start(const QString& name, LabelEdit edit, Adjustment adjustment = nullptr);
    bool isBusy() const { return !jobs_.empty(); }

    /// As the document's preview, which follows the options and the timepoint until it is kept or withdrawn.
    void previewThreshold();
    bool isPreviewing() const { return preview_ != nullptr; }
    void keepPreview();
    void withdrawPreview();

signals:
    void changed();

private:
    struct Job;
    /// What a job began with, and what it made.
    using Outcome = std::pair<LabelVersion, LabelVersion>;

    void advance();
    void finish(const Layer& from, const QFuture<Outcome>& task);
    void queue(const std::shared_ptr<Job>& job);
    std::shared_ptr<Job> jobFor(const QString& name, LabelEdit edit, Adjustment adjustment);
    void forgetJobs();
    void followImage();

    Document& document_;
    PaintOptions options_;
    std::weak_ptr<const Field> image_; ///< for whose values the range is meant
    DeviceSupply strokesDevice_;
    DeviceSupply jobsDevice_;
    std::deque<std::shared_ptr<Job>> jobs_;
    std::shared_ptr<Job> adjustable_;
    std::shared_ptr<Job> preview_;
    QFuture<void> running_;
    bool isRunning_ = false;
    QThreadPool pool_;
};

Segmenter& segmenterOf(Document& document);

} // namespace voxray
