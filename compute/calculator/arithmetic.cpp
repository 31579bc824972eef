#include "compute/calculator/arithmetic.hpp"

namespace voxray {
namespace {

Value complexOf(const Value& a) {
    return {a.real, imaginaryOf(a)};
}

Term isZero(const Term& a) {
    return {Operation::Equal, {a, 0}};
}

Value wholePowerOf(const Value& base, int exponent) {
    if (exponent == 1) return {base.real, base.imaginary};
    const Value half = wholePowerOf(base, exponent / 2), square = times(half, half);
    return exponent % 2 == 0 ? square : times(square, base);
}

} // namespace

Value negated(const Value& a) {
    // Taking from zero makes no −0, which would put −1 on the far side of the logarithm's cut.
    return {-a.real, a.imaginary ? std::optional(0 - *a.imaginary) : std::nullopt};
}

Value conjugateOf(const Value& a) {
    return {a.real, negated(a).imaginary};
}

Value plus(const Value& a, const Value& b) {
    if (a.imaginary && b.imaginary) return {a.real + b.real, *a.imaginary + *b.imaginary};
    return {a.real + b.real, a.imaginary ? a.imaginary : b.imaginary};
}

Value minus(const Value& a, const Value& b) {
    return {a.real - b.real, b.imaginary ? imaginaryOf(a) - *b.imaginary : a.imaginary};
}

Value times(const Value& a, const Value& b) {
    if (a.imaginary && b.imaginary)
        return {a.real * b.real - *a.imaginary * *b.imaginary, a.real * *b.imaginary + *a.imaginary * b.real};
    if (a.imaginary || b.imaginary)
        return {a.real * b.real, a.imaginary ? *a.imaginary * b.real : a.real * *b.imaginary};
    return {a.real * b.real};
}

Value quotientOf(const Value& a, const Value& b) {
    if (!b.imaginary) return {a.real / b.real, a.imaginary ? std::optional(*a.imaginary / b.real) : std::nullopt};
    // Scaled to about 1 first, since the square of the divisor may overflow where the quotient does not.
    const Term scale(Operation::Maximum, {{Operation::Absolute, {b.real}}, {Operation::Absolute, {*b.imaginary}}});
    const Term x = b.real / scale, y = *b.imaginary / scale;
    return quotientOf(times(a, {x, -y}), {b.real * x + *b.imaginary * y});
}

Value powerOf(const Value& base, const Value& exponent) {
    const bool isReal = !base.imaginary && !exponent.imaginary;
    if (const auto number = exponent.number(); number && number->imag() == 0 && !(isReal && base.number())) {
        const double power = number->real(), mostByMultiplying = 8;
        if (power == 0.5) return rootOf(base);
        if (power == std::round(power) && power != 0 && std::abs(power) <= mostByMultiplying) {
            const Value factor = power > 0 ? base : quotientOf({1}, base);
            return wholePowerOf(factor, static_cast<int>(std::abs(power)));
        }
    }
    if (isReal) return {{Operation::Power, {base.real, exponent.real}}};
    return chosenBy(isZero(magnitudeOf(base)), {isZero(magnitudeOf(exponent))},
                    exponentialOf(times(logarithmOf(complexOf(base)), exponent)));
}

Term imaginaryOf(const Value& a) {
    return a.imaginary.value_or(0);
}

Term magnitudeOf(const Value& a) {
    return a.imaginary ? Term(Operation::Hypot, {a.real, *a.imaginary}) : Term(Operation::Absolute, {a.real});
}

Term phaseOf(const Value& a) {
    return {Operation::Atan2, {imaginaryOf(a), a.real}};
}

Value rootOf(const Value& a) {
    if (!a.imaginary) return {{Operation::Root, {a.real}}};
    // The larger part comes without cancellation, and the smaller from it.
    const Term zero = 0, larger(Operation::Root, {(magnitudeOf(a) + magnitudeOf({a.real})) / 2});
    const Term smaller = where(larger, *a.imaginary / (larger + larger), larger);
    const Term signedLarger = where({Operation::Less, {*a.imaginary, zero}}, -larger, larger);
    return chosenBy({Operation::Less, {a.real, zero}}, {magnitudeOf({smaller}), signedLarger}, {larger, smaller});
}

Value exponentialOf(const Value& a) {
    const Term length(Operation::Exp, {a.real});
    if (!a.imaginary) return {length};
    return {length * Term(Operation::Cos, {*a.imaginary}), length * Term(Operation::Sin, {*a.imaginary})};
}

Value logarithmOf(const Value& a) {
    if (!a.imaginary) return {{Operation::Log, {a.real}}};
    return {{Operation::Log, {magnitudeOf(a)}}, phaseOf(a)};
}

Term gapsOf(const Value& a) {
    const Term inReal(Operation::IsNan, {a.real});
    return a.imaginary ? Term(Operation::Maximum, {inReal, {Operation::IsNan, {*a.imaginary}}}) : inReal;
}

Value chosenBy(const Term& condition, const Value& ifTrue, const Value& otherwise) {
    Value chosen{where(condition, ifTrue.real, otherwise.real)};
    if (ifTrue.imaginary || otherwise.imaginary)
        chosen.imaginary = where(condition, imaginaryOf(ifTrue), imaginaryOf(otherwise));
    return chosen;
}

} // namespace voxray
