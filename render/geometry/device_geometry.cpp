#include "render/geometry/device_geometry.hpp"

#include "compute/error.hpp"
#include "compute/geometry/bvh.hpp"
#include "kernels/render/geometry/parameters.h"
#include "render/raycaster/ray_geometry.hpp"

#include <cstring>

namespace voxray {
namespace {

std::uint32_t packedNormalOf(glm::vec3 normal) {
    const glm::uvec3 fields = normal * 511.0F + 512.5F;
    return fields.x | fields.y << 10 | fields.z << 20;
}

/// The array's words as elements of that type.
template <class T> std::span<T> elementsIn(const HostEdit<std::byte>& bytes) {
    return {reinterpret_cast<T*>(bytes.span().data()), bytes.span().size() / sizeof(T)};
}

} // namespace

void DeviceGeometry::arrange(std::span<const RenderLayer* const> layers) {
    struct Plan {
        Part part;
        const Part* old = nullptr;
        Bvh built;
    };
    std::vector<Plan> plans;
    std::size_t nodeCount = 0, primitiveCount = 0, vertexCount = 0;
    for (const RenderLayer* layer : layers) {
        const std::shared_ptr<const Geometry>& shape = layer->geometry->shape;
        Plan& plan = plans.emplace_back();
        if (const auto old = std::ranges::find(parts_, shape, &Part::shape); old != parts_.end()) plan.old = &*old;
        if (plan.old == nullptr) plan.built = bvhOf(*shape);
        plan.part = {shape,
                     {nodeCount, plan.old != nullptr ? plan.old->nodes.count : plan.built.nodes.size()},
                     {primitiveCount, shape->primitiveCount()},
                     {vertexCount, shape->positions.size()}};
        nodeCount += plan.part.nodes.count;
        primitiveCount += plan.part.primitives.count;
        vertexCount += plan.part.vertices.count;
    }
    if (std::max(primitiveCount, vertexCount) > 2 * maxGeometryPrimitives)
        throw Error("these layers have too many triangles, segments and points to be shown together; remove some");
    device_.requireAllocation(
        std::max(nodeCount * sizeof(kernel::BvhNode), std::max(primitiveCount, vertexCount) * sizeof(glm::vec4)));

    // `fill` writes a new part's elements.
    const auto rearranged = [&]<class T>(T, const Array& before, std::size_t count, Stretch Part::*stretch, auto fill) {
        Array array(ElementType::UInt32, {count * sizeof(T) / 4});
        const HostEdit<std::byte> bytes = array.editBytes();
        for (const Plan& plan : plans) {
            const std::span<T> own =
                elementsIn<T>(bytes).subspan((plan.part.*stretch).first, (plan.part.*stretch).count);
            if (plan.old == nullptr)
                fill(plan, own);
            else
                std::memcpy(own.data(), &before.bytes()[(plan.old->*stretch).first * sizeof(T)], own.size_bytes());
        }
        return array;
    };
    Array nodes = rearranged(kernel::BvhNode{}, nodes_, nodeCount, &Part::nodes,
                             [](const Plan& plan, auto own) { std::ranges::copy(plan.built.nodes, own.begin()); });
    Array primitives =
        rearranged(glm::ivec4(), primitives_, primitiveCount, &Part::primitives,
                   [](const Plan& plan, auto own) { std::ranges::copy(plan.built.primitives, own.begin()); });
    Array vertices = rearranged(glm::vec4(), vertices_, vertexCount, &Part::vertices, [](const Plan& plan, auto own) {
        const Geometry& shape = *plan.part.shape;
        for (std::size_t vertex = 0; vertex < own.size(); ++vertex)
            own[vertex] = {shape.positions[vertex], shape.radii.empty() ? 0 : shape.radii[vertex]};
    });
    Array normals = rearranged(std::uint32_t{}, normals_, vertexCount, &Part::vertices, [](const Plan& plan, auto own) {
        if (!plan.part.shape->triangles.empty())
            std::ranges::transform(vertexNormalsOf(*plan.part.shape), own.begin(), packedNormalOf);
    });
    colours_ = Array(ElementType::UInt32, {vertexCount});
    nodes_ = std::move(nodes), primitives_ = std::move(primitives), vertices_ = std::move(vertices),
    normals_ = std::move(normals);
    parts_.clear();
    for (const Plan& plan : plans) parts_.push_back(plan.part);
    ++builds_;
}

void DeviceGeometry::recolour(Part& part, VertexColouring colouring) {
    if (part.colouring == colouring) return;
    const std::vector<glm::u8vec3> colours = vertexColoursOf(colouring);
    const HostEdit<std::byte> bytes = colours_.editBytes();
    std::ranges::transform(colours, elementsIn<glm::u8vec4>(bytes).subspan(part.vertices.first).begin(),
                           [](glm::u8vec3 colour) { return glm::u8vec4(colour, 0); });
    part.colouring = std::move(colouring);
    ++recolourings_;
}

void DeviceGeometry::update(const RenderScene& scene) {
    std::vector<const RenderLayer*> layers;
    for (const RenderLayer& layer : scene.layers)
        if (layer.geometry &&
            (layer.showsGeometry() || std::ranges::count(parts_, layer.geometry->shape, &Part::shape) > 0))
            layers.push_back(&layer);
    if (layers.empty()) {
        parts_.clear();
        for (Array* array : {&nodes_, &primitives_, &vertices_, &normals_, &colours_})
            if (array->size() > 0) *array = {};
        return;
    }
    if (!std::ranges::equal(parts_, layers, {}, &Part::shape,
                            [](const RenderLayer* layer) { return layer->geometry->shape; }))
        arrange(layers);

    const RayGeometry rays(scene);
    const kernel::Parameters world = rays.parametersOfWorld();
    kernel::InstanceList list{.cutCount = scene.isSlice ? 0 : world.cutCount};
    std::ranges::copy(world.cuts, list.cuts);
    for (std::size_t index = 0; index < layers.size() && list.count < kernel::mostInstances; ++index) {
        const RenderLayer& layer = *layers[index];
        if (!layer.showsGeometry()) continue;
        Part& part = parts_[index];
        const VertexColouring colouring = vertexColouringOf(scene, layer);
        if (!colouring.isPlain()) recolour(part, colouring);
        list.instances[list.count++] = {
            .shapeFromWorld = affineOf(glm::inverse(layer.geometry->worldFromShape) * rays.worldFromSteps()),
            .firstNode = static_cast<int>(part.nodes.first),
            .firstPrimitive = static_cast<int>(part.primitives.first),
            .firstVertex = static_cast<int>(part.vertices.first),
            .radius =
                part.shape->triangles.size() < part.primitives.count ? static_cast<float>(layer.geometry->radius) : 0,
            .colour = tripleOf(layer.geometry->colour),
            .opacity = static_cast<float>(layer.opacity),
            .hasColours = colouring.isPlain() ? 0 : 1,
            .isCut = layer.isCut ? 1 : 0};
    }
    fingerprint_.update(Fingerprint().add(list, builds_, recolourings_), [&] {
        list_.assign(std::span(reinterpret_cast<const std::uint8_t*>(&list), sizeof list), {sizeof list});
    });
}

std::vector<KernelArgument> DeviceGeometry::arguments() const {
    return {list_, nodes_, primitives_, vertices_, normals_, colours_};
}

} // namespace voxray
