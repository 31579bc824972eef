#pragma once

#include "app/gui/activities/activity.hpp"
#include "app/gui/display/render_thread.hpp"
#include "app/gui/document.hpp"
#include "app/project/alignment/layer_alignment.hpp"

namespace voxray {

/// They are no part of the project.
struct AlignOptions {
    std::optional<LayerId> fixed, mask;
    Motion motion = Motion::Rigid;
};

/// Moves the selected layer onto another.
class Aligner : public Activity {
    Q_OBJECT

public:
    Aligner(Document& document, const RenderThread& thread, QWidget& window);
    ~Aligner() override { running_.cancel(); }

    const AlignOptions& options() const { return options_; }
    void changeOptions(const std::function<void(AlignOptions&)>& change);
    /// The chosen one, or else the first other volume. Null if the selected layer is alone.
    const Layer* fixed() const;

    /// In the background. The layer follows each step, which together are one of the history.
    void align();
    bool isRunning() const { return isRunning_; }
    /// How the last alignment ended, while the layer stays where that put it.
    struct Outcome {
        QString text;
        bool isDoubtful = false;

        bool operator==(const Outcome&) const = default;
    };
    Outcome outcome() const;

    /// Moves it, and what belongs to it, by that much from where it is.
    void moveSelected(const QString& name, const glm::dmat4& movement);
    void askToSaveTransform();
    void askToApplyTransform();

signals:
    void changed();

private:
    Document& document_;
    QWidget& window_;
    DeviceSupply device_;
    AlignOptions options_;
    Outcome outcome_;
    std::pair<LayerId, Placement> reached_;
    bool isRunning_ = false;
    QFuture<void> running_;
    QThreadPool pool_;
};

Aligner& alignerOf(Document& document);

} // namespace voxray
