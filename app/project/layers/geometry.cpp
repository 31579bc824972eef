#include "app/project/layers/geometry.hpp"

#include "app/project/appearance.hpp"
#include "app/project/sources/source.hpp"
#include "compute/geometry/molecule.hpp"
#include "render/scene/colour_map.hpp"

#include <QLocale>

#include <mutex>

namespace voxray {
namespace {

/// A model's shape in each style, made when it is first drawn.
class StyledShapes {
public:
    std::shared_ptr<const Geometry> of(const Geometry& model, ModelStyle style) {
        const std::scoped_lock lock(mutex_);
        std::shared_ptr<const Geometry>& shape = shapes_.at(static_cast<std::size_t>(style));
        const std::array makers{sticksOf, spheresOf, backboneOf};
        if (!shape) shape = std::make_shared<const Geometry>(makers.at(static_cast<std::size_t>(style))(model));
        return shape;
    }

private:
    std::mutex mutex_;
    std::array<std::shared_ptr<const Geometry>, 3> shapes_;
};

/// Without the rarest.
ValueRange usualRangeOfVertices(std::vector<float> values) {
    std::erase_if(values, [](float value) { return !std::isfinite(value); });
    if (values.empty()) return {0, 1};
    for (const std::ptrdiff_t rare : {std::ssize(values) / 100, std::ptrdiff_t{0}}) {
        std::ranges::nth_element(values, values.begin() + rare);
        const double low = values[rare];
        std::ranges::nth_element(values, values.end() - 1 - rare);
        if (const double high = *(values.end() - 1 - rare); high > low) return {low, high};
    }
    return {values.front() - 1.0, values.front() + 1.0};
}

class Shapes : public Payload {
public:
    Shapes(std::shared_ptr<const Field> footprint, std::shared_ptr<const Geometry> geometry)
        : Payload(std::move(footprint)), geometry_(std::move(geometry)),
          range_(usualRangeOfVertices(geometry_->values)) {}

    const LayerKind& kind() const override { return geometryKind; }
    const Geometry* geometry() const override { return geometry_.get(); }

    std::shared_ptr<const Payload> withFields(const FieldChange& /*change*/) const override {
        return std::make_shared<const Shapes>(*this);
    }

    void classify(const Layer& layer, const Depiction& how, RenderLayer& drawn) const override {
        const Appearance& appearance = layer.appearance;
        const bool isModel = geometry_->kind == Geometry::Kind::Model, isMapped = mapsValuesOfVertices(layer);
        drawn.geometry = {.shape = isModel ? styled_->of(*geometry_, appearance.modelStyle) : geometry_,
                          .worldFromShape = worldFromGeometry(layer),
                          .isShown = std::exchange(drawn.isVisible, false),
                          .radius = isModel && appearance.modelStyle == ModelStyle::Spheres ? 0 : appearance.radius,
                          .colouring = appearance.colouring,
                          .colour = isMapped ? glm::dvec3(0.75) : appearance.tint};
        drawn.opacity = how.isSlice ? 1 : std::min(appearance.opacity, 1.0);
        if (!isMapped) return;
        applyColourScale(layer, windowOf(layer), drawn);
        drawn.tint = glm::dvec3(1);
    }

    ValueRange defaultWindow() const override { return range_; }
    ValueRange defaultGreyRange(const Layer& /*layer*/, Mode /*mode*/) const override { return range_; }
    bool mayShow(const Layer& /*layer*/, Mode /*mode*/, const ValueRange& values) const override {
        return values.high > 0;
    }

    std::vector<ValueRange> foreground(const Layer& /*layer*/, Mode /*mode*/) const override { return {}; }
    std::optional<double> unseenValue(const Layer& /*layer*/, const Field& /*of*/, Mode /*mode*/) const override {
        return 0;
    }

    Volume edited(const Layer& layer, bool /*dropsHiddenLabels*/, const DeviceSupply& /*device*/,
                  const Progress& /*progress*/) const override {
        throw lackOfVoxelsIn(layer);
    }

    SurfaceInput surface(const Layer& layer, int /*timepoint*/, const DeviceSupply& /*device*/,
                         const Progress& /*progress*/) const override {
        throw lackOfVoxelsIn(layer);
    }

    std::string defaultName(const Layer& layer, bool /*isAmongOthers*/) const override {
        return layer.source->name().toStdString();
    }

    /// The name of the point or the atom there.
    QString textAt(const Layer& layer, glm::dvec3 voxel, int /*timepoint*/) const override {
        const Geometry& all = *geometry_;
        if (all.names.empty() && all.atoms.empty()) return {};
        const glm::vec3 point = field()->volume.info.worldFromVoxel * glm::dvec4(voxel, 1);
        const auto nearest = static_cast<std::size_t>(
            std::ranges::min_element(all.positions, {},
                                     [&](glm::vec3 place) { return glm::dot(place - point, place - point); }) -
            all.positions.begin());
        const double reach =
            all.atoms.empty() ? layer.appearance.radius + (all.radii.empty() ? 0 : all.radii[nearest]) : 1.5;
        if (glm::distance(all.positions[nearest], point) > 1.2 * reach) return {};
        return QString::fromStdString(all.atoms.empty() ? all.names[nearest] : nameOfAtom(all.atoms[nearest]));
    }

