#pragma once

#include "compute/calculator/value.hpp"

namespace voxray {

struct Function;

/// One use of a function. What is wrong with it is thrown as `Error`.
struct Call {
    const Function& function;
    std::span<const Value> arguments;
    /// Opens the device when it is first needed, so that plain arithmetic needs none.
    std::function<Workspace&()> workspace;
    /// For a formula of coordinates alone.
    std::function<Grid()> defaultGrid;

    const Value& operator[](std::size_t index) const { return arguments[index]; }

    /// The argument, with a grid. It may not be a number.
    Value volume(std::size_t index) const;
    /// The same, and not complex.
    Value realVolume(std::size_t index) const;
    /// The argument as a finite number that is not negative.
    double amount(std::size_t index) const;
    void requireReal() const;
};

struct Function {
    std::string_view name;      ///< or an operator's symbol
    std::string_view arguments; ///< as help shows them
    std::size_t fewest = 1;
    std::size_t most = 1;
    std::function<Value(const Call&)> apply;

    std::string usage() const { return std::string(name) + '(' + std::string(arguments) + ')'; }
};

inline constexpr std::size_t anyNumber = 4096;

/// Operators too.
const std::vector<Function>& functions();
const Function* functionNamed(std::string_view name);

// The parts of that list.
std::vector<Function> pointwiseFunctions();
std::vector<Function> reductions();
std::vector<Function> volumeFunctions();
std::vector<Function> arrangingFunctions();
std::vector<Function> segmentingFunctions();

/// `min` and `max` of several values, which the reductions of those names hand on.
Value extremeOf(const Call& call, Operation operation);

} // namespace voxray
