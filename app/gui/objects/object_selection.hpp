#pragma once

#include "app/figure/canvas.hpp"
#include "app/gui/document.hpp"

namespace voxray {

struct MarkedObject {
    QString caption;
    glm::dvec3 low{0};
    glm::dvec3 high{0};
};

/// What the object table and the views share. It is no part of the project.
class ObjectSelection : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    /// The layer whose objects a table lists, and a click should therefore find.
    std::optional<LayerId> listedLayer() const { return listed_; }
    void list(std::optional<LayerId> layer) { listed_ = layer; }

    const std::optional<MarkedObject>& marked() const { return marked_; }
    void mark(std::optional<MarkedObject> object);

    /// Its bounds in 3D, and where a slice crosses them.
    void paint(const Canvas& canvas, const Project& project, Pane pane) const;

signals:
    void markChanged();
    /// The user clicked there. What the 3D view shows may lie beside its voxels.
    void pointedAt(glm::dvec3 point, bool isIn3d);

private:
    std::optional<LayerId> listed_;
    std::optional<MarkedObject> marked_;
};

/// The document's own, made when it is first asked for.
ObjectSelection& objectSelectionOf(Document& document);

} // namespace voxray
