#pragma once

#include "render/raycaster/device_classification.hpp"
#include "render/raycaster/fingerprint.hpp"

namespace voxray {

/// A copy of two to four fields as the components of one image, so that a GPU samples them all in one fetch.
class ChannelPack {
public:
    /// Whether it is worth it, and exact. Floats would take as long to filter together as apart.
    static bool canTake(const DeviceField& field);

    /// They have one size and type. The image of an earlier pack is reused if it suits them.
    void fill(const Device& device, std::span<const DeviceField* const> fields);
    bool holds(std::span<const DeviceField* const> fields) const;
    /// Whether one of its fields is gone.
    bool isStale() const;

    KernelArgument samples() const;

    /// The least of the distance maps of those classifications, one for each field.
    const Array& distanceMap(const Device& device, std::span<const DeviceField* const> fields,
                             std::span<DeviceClassification* const> classifications);

private:
    std::vector<std::weak_ptr<const Field>> fields_;
    std::shared_ptr<const cl::Image3D> image_;
    Array slab_, distanceMap_;
    Fingerprint imageOf_, distanceMapOf_;
};

} // namespace voxray
