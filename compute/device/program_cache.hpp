#pragma once

#include "compute/device/binary_cache.hpp"
#include "compute/device/device.hpp"
#include "compute/device/opencl.hpp"

#include <map>

namespace voxray {

/// The programs and kernels of one context, each built once.
class ProgramCache {
public:
    ProgramCache(cl::Context context, DeviceInfo device, const DeviceOptions& options);

    cl::Kernel& kernel(const KernelName& name);
    /// The programs of those kernels that are neither in memory nor on disk, each once.
    std::vector<ProgramSource> lacking(std::span<const KernelName> names) const;
    /// From the disk, or else for it.
    cl::Program build(const ProgramSource& source);
    void clear() { programs_.clear(); }
    BuildCount builds() const { return builds_; }

private:
    struct Entry {
        cl::Program program;
        std::map<std::string, cl::Kernel> kernels;
    };

    /// The file, its defines and the compiler's flags.
    using Variant = std::array<std::string, 3>;

    Variant variantOf(const KernelName& name) const;
    ProgramSource sourceOf(const Variant& variant) const;
    std::string keyOf(const ProgramSource& source) const;
    std::optional<cl::Program> fromDisk(const ProgramSource& source);

    cl::Context context_;
    DeviceInfo device_;
    DeviceOptions options_;
    BinaryCache binaries_;
    std::map<Variant, Entry> programs_;
    BuildCount builds_;
};

} // namespace voxray
