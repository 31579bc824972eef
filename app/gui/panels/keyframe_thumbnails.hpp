#pragma once

#include "app/gui/display/render_thread.hpp"

#include <QIcon>

class QListWidget;

namespace voxray {

inline constexpr QSize keyframeThumbnailSize(80, 56);

/// Gives each entry of a list its keyframe's picture. They are drawn one at a time, so that the views keep their turn.
class KeyframeThumbnails : public QObject {
    Q_OBJECT

public:
    KeyframeThumbnails(QListWidget& list, RenderThread& thread);

    /// The list has an entry for each of its keyframes.
    void show(const Project& project);

private:
    struct Thumbnail {
        Project state;
        std::optional<QIcon> icon;
    };

    void drawNext();
    void take(const Project& state, const QImage& picture);

    QListWidget& list_;
    RenderThread& thread_;
    std::vector<Thumbnail> thumbnails_;
    bool isDrawing_ = false;
};

} // namespace voxray
