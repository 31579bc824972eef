#pragma once

#include "compute/array/element_type.hpp"

#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace cl {
class Buffer;
}

namespace voxray {

class Device;

/// The length of each axis; the first varies fastest.
using Shape = std::vector<std::size_t>;

/// What a kernel does to an array. `Overwrite` promises not to read the old contents, which saves their upload.
enum class Access { Read, Update, Overwrite };

/// Copies between host and device so far. A device that works in the host's memory makes none.
struct TransferCount {
    std::size_t pushes = 0;
    std::size_t pulls = 0;
};

/// Gives that many bytes of zeros, aligned to a page.
using Allocator = std::function<std::shared_ptr<std::byte>(std::size_t bytes)>;

/// Write access to an array on the host. Until it ends, the device may not use the array.
template <class T> class HostEdit {
public:
    HostEdit(std::span<T> elements, std::shared_ptr<const void> lease)
        : elements_(elements), lease_(std::move(lease)) {}

    std::span<T> span() const { return elements_; }
    T& operator[](std::size_t index) const { return elements_[index]; }
    auto begin() const { return elements_.begin(); }
    auto end() const { return elements_.end(); }

private:
    std::span<T> elements_;
    std::shared_ptr<const void> lease_;
};

/// An n-dimensional array that is mirrored between the host and one device, and copied only when the side that is
/// behind gets used. The first device to use it keeps it. Any number of threads may read an array that is on no device,
/// and siblings of its device may read one that is finished there; all else belongs to one thread at a time.
class Array {
public:
    /// Owned storage reaches this far past its end, so that a kernel may take the last elements as a whole vector.
    static constexpr std::size_t slackBytes = 256;

    Array();
    /// Owns its storage, which starts as zeros.
    Array(ElementType type, Shape shape, const Allocator& allocate = {});
    Array(Array&& other) noexcept;
    Array& operator=(Array&& other) noexcept;
    ~Array();

    template <class T> static Array copyOf(std::span<T> elements, Shape shape) {
        Array array;
        array.assign(elements, std::move(shape));
        return array;
    }

    /// Works in the caller's storage, which must outlive the array. It is read-only if `T` is const.
    // NOLINTNEXTLINE(performance-unnecessary-value-param): clang-tidy 14 misses the move in a dependent call
    template <class T> static Array borrow(std::span<T> elements, Shape shape) {
        return borrowBytes(elementTypeOf<T>(), std::move(shape), std::as_bytes(elements), std::is_const_v<T>);
    }

    /// A read-only array, on no device yet, over a run of these elements. It keeps owned storage alive. It
    /// does not hear of later changes to them, so take a new view after one.
    Array view(std::size_t firstElement, Shape shape) const;

    /// Takes a copy of new data of any type and shape, in place of what either side held. The device stays.
    // NOLINTNEXTLINE(performance-unnecessary-value-param): clang-tidy 14 misses the move in a dependent call
    template <class T> void assign(std::span<T> elements, Shape shape) {
        assignBytes(elementTypeOf<T>(), std::move(shape), std::as_bytes(elements));
    }

    ElementType type() const;
    const Shape& shape() const;
    std::size_t size() const;
    bool hasSlack() const;
    TransferCount transfers() const;

    /// The elements, pulled first if the device changed them. Throws `Error` unless `T` is their type.
    template <class T> std::span<const T> read() const {
        requireType(elementTypeOf<T>());
        return {reinterpret_cast<const T*>(bytes().data()), size()};
    }
    std::span<const std::byte> bytes() const;

    template <class T> HostEdit<T> edit() {
        requireType(elementTypeOf<T>());
        const HostEdit<std::byte> raw = editBytes();
        return {{reinterpret_cast<T*>(raw.span().data()), size()}, editLease()};
    }
    HostEdit<std::byte> editBytes();

    /// Says that borrowed storage was changed from outside. Throws `Error` if the device has changed its side too.
    void markHostChanged();

    /// The buffer for a kernel's argument, pushed first if the host changed it.
    const cl::Buffer& onDevice(const Device& device, Access access);
    const cl::Buffer& onDevice(const Device& device) const;

    /// Bring one side up to date now instead of at its next use.
    void push(const Device& device) const;
    void pull() const;
    /// Pulls it, and frees the device's copy until it is next used there.
    void leaveDevice() const;

private:
    friend class Device;
    struct State;

    /// The halves of `onDevice`, so that a launch can leave the second until its kernel is queued.
    const cl::Buffer& prepare(const Device& device, Access access);
    void markDeviceChanged(Access access);

    static Array borrowBytes(ElementType type, Shape shape, std::span<const std::byte> storage, bool readOnly);
    void assignBytes(ElementType type, Shape shape, std::span<const std::byte> contents);
    void requireType(ElementType wanted) const;
    std::shared_ptr<const void> editLease() const;

    std::unique_ptr<State> state_;
};

} // namespace voxray
