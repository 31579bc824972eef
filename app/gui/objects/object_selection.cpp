#include "app/gui/objects/object_selection.hpp"

#include "app/project/slice_planes.hpp"
#include "compute/volume/boxes.hpp"

namespace voxray {
namespace {

using WorldLine = std::pair<glm::dvec3, glm::dvec3>;

std::vector<WorldLine> edgesOfBounds(const MarkedObject& object) {
    const auto cornerOf = [&](int corner) {
        return glm::mix(object.low, object.high, glm::dvec3(cellIn(glm::ivec3(2), corner)));
    };
    std::vector<WorldLine> edges;
    for (int corner = 0; corner < 8; ++corner)
        for (const int axis : {1, 2, 4})
            if ((corner & axis) == 0) edges.emplace_back(cornerOf(corner), cornerOf(corner | axis));
    return edges;
}

} // namespace

void ObjectSelection::mark(std::optional<MarkedObject> object) {
    if (!object && !marked_) return;
    marked_ = std::move(object);
    emit markChanged();
}

void ObjectSelection::paint(const Canvas& canvas, const Project& project, Pane pane) const {
    if (!marked_ || pane == Pane::Unrolled) return;
    std::vector<WorldLine> lines;
    if (pane == Pane::Volume)
        lines = edgesOfBounds(*marked_);
    else
        for (const FaceCrossing& crossing : crossingsOfBox(project, pane, glm::dmat4(1), marked_->low, marked_->high))
            lines.emplace_back(crossing.from, crossing.to);

    const QColor colour(Qt::white);
    QPolygonF ends;
    for (const auto& [from, to] : lines) {
        canvas.line(from, to, colour);
        for (const glm::dvec3 end : {from, to})
            if (const std::optional<QPointF> shown = canvas.frame.pointOf(end)) ends.append(*shown);
    }
    if (ends.isEmpty()) return;
    const QRectF around = ends.boundingRect();
    canvas.tag({around.center().x(), around.top() - 4 * canvas.unit},
               canvas.elided(marked_->caption, 220 * canvas.unit), colour);
}

ObjectSelection& objectSelectionOf(Document& document) {
    auto* const known = document.findChild<ObjectSelection*>();
    return known != nullptr ? *known : *new ObjectSelection(&document);
}

} // namespace voxray
