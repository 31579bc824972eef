#pragma once

#include "compute/calculator/value.hpp"

// Real or complex. The kernels know only real numbers, so complex arithmetic is spelled out here, in terms of theirs.
// The results have no grid yet.
namespace voxray {

Value negated(const Value& a);
Value conjugateOf(const Value& a);
Value plus(const Value& a, const Value& b);
Value minus(const Value& a, const Value& b);
Value times(const Value& a, const Value& b);
Value quotientOf(const Value& a, const Value& b);
Value powerOf(const Value& base, const Value& exponent);

Term imaginaryOf(const Value& a);
Term magnitudeOf(const Value& a);
Term phaseOf(const Value& a);

// Of a real value, these are real: the root of −1 is NaN.
Value rootOf(const Value& a);
Value exponentialOf(const Value& a);
Value logarithmOf(const Value& a);

/// 1 where either part is NaN.
Term gapsOf(const Value& a);

Value chosenBy(const Term& condition, const Value& ifTrue, const Value& otherwise);

} // namespace voxray
