#pragma once

#include "app/scene/source.hpp"

#include <QObject>

#include <deque>

namespace voxray {

/// What the window shows, and its history. Widgets change it and watch it, and never each other.
class Document : public QObject {
    Q_OBJECT

public:
    Document();

    const Scene& scene() const { return scene_; }
    /// The one that the panels edit. Null until a volume is open.
    const Layer* layer() const { return scene_.layers.empty() ? nullptr : &scene_.layers[layerIndex()]; }
    int layerIndex() const { return std::min(selected_, static_cast<int>(scene_.layers.size()) - 1); }
    void selectLayer(int index);

    /// Of the volume or scene that was opened, or of the scene last saved. Empty for the sample.
    const QString& path() const { return path_; }
    /// Of the scene's file, or else of the first layer's volume.
    QString name() const;

    bool showsOnlyTheSample() const { return path_.isEmpty() && scene_.layers.size() <= 1; }

    /// Whether there is work that no file holds. Looking around is no work, and nor is playing with the sample.
    bool isModified() const;
    void markSaved(const QString& path);
    /// Its voxels took long to make, and count as such work until they or the scene are saved.
    void markUnsaved(const std::shared_ptr<const Source>& source);
    void markVolumeSaved(const std::shared_ptr<const Source>& source);

    /// Starts a new history.
    void open(Scene scene, const QString& path);
    /// As one step, before which the history is dropped: it would keep every earlier volume in memory.
    void replace(Scene scene, const QString& path);

    // These do nothing until a volume is open. Edits of one name merge until the next press of a button or key, so that
    // a drag is one step; those with no name make no step. An `Error` leaves the scene as it was, and is reported.
    void edit(const QString& name, const std::function<void(Scene&)>& change);
    void editLayer(const QString& name, const std::function<void(Layer&)>& change);

    // The names are empty where there is no such step.
    QString undoName() const { return past_.empty() ? QString() : past_.back().name; }
    QString redoName() const { return future_.empty() ? QString() : future_.back().name; }
    void undo() { travel(past_, future_); }
    void redo() { travel(future_, past_); }

    /// Calls `show` whenever what `part` picks from the document has changed, and there is a volume.
    template <class Part> void watch(QObject* context, Part part, const std::function<void()>& show) const {
        connect(this, &Document::changed, context, [=, this, last = std::optional<decltype(part())>()]() mutable {
            if (layer() == nullptr) return;
            if (auto now = part(); last != now) {
                last = std::move(now);
                show();
            }
        });
    }

signals:
    /// Comes before `changed`.
    void opened();
    void changed();
    void failed(const QString& message);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Step {
        QString name;
        Scene scene;
    };

    void travel(std::deque<Step>& from, std::deque<Step>& to);

    Scene scene_;
    Scene saved_;
    std::weak_ptr<const Source> unsaved_;
    std::deque<Step> past_;
    std::deque<Step> future_;
    QString openStep_;
    QString path_;
    int selected_ = 0;
};

} // namespace voxray
