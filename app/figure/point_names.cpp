#include "app/figure/point_names.hpp"

#include "app/project/layers/geometry.hpp"

namespace voxray {

void paintPointNames(const Canvas& canvas, const Project& project, Pane pane) {
    struct PlacedName {
        double depth;
        QPointF anchor;
        const std::string* text;
    };
    if (pane != Pane::Volume && !isSlice(pane)) return;
    const Camera& camera = canvas.frame.camera;
    const glm::dmat3 axes(camera.worldFromView());
    std::vector<PlacedName> names;
    for (const Layer& layer : project.layers) {
        const Geometry* const points = layer.geometry();
        if (points == nullptr || !layer.isVisible || !layer.appearance.showsNames ||
            layer.shownIn == (isSlice(pane) ? ShownIn::Volume : ShownIn::Slices))
            continue;
        const glm::dmat4 worldFromOwn = worldFromGeometry(layer);
        const std::vector<ClipPlane> cuts =
            layer.isCut && !isSlice(pane) ? cuttingPlanesOf(project) : std::vector<ClipPlane>();
        for (std::size_t index = 0; index < points->names.size(); ++index) {
            const glm::dvec3 centre = worldFromOwn * glm::dvec4(points->positions[index], 1);
            const double radius = layer.placement.scale *
                                  (layer.appearance.radius + (points->radii.empty() ? 0 : points->radii[index])),
                         depth = glm::dot(camera.target - centre, axes[2]);
            const auto removes = [&](const ClipPlane& cut) { return cut.removes(centre); };
            if ((isSlice(pane) && std::abs(depth) > radius) || std::ranges::any_of(cuts, removes)) continue;
            if (const std::optional<QPointF> beside = canvas.frame.pointOf(centre + radius * axes[0]);
                beside && canvas.visible.contains(*beside))
                names.push_back({depth, *beside + QPointF(3 * canvas.unit, 0), &points->names[index]});
        }
    }
    const std::ptrdiff_t tried = std::min<std::ptrdiff_t>(std::ssize(names), 500);
    std::ranges::partial_sort(names, names.begin() + tried, {}, &PlacedName::depth);
    std::vector<QRectF> taken;
    for (const PlacedName& name : std::span(names).first(tried)) {
        const QString text = canvas.elided(QString::fromStdString(*name.text).simplified(), 160 * canvas.unit);
        const QRectF box(name.anchor - QPointF(0, 7 * canvas.unit), QSizeF(canvas.widthOf(text), 14 * canvas.unit));
        if (std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(box); })) continue;
        taken.push_back(box);
        canvas.text(name.anchor, Qt::AlignLeft | Qt::AlignVCenter, text);
    }
}

} // namespace voxray
