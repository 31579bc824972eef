#pragma once

#include "compute/device/device.hpp"
#include "render/geometry/vertex_colours.hpp"
#include "render/raycaster/fingerprint.hpp"

namespace voxray {

/// A scene's shapes as the kernels read them: their hierarchies one after the other, and a list of where they lie.
class DeviceGeometry {
public:
    explicit DeviceGeometry(Device device) : device_(std::move(device)) {}

    /// Builds only what it lacks, so moving a layer or changing its radius costs nothing. A shape is kept while the
    /// scenes have it, hidden or not.
    void update(const RenderScene& scene);

    /// As SHAPE_ARGUMENTS.
    std::vector<KernelArgument> arguments() const;
    /// Equal only while all that the kernels read is.
    const Fingerprint& fingerprint() const { return fingerprint_; }
    int builds() const { return builds_; }

private:
    struct Stretch {
        std::size_t first = 0, count = 0;
    };
    /// Each layer has its own, since its vertices have their own colours.
    struct Part {
        std::shared_ptr<const Geometry> shape;
        Stretch nodes, primitives, vertices;
        std::optional<VertexColouring> colouring;
    };

    void arrange(std::span<const RenderLayer* const> layers);
    void recolour(Part& part, VertexColouring colouring);

    Device device_;
    std::vector<Part> parts_;
    Array list_, nodes_, primitives_, vertices_, normals_, colours_;
    Fingerprint fingerprint_;
    int builds_ = 0, recolourings_ = 0;
};

} // namespace voxray
