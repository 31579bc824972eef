#pragma once

#include "compute/algebra/device_volume.hpp"

#include <optional>

namespace voxray {

/// Truth is 1 or 0, and any number but 0 and NaN counts as true.
enum class Operation {
    Negate,
    Absolute,
    Root,
    Exp,
    Log,
    Log2,
    Log10,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Floor,
    Ceil,
    Round,
    IsTrue,
    IsNan,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Atan2,
    Hypot,
    Minimum,
    Maximum,
    Less,
    LessOrEqual,
    Equal,
    Where,
    MultiplyAdd
};

/// A real formula over voxels, which has not been computed yet. Copies share their parts, and a part that is used twice
/// is computed once.
class Term {
public:
    enum class Kind { Number, Coordinate, Voxels, Result };

    struct Node {
        Kind kind = Kind::Number;
        double number = 0;
        int part = 0; ///< a coordinate's axis; of complex voxels, 1 is the imaginary part
        std::shared_ptr<const DeviceVolume> voxels;
        Operation operation = Operation::Negate;
        std::vector<Term> operands;
    };

    Term(double number = 0);
    /// Of numbers alone, it is worked out at once, in double precision.
    Term(Operation operation, std::vector<Term> operands);

    static Term coordinate(int axis);
    /// Without their rescale.
    static Term stored(std::shared_ptr<const DeviceVolume> voxels, int part = 0);
    /// For voxels that no other term reads: each call makes an input of the kernel.
    static Term stored(DeviceVolume voxels);
    static Term rescaled(const std::shared_ptr<const DeviceVolume>& voxels, int part = 0);

    const Node& node() const { return *node_; }
    std::optional<double> number() const;

private:
    explicit Term(Node node) : node_(std::make_shared<const Node>(std::move(node))) {}

    std::shared_ptr<const Node> node_;
};

Term operator-(const Term& a);
Term operator+(const Term& a, const Term& b);
Term operator-(const Term& a, const Term& b);
Term operator*(const Term& a, const Term& b);
Term operator/(const Term& a, const Term& b);
Term where(const Term& condition, const Term& ifTrue, const Term& otherwise);

/// Each distinct node of the terms once, after its operands.
std::vector<const Term::Node*> nodesOf(std::span<const Term> terms);

/// OpenCL C for the operation, in which $0, $1 and $2 stand for its operands.
std::string_view codeOf(Operation operation);

} // namespace voxray
