#include "app/gui/activities/aligner.hpp"

#include "app/gui/dialogs/file_dialogs.hpp"
#include "app/project/alignment/transform_file.hpp"
#include "app/project/measures/wording.hpp"
#include "app/project/sources/input_files.hpp"

#include <QElapsedTimer>

#include <glm/gtc/quaternion.hpp>

namespace voxray {
namespace {

std::vector<Layer> copiesOfLayers(const Project& project, const std::vector<LayerId>& ids) {
    std::vector<Layer> layers(ids.size());
    std::ranges::transform(ids, layers.begin(), [&](LayerId id) { return *findLayer(project, id); });
    return layers;
}

/// From where those copies lie.
void moveLayersFrom(Project& project, const std::vector<Layer>& starts, const glm::dmat4& movement) {
    for (Layer& layer : project.layers)
        for (const Layer& start : starts) {
            if (start.id != layer.id ||
                start.field()->volume.info.worldFromVoxel != layer.field()->volume.info.worldFromVoxel)
                continue;
            layer.placement = start.placement;
            if (movement != glm::dmat4(1)) setMovement(layer, movement * movementOf(start));
        }
}

} // namespace

Aligner::Aligner(Document& document, const RenderThread& thread, QWidget& window)
    : document_(document), window_(window), device_(thread.siblingSupply()) {
    setParent(&document);
    pool_.setMaxThreadCount(1);
    connect(&document, &Document::opened, this, [this] {
        running_.cancel();
        options_ = {.motion = options_.motion};
    });
}

void Aligner::changeOptions(const std::function<void(AlignOptions&)>& change) {
    change(options_);
    emit changed();
}

const Layer* Aligner::fixed() const {
    const Layer* const moving = document_.layer();
    if (moving == nullptr) return nullptr;
    const Layer& best = *std::ranges::max_element(document_.project().layers, {}, [&](const Layer& layer) {
        return std::tuple(layer.id != moving->id, layer.id == options_.fixed, layer.source != moving->source,
                          layer.kind().holdsAmounts);
    });
    return best.id != moving->id ? &best : nullptr;
}

Aligner::Outcome Aligner::outcome() const {
    const Layer* const layer = document_.layer();
    return layer != nullptr && std::pair(layer->id, layer->placement) == reached_ ? outcome_ : Outcome{};
}

void Aligner::align() {
    if (isRunning_ || fixed() == nullptr) return;
    const Project& project = document_.project();
    const Layer moving = *document_.layer();
    AlignmentRequest request{*fixed(), moving, {}, {}, options_.motion, project.views.timepoint};
    if (const Layer* const mask = options_.mask ? findLayer(project, *options_.mask) : nullptr) request.mask = *mask;
    // Clip planes are for looking inside.
    request.cuts = cuttingPlanesOf(project);
    request.cuts.erase(request.cuts.begin(), request.cuts.begin() + std::ssize(project.cuts.planes));
    std::vector<Layer> starts = copiesOfLayers(project, layersMovingWith(project, moving, fixed()));
    std::erase_if(starts, [&](const Layer& layer) { return layer.id == options_.mask && layer.id != moving.id; });

    const QString name = tr("Align");
    auto* watcher = new QFutureWatcher<Registration>(this);
    const auto put = [=, this, transaction = Transaction(document_, name)](const glm::dmat4& movement) {
        if (const Layer* const layer = findLayer(document_.project(), moving.id);
            layer != nullptr && layer->source == moving.source)
            transaction.edit([&](Project& edited) { moveLayersFrom(edited, starts, movement); });
    };
    const QFuture<Registration> task = startTask(pool_, [=, this, device = device_](const Progress& progress) {
        QElapsedTimer sinceShown;
        const auto follow = [&](const glm::dmat4& movement) {
            if (sinceShown.isValid() && sinceShown.elapsed() < 50) return;
            sinceShown.start();
            QMetaObject::invokeMethod(this, [=, this] {
                if (isRunning_ && !running_.isCanceled()) put(movement);
            });
        };
        return alignmentOf(request, device, follow, progress);
    });
    connect(watcher, &QFutureWatcherBase::finished, this, [=, this] {
        watcher->deleteLater();
        isRunning_ = false;
        std::optional<Registration> found;
        try {
            found = takeOutcome(watcher->future());
        } catch (const std::exception& failure) {
            emit failed(inWindowTerms(failure));
        }
        const auto now = [&] { return findLayer(document_.project(), moving.id); };
        if (!found && now() != nullptr && now()->placement != moving.placement && document_.undoName() == name)
            document_.undo();
        put(found ? found->fixedFromMoving : glm::dmat4(1));
        if (found && now() != nullptr) {
            const double shift = glm::distance(now()->placed().centre(), moving.placed().centre()),
                         radians = glm::angle(glm::quat_cast(rotationOf(now()->placement.turnDegrees) *
                                                             glm::transpose(rotationOf(moving.placement.turnDegrees))));
            const double degrees = std::min(glm::degrees(radians), 360 - glm::degrees(radians));
            reached_ = {moving.id, now()->placement};
            outcome_ = found->doubt.empty() ? Outcome{tr("Moved by %1, and turned by %2°")
                                                          .arg(textOfLength(document_.project(), shift))
                                                          .arg(degrees, 0, 'f', 1)}
                                            : Outcome{tr("This may be wrong: %1. Check it, or try landmarks.")
                                                          .arg(QString::fromStdString(found->doubt)),
                                                      true};
            emit reported(outcome_.isDoubtful ? QString() : outcome_.text,
                          outcome_.isDoubtful ? Notices{outcome_.text.toStdString()} : Notices{});
        }
        emit changed();
    });
    watcher->setFuture(task);
    isRunning_ = true;
    emit started(tr("Aligning"), running_ = QFuture<void>(task));
    emit changed();
}

void Aligner::moveSelected(const QString& name, const glm::dmat4& movement) {
    document_.edit(name, [&](Project& project) {
        moveLayersFrom(project, copiesOfLayers(project, layersMovingWith(project, *document_.layer(), fixed())),
                       movement);
    });
}

void Aligner::askToSaveTransform() {
    askWhereToSave(window_, tr("Save Transform"), stemOf(document_.layer()->source->path()) + ".tfm",
                   {tr("ITK transform (*.tfm)")},
                   [this, movement = movementOf(*document_.layer())](const QString& path) {
                       try {
                           requireSpared(document_.project(), {path});
                           writeFixedFromMoving(movement, path);
                       } catch (const Error& error) {
                           emit failed(inWindowTerms(error));
                       }
                   });
}

void Aligner::askToApplyTransform() {
    askForPaths(window_, tr("Apply Transform"), QFileDialog::ExistingFile, {tr("ITK transforms (*.tfm *.txt)")},
                [this](const QStringList& paths) {
                    try {
                        moveSelected(tr("Apply Transform"),
                                     readFixedFromMoving(paths.front()) * glm::inverse(movementOf(*document_.layer())));
                    } catch (const Error& error) {
                        emit failed(inWindowTerms(error));
                    }
                });
}

Aligner& alignerOf(Document& document) {
    return *document.findChild<Aligner*>();
}

} // namespace voxray
