#pragma once

#include "compute/array/array.hpp"
#include "compute/array/memory_limit.hpp"
#include "compute/device/device_info.hpp"
#include "compute/device/work_size.hpp"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <variant>

namespace cl {
class CommandQueue;
class Context;
class Memory;
} // namespace cl

namespace voxray {

/// All that a compiler is given.
struct ProgramSource {
    std::string file; ///< for messages
    std::string text; ///< with its defines and the files that it includes
    std::string flags;
};

struct DeviceOptions {
    std::filesystem::path cacheFolder;              ///< for compiled programs; none are kept if it is empty
    std::filesystem::path kernelFolder;             ///< to read sources from; the embedded ones are used if it is empty
    std::vector<std::intptr_t> contextProperties;   ///< pairs of name and value, as for sharing with OpenGL
    std::size_t memoryLimit = defaultMemoryLimit(); ///< for voxels
    std::function<void()> beforeCompiling;          ///< to explain a wait; runs on the thread that will wait
    /// May put a program that the cache folder lacks there. If it does not, the device compiles that itself.
    std::function<void(const DeviceInfo&, const ProgramSource&)> compileElsewhere;
};

struct KernelName {
    std::string file;
    std::string function;
    std::vector<std::string> defines; ///< "NAME" or "NAME=value"
    bool roundsExactly = false;       ///< as IEEE 754 says, so that 49 / 7 is 7; pictures do not need that
    int mostRegisters = 0; ///< of a work-item, where that can be set; fewer let more of them hide each other's waits
};

/// One argument of a launch: an array with what the kernel does to it, an image, or a plain value.
class KernelArgument {
public:
    struct Changed {
        Array* array;
        Access access;
    };

    struct Bytes {
        std::span<const std::byte> bytes;
    };

    /// An array as it stands is read-only to the kernel; see `updates` and `overwrites`.
    KernelArgument(const Array& array) : what_(&array) {}
    KernelArgument(Changed changed) : what_(changed) {}
    KernelArgument(Bytes value) : what_(value.bytes) {}
    KernelArgument(const cl::Memory& image) : what_(&image) {}
    // `cl::Memory` may be incomplete here, so it is ruled out before its traits are asked.
    template <class T>
    requires(!std::is_same_v<T, cl::Memory> && std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>)
        KernelArgument(const T& value)
        : what_(std::as_bytes(std::span<const T>(&value, 1))) {}

private:
    friend class Device;
    std::variant<const Array*, Changed, const cl::Memory*, std::span<const std::byte>> what_;
};

inline KernelArgument updates(Array& array) {
    return KernelArgument::Changed{&array, Access::Update};
}

inline KernelArgument overwrites(Array& array) {
    return KernelArgument::Changed{&array, Access::Overwrite};
}

struct BuildCount {
    int fromSource = 0;
    int fromDisk = 0;
};

/// Bytes copied between the host and a device. One that works in the host's memory has none.
struct Traffic {
    std::size_t up = 0;
    std::size_t down = 0;
};

/// An opened device: a context, its one in-order queue and its programs. Copies are handles to the same, and belong to
/// one thread at a time.
class Device {
public:
    explicit Device(const DeviceInfo& info, const DeviceOptions& options = {});

    /// The same context with a queue and programs of its own, for another thread. It can read what this one has
    /// finished.
    Device sibling() const;
    bool isKinOf(const Device& other) const;

    const DeviceInfo& info() const;
    /// For voxels: what the options allow, and the device has to spare.
    std::size_t memoryLimit() const;
    const cl::Context& context() const;
    const cl::CommandQueue& queue() const;

    /// Queues a kernel, which is compiled at its first use. Throws `Error` with the compiler's log if that fails.
    void launch(const KernelName& name, const WorkSize& work, std::span<const KernelArgument> arguments) const;
    void launch(const KernelName& name, const WorkSize& work, std::initializer_list<KernelArgument> arguments) const {
        launch(name, work, std::span(arguments.begin(), arguments.size()));
    }
    /// Calls `work(first, end)` on stretches of `count` things, each too short to wake a display driver's watchdog.
    void inStretches(std::size_t count, double costOfEach, std::size_t most,
                     const std::function<void(std::size_t first, std::size_t end)>& work) const;
    void finish() const;

    /// Host memory that the device can reach directly. It must not be on its way when it is let go.
    std::shared_ptr<std::byte> pinnedMemory(std::size_t bytes) const;

    /// The most items that a work-group of that kernel can have along its first axis.
    std::size_t longestGroup(const KernelName& name) const;

    /// Throws `Error` if the device cannot hold that much in one piece.
    void requireAllocation(std::size_t bytes) const;

    /// A dry run: calls `work` with this device's launches left out, and returns the programs that they would have had
    /// to compile. The arrays that they would have written hold nothing of use.
    std::vector<ProgramSource> programsLackedBy(const std::function<void()>& work) const;
    /// Into the cache folder, for a later launch in any process. Throws as `launch` does.
    void compile(const ProgramSource& program) const;

    /// Makes the next launches read their sources anew.
    void forgetPrograms() const;
    BuildCount builds() const;

    /// Of this device and its kin.
    Traffic traffic() const;
    void count(Traffic copied) const;

    bool operator==(const Device&) const = default;

private:
    struct Family;
    struct State;

    explicit Device(std::shared_ptr<State> state) : state_(std::move(state)) {}

    std::shared_ptr<State> state_;
};

/// Opens a device when one is first needed, and gives the same one from then on.
using DeviceSupply = std::function<Device()>;

} // namespace voxray
