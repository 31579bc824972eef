#include "app/gui/objects/colour_renewal.hpp"

#include "app/gui/task.hpp"
#include "app/project/keyframes.hpp"
#include "app/project/layers/labels.hpp"
#include "app/project/objects/measured_regions.hpp"
#include "app/project/objects/object_colours.hpp"

#include <QScopedValueRollback>
#include <QTimer>

namespace voxray {
namespace {

using ColouringsByLayer = std::map<LayerId, SharedColouring>;

/// Keyframes take them too, where they colour the same voxels by the same column.
void takeColourings(Project& project, const ColouringsByLayer& renewed) {
    const auto takes = [&](const Layer& layer) {
        const SharedColouring own = objectColouringOf(layer);
        return own && renewed.contains(layer.id) && own->column == renewed.at(layer.id)->column &&
               *own != *renewed.at(layer.id) && layer.field() == findLayer(project, layer.id)->field();
    };
    const auto take = [&](Project& state) {
        for (Layer& layer : state.layers)
            if (takes(layer)) setObjectColouring(layer, renewed.at(layer.id));
    };
    const auto holdsTaker = [&](const Keyframe& keyframe) {
        return std::ranges::any_of(keyframe.layers, [&](const Shared<Layer>& layer) { return takes(*layer); });
    };
    take(project);
    if (std::ranges::any_of(project.keyframes, holdsTaker)) changeKeyframes(project, take);
}

class ColourRenewal : public QObject {
public:
    ColourRenewal(Document& document, DeviceSupply device)
        : QObject(&document), document_(document), device_(std::move(device)) {
        pool_.setMaxThreadCount(1);
        rest_.setSingleShot(true);
        rest_.setInterval(100);
        connect(&rest_, &QTimer::timeout, this, &ColourRenewal::measure);
        // They were measured as it was opened.
        connect(&document, &Document::opened, this, [this] { adopt(); });
        connect(&document, &Document::changed, this, [this] {
            if (!isAdopting_ && subjectNow() != subject_) {
                adopt();
                rest_.start();
            }
        });
    }

    ~ColourRenewal() override { measuring_.cancel(); }

private:
    using Subject = std::pair<ColouringsByLayer, MeasuredPart>;

    Subject subjectNow() const {
        Subject subject;
        for (const Layer& layer : document_.project().layers)
            if (SharedColouring colouring = objectColouringOf(layer)) subject.first[layer.id] = std::move(colouring);
        if (!subject.first.empty()) subject.second = measuredPartOf(document_.project());
        return subject;
    }

    void adopt() {
        measuring_.cancel();
        subject_ = subjectNow();
    }

    void measure() {
        if (subject_.first.empty()) return;
        const QFuture<ColouringsByLayer> task = startTask(
            pool_, [project = document_.project(), old = subject_.first, device = device_](const Progress& progress) {
                ColouringsByLayer renewed;
                for (const auto& [id, colouring] : old)
                    renewed[id] =
                        measuredColouringOf(project, *findLayer(project, id), colouring->column, device, progress);
                return renewed;
            });
        const auto apply = [this, asked = subject_](const ColouringsByLayer& renewed) {
            if (asked != subject_) return;
            const QScopedValueRollback adopting(isAdopting_, true);
            document_.edit({}, [&](Project& project) { takeColourings(project, renewed); });
            adopt();
        };
        whenFinished(task, this, apply, [this](const QString& message) { emit document_.failed(message); });
        measuring_ = QFuture<void>(task);
    }

    Document& document_;
    DeviceSupply device_;
    Subject subject_;
    bool isAdopting_ = false;
    QTimer rest_;
    QFuture<void> measuring_;
    QThreadPool pool_;
};

} // namespace

void keepObjectColoursMeasured(Document& document, DeviceSupply device) {
    new ColourRenewal(document, std::move(device));
}

} // namespace voxray