    QString textOfRange(const Layer& /*layer*/) const override { return textOfCounts(*geometry_); }
    glm::dvec3 swatch(const Layer& layer) const override { return layer.appearance.tint; }

private:
    std::shared_ptr<const Geometry> geometry_;
    ValueRange range_;
    std::shared_ptr<StyledShapes> styled_ = std::make_shared<StyledShapes>();
};

/// The more there are, the finer.
double usualRadiusOf(const Geometry& geometry, const VolumeInfo& footprint) {
    const double size = footprint.boundingRadius(), angstroms = 0.22;
    if (geometry.kind == Geometry::Kind::Model) return angstroms;
    if (!geometry.radii.empty() && std::ranges::max(geometry.radii) > 0) return size / 1500; // so that none vanishes
    const auto count = static_cast<double>(geometry.primitiveCount());
    const double radius = size * (geometry.balls.empty() ? std::clamp(0.03 / std::pow(count, 0.2), 0.0015, 0.008)
                                                         : std::clamp(0.11 / std::cbrt(count), 0.002, 0.03));
    return QString::number(radius, 'g', 2).toDouble();
}

GeometryColouring usualColouringOf(const Geometry& geometry) {
    using enum GeometryColouring;
    for (const GeometryColouring colouring : {Element, Own, Values})
        if (canBeColoured(geometry, colouring)) return colouring;
    return geometry.kind == Geometry::Kind::Lines ? Direction : Plain;
}

} // namespace

const LayerKind geometryKind{.name = "geometry",
                             .title = "Geometry",
                             .layerOf = [](const Volume&, int, const Progress&) -> Layer {
                                 throw Error("it holds voxels, and no mesh, points, lines or model");
                             },
                             .showsOneChannel = false};

Layer geometryLayerOf(std::shared_ptr<const Geometry> geometry, const Volume& footprint) {
    constexpr std::array<std::uint32_t, 4> ofKinds{0xe6c8a0, 0xffc832, 0x50b4ff, 0xc8c8c8};
    const std::size_t mostNamed = 40, mostAsSticks = 20'000;
    Appearance appearance{.tint = colourOfHex(ofKinds.at(static_cast<std::size_t>(geometry->kind))),
                          .colouring = usualColouringOf(*geometry),
                          .radius = usualRadiusOf(*geometry, footprint.info),
                          .showsNames = !geometry->names.empty() && geometry->names.size() <= mostNamed};
    if (!geometry->values.empty()) appearance.colourMap = indexOfColourMap("viridis");
    if (appearance.colouring == GeometryColouring::Values) appearance.tint = glm::dvec3(1);
    if (geometry->atoms.size() > mostAsSticks) {
        appearance.modelStyle = ModelStyle::Backbone;
        appearance.colouring = GeometryColouring::Chain;
        appearance.radius = 0.6;
    }
    return {.payload = std::make_shared<const Shapes>(fieldOf(footprint), std::move(geometry)),
            .appearance = appearance};
}

glm::dmat4 worldFromGeometry(const Layer& layer) {
    return movementOf(layer) * glm::dmat4(glm::dmat3(layer.placement.scale));
}

bool canBeColoured(const Geometry& geometry, GeometryColouring colouring) {
    switch (colouring) {
    case GeometryColouring::Plain: return true;
    case GeometryColouring::Own: return !geometry.colours.empty();
    case GeometryColouring::Values: return !geometry.values.empty();
    case GeometryColouring::Direction: return !geometry.segments.empty();
    case GeometryColouring::Element:
    case GeometryColouring::Chain: break;
    }
    return !geometry.atoms.empty();
}

bool mapsValuesOfVertices(const Layer& layer) {
    return layer.holdsGeometry() && layer.appearance.colouring == GeometryColouring::Values;
}

QString textOfCounts(const Geometry& geometry) {
    QStringList parts;
    const auto add = [&](std::size_t count, const char* noun) {
        if (count > 0)
            parts.append(QLocale(QLocale::English).toString(qulonglong{count}) + ' ' + noun + (count > 1 ? "s" : ""));
    };
    add(geometry.atoms.size(), "atom");
    add(geometry.triangles.size(), "triangle");
    add(geometry.segments.size(), geometry.atoms.empty() ? "segment" : "bond");
    add(geometry.atoms.empty() ? geometry.balls.size() : 0, "point");
    return parts.join(", ");
}

} // namespace voxray
