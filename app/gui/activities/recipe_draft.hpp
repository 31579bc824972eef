#pragma once

#include "app/gui/activities/activity.hpp"
#include "app/gui/document.hpp"
#include "app/project/recipes/outcome.hpp"

#include <QElapsedTimer>

namespace voxray {

/// The steps that the user is working on: those of a new layer, or else those of the selected one. Each change is
/// computed in the background and shown as the document's preview.
class RecipeDraft : public Activity {
    Q_OBJECT

public:
    /// The pool has one thread, to which the device belongs.
    RecipeDraft(Document& document, QThreadPool& pool, DeviceSupply device);
    ~RecipeDraft() override;

    /// Without a recipe if there are none, and without operands if the project has no layer for one of them.
    const Steps& steps() const { return steps_; }
    /// Whether they are those of a layer that exists, whose inputs stay.
    bool isAdjusting() const { return adjusted_ != nullptr; }
    /// Whether there is something to apply or to cancel.
    bool isOpen() const { return isOpen_; }
    bool isComputing() const { return isComputing_; }
    /// Of the result that shows. It comes a little after that.
    const Finding& finding() const { return finding_; }
    /// Why the steps give no result.
    const QString& refusal() const { return refusal_; }

    /// On the selected layer or, if that will not do, on the nearest that will.
    void begin(const Recipe& recipe);
    /// The same, and applies it.
    void run(const Recipe& recipe);
    void setInput(std::size_t index, LayerId layer);
    void setValue(const QString& parameter, double value);
    /// As soon as it is computed.
    void apply();
    void cancel();

signals:
    void changed();
    /// The result of `run` is the selected layer.
    void ran(const Recipe& recipe);

private:
    /// What a finding depends on.
    struct Subject {
        std::weak_ptr<const Source> source;
        std::vector<Cleanup> cleanups;
        Placement placement;
        int timepoint = 0;
    };

    void compute();
    void show(const StepsOutcome& outcome);
    void finish(const QFuture<StepsOutcome>& task);
    void close();
    void followDocument();
    void lookForFinding();

    Document& document_;
    QThreadPool& pool_;
    DeviceSupply device_;
    Steps steps_;
    std::shared_ptr<const Source> adjusted_;
    std::optional<LayerId> result_;
    bool isOpen_ = false;
    bool hasValues_ = false; ///< or else they are yet to be suggested
    bool isComputing_ = false;
    bool isStale_ = false; ///< the steps have changed since `computing_` began
    bool appliesAtOnce_ = false;
    bool isRun_ = false;
    QString refusal_;
    int request_ = 0; ///< counts the computations, of which only the latest is heeded
    QFuture<void> computing_;
    QElapsedTimer sinceComputing_;
    Finding finding_;
    Subject subject_;
    QFuture<void> looking_;
};

} // namespace voxray
