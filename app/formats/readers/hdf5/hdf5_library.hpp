#pragma once

#include "compute/array/element_type.hpp"
#include "compute/error.hpp"

#include <QByteArray>

#include <hdf5.h>

#include <optional>
#include <utility>

// Only for use within an `Hdf5Worker`'s process.
namespace voxray {

/// The library's last failure.
Error hdf5Failure();

/// Passes on a result of the library, or throws if it is a failure.
template <class Result> Result checked(Result result) {
    if (result < 0) throw hdf5Failure();
    return result;
}

/// Owns an identifier of any kind.
class Hdf5Handle {
public:
    explicit Hdf5Handle(hid_t id) : id_(checked(id)) {}
    Hdf5Handle(Hdf5Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
    ~Hdf5Handle() {
        if (id_ != H5I_INVALID_HID) H5Idec_ref(id_);
    }

    operator hid_t() const { return id_; }

private:
    hid_t id_;
};

Hdf5Handle openHdf5File(const QByteArray& encodedPath);

/// The type that holds a stored one, if any does. Booleans and other enumerations are their integers.
std::optional<ElementType> elementTypeOf(hid_t storedType);

/// What the library is to convert `storedType` to, for elements of `type`.
Hdf5Handle memoryTypeOf(ElementType type, hid_t storedType);

} // namespace voxray
