#pragma once

#include "app/gui/activities/activity.hpp"
#include "app/gui/display/render_thread.hpp"
#include "app/gui/document.hpp"
#include "app/project/operations/mesh_options.hpp"

namespace voxray {

class RecipeDraft;

/// Makes new things from the document's layers, one at a time, beside the renderer and on its device.
class Calculations : public Activity {
    Q_OBJECT

public:
    Calculations(Document& document, RenderThread& thread, QWidget& window);
    ~Calculations() override;

    RecipeDraft& draft() const { return *draft_; }

    /// A volume becomes a layer. It cancels the one before.
    void calculate(const QString& expression);
    /// Of the selected layer.
    void labelThreshold();
    void askToSaveMesh();
    void askToSaveSurface();

signals:
    /// `number` is empty if a layer was added.
    void answered(const QString& number);
    /// The column is from 1, or 0 if the expression is not to blame.
    void refused(const QString& expression, const QString& message, int column);

private:
    void saveMesh(const Project& project, const Layer& layer, const MeshOptions& options, const QString& path);

    Document& document_;
    QWidget& window_;
    DeviceSupply device_;
    QFuture<void> asked_;
    QThreadPool pool_; // its end waits for the files, so that closing the window loses none
    std::unique_ptr<RecipeDraft> draft_;
};

} // namespace voxray
