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
    void clear() { programs_.clear(); }
    BuildCount builds() const { return builds_; }

private:
    struct Entry {
        cl::Program program;
        std::map<std::string, cl::Kernel> kernels;
    };

    cl::Program build(const std::string& file, const std::string& preamble, const std::string& flags);
    std::optional<cl::Program> fromBinary(const BinaryCache::Binary& binary, const std::string& flags) const;

    cl::Context context_;
    DeviceInfo device_;
    std::filesystem::path sourceFolder_;
    BinaryCache binaries_;
    std::function<void()> beforeCompiling_;
    std::map<std::pair<std::string, std::string>, Entry> programs_;
    BuildCount builds_;
};

} // namespace voxray
