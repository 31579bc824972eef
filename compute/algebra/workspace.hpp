#pragma once

#include "compute/algebra/device_volume.hpp"
#include "compute/device/device.hpp"
#include "compute/progress.hpp"

#include <optional>

namespace voxray {

enum class Precision { Single, Double };

/// The precision that loses nothing of that type.
constexpr Precision precisionFor(ElementType type) {
    return isWide(type) ? Precision::Double : Precision::Single;
}

/// A kernel's `Numbers`: an affine map, and then others.
class Numbers {
public:
    Numbers(Precision precision, const glm::dmat4& map, std::span<const double> others = {});

    operator KernelArgument() const { return KernelArgument::Bytes{bytes_}; }

private:
    std::vector<std::byte> bytes_;
};

/// What the steps of one computation share: a device, a precision, and arrays that are used again. Like its device, it
/// belongs to one thread at a time.
class Workspace {
public:
    /// A device without doubles works in single precision, whatever is asked.
    Workspace(Device device, Precision precision, Progress progress = {});

    const Device& device() const { return device_; }
    Precision precision() const { return precision_; }
    ElementType realType() const;
    ElementType complexType() const;

    /// All fields of a volume, or one. Those that are on this device already stay there. Like `array`, throws `Error`
    /// past the device's memory limit.
    DeviceVolume take(const Volume& volume, std::optional<FieldIndex> only = {});
    /// A volume that is read box by box, by formulas alone.
    DeviceVolume stream(const Volume& volume) const;
    /// A volume that any thread can read, whose voxels stay on the device.
    Volume give(DeviceVolume volume);

    /// Of unknown contents. Fresh memory takes longer to get than a pass over it, so arrays that were let go come back.
    std::shared_ptr<Array> array(ElementType type, glm::ivec3 size);
    /// The numbers in the working precision.
    Array table(std::span<const double> numbers) const;
    /// The elements of an array in the working precision.
    std::vector<double> numbersIn(const Array& array) const;

    /// Makes each field of a new volume by calling `fill`.
    DeviceVolume volumeOf(const VolumeInfo& info, const std::function<void(FieldIndex, Array& output)>& fill);

    /// A kernel in kernels/compute, whose work-items take one voxel or, with `lanes`, that many.
    KernelName kernel(const std::string& file, const std::string& function, std::vector<std::string> defines = {},
                      int lanes = 1) const;
    /// The same for one that includes stored.h.
    KernelName kernelReading(ElementType stored, const std::string& file, const std::string& function) const;
    /// Of a group that shares local memory: on a CPU one, and else as many as the kernel can have.
    std::size_t groupItems(const KernelName& name) const;
    /// How many neighbours in a row a work-item takes best.
    int rowLanes() const { return device_.info().sharesHostMemory() ? 16 : 1; }

    /// Launches a kernel over all rows of a grid, with its `Rows` before the arguments. `lanes` is how much of a row a
    /// work-item takes, and `cost` roughly how many operations a voxel needs.
    void launchRows(const KernelName& name, glm::ivec3 size, int lanes, double cost,
                    std::span<const KernelArgument> arguments) const;
    void launchRows(const KernelName& name, glm::ivec3 size, int lanes, double cost,
                    std::initializer_list<KernelArgument> arguments) const {
        launchRows(name, size, lanes, cost, std::span(arguments.begin(), arguments.size()));
    }
    /// As the device's, and reports progress before each stretch.
    void inStretches(std::size_t count, double costOfEach, std::size_t most,
                     const std::function<void(std::size_t first, std::size_t end)>& launch) const;

    /// The work that follows is reported as this far along.
    void reach(double fraction) { done_ = fraction; }
    /// Which lets the work be cancelled.
    void report() const { voxray::report(progress_, done_); }

    void warn(const Notice& warning);
    const Notices& warnings() const { return warnings_; }

private:
    void requireRoomFor(double bytes);

    Device device_;
    Precision precision_;
    Progress progress_;
    double done_ = 0;
    std::vector<std::shared_ptr<Array>> arrays_;
    std::vector<std::weak_ptr<const Array>> taken_;
    Notices warnings_;
};

/// OpenCL C's name for the type, or for a complex one's parts.
std::string kernelTypeOf(ElementType type);

} // namespace voxray
