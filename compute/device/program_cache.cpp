#include "compute/device/program_cache.hpp"

#include "compute/device/kernel_sources.hpp"
#include "compute/error.hpp"

namespace voxray {
namespace {

std::string flagsFor(const KernelName& name, const DeviceInfo& device) {
    // Without -w, some drivers print their count of warnings to the user's terminal.
    const std::string always = "-cl-std=CL1.2 -w";
    if (!name.roundsExactly) return always + " -cl-mad-enable";
    return device.canDivideExactly ? always + " -cl-fp32-correctly-rounded-divide-sqrt" : always;
}

/// Defines go into the source, since drivers split a -D flag at any space in its value.
std::string preambleFor(const std::vector<std::string>& defines) {
    std::string preamble;
    for (const std::string& define : defines) {
        const std::size_t equals = define.find('=');
        const std::string value = equals == std::string::npos ? "1" : define.substr(equals + 1);
        preamble += "#define " + define.substr(0, equals) + ' ' + value + '\n';
    }
    return preamble;
}

} // namespace

ProgramCache::ProgramCache(cl::Context context, DeviceInfo device, const DeviceOptions& options)
    : context_(std::move(context)), device_(std::move(device)), sourceFolder_(options.kernelFolder),
      binaries_(options.cacheFolder), beforeCompiling_(options.beforeCompiling) {}

cl::Kernel& ProgramCache::kernel(const KernelName& name) {
    const std::string preamble = preambleFor(name.defines), flags = flagsFor(name, device_);
    const std::pair key(name.file, preamble + flags);
    auto found = programs_.find(key);
    if (found == programs_.end()) found = programs_.emplace(key, Entry{build(name.file, preamble, flags), {}}).first;
    Entry& entry = found->second;
    try {
        return entry.kernels.try_emplace(name.function, entry.program, name.function.c_str()).first->second;
    } catch (const cl::Error& failure) {
        if (failure.err() != CL_INVALID_KERNEL_NAME) throw;
        throw Error("the kernel file " + name.file + " has no kernel named " + name.function);
    }
}

std::optional<cl::Program> ProgramCache::fromBinary(const BinaryCache::Binary& binary, const std::string& flags) const {
    try {
        cl::Program program(context_, {cl::Device(device_.id, true)}, cl::Program::Binaries{binary});
        program.build(flags.c_str());
        return program;
    } catch (const cl::Error&) {
        return std::nullopt; // the driver changed without changing its version
    }
}

cl::Program ProgramCache::build(const std::string& file, const std::string& preamble, const std::string& flags) {
    const std::string source = preamble + loadKernelSource(file, sourceFolder_);
    const std::string key =
        device_.platform + '\n' + device_.name + '\n' + device_.driver + '\n' + flags + '\n' + source;
    if (const auto binary = binaries_.load(key)) {
        if (auto program = fromBinary(*binary, flags)) {
            ++builds_.fromDisk;
            return std::move(*program);
        }
    }

    if (beforeCompiling_) beforeCompiling_();
    cl::Program program(context_, source);
    try {
        program.build(flags.c_str());
    } catch (const cl::Error&) {
        throw Error("the kernel " + file + " does not compile for " + device_.name + ". Its compiler says:\n" +
                        program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(cl::Device(device_.id, true)) +
                        "\nThat is a fault of the kernel or the driver",
                    Remedy::OtherDevice);
    }
    ++builds_.fromSource;
    if (binaries_.isEnabled()) binaries_.store(key, program.getInfo<CL_PROGRAM_BINARIES>().at(0));
    return program;
}

} // namespace voxray
