#pragma once

#include "compute/algebra/fusion.hpp"

#include <complex>

namespace voxray {

/// A way to store voxels.
struct Storage {
    ElementType type = ElementType::UInt8;
    Rescale rescale;

    /// Without any rounding.
    bool holds(double value) const;

    bool operator==(const Storage&) const = default;
};

/// Where a value's voxels lie, and how many fields it has.
struct Grid {
    VolumeInfo info;
    std::string name; ///< of the input that it came from, for messages
};

/// What a part of an expression comes to: a number, or a volume that is computed only once something needs its voxels.
struct Value {
    Term real;
    std::optional<Term> imaginary;
    std::optional<Grid> grid;                   ///< none for a number, or for a formula of coordinates alone
    std::optional<Storage> storage;             ///< a smaller one than the working precision that is known to hold it
    std::shared_ptr<const DeviceVolume> voxels; ///< if it is just these

    static Value of(std::complex<double> number);
    static Value of(DeviceVolume volume, std::string name);

    std::optional<std::complex<double>> number() const;
    /// The real part, and the imaginary one if there is one.
    std::vector<Term> parts() const;
};

/// The grid of the values that have one, with their channels and timepoints. Throws `Error` if they differ.
std::optional<Grid> commonGrid(std::span<const Value> values);

/// What holds each of them, if they have one storage and the numbers among them fit it.
std::optional<Storage> commonStorage(std::span<const Value> values);

/// The voxels of a value that has a grid, in that storage or else in their own. Computes them unless they exist.
DeviceVolume voxelsOrStreamOf(Workspace& workspace, const Value& value, std::optional<Storage> storage = {});

/// The same for a function that needs them all at once. Throws `Error` if they are streamed.
DeviceVolume voxelsOf(Workspace& workspace, const Value& value, std::optional<Storage> storage = {});

/// Such as "256×256×113 voxels of 1×1×2 mm".
std::string describeGrid(const VolumeInfo& info);

/// The fewest digits that read back as the same number, and without an exponent for whole numbers that a double holds.
std::string textOfNumber(std::complex<double> number);

} // namespace voxray
