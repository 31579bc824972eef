#include "compute/calculator/functions.hpp"

#include "compute/error.hpp"

#include <algorithm>

namespace voxray {

Value Call::volume(std::size_t index) const {
    Value value = arguments[index];
    if (value.number()) throw Error("a number stands where " + function.usage() + " needs a volume");
    if (!value.grid) value.grid = defaultGrid();
    return value;
}

Value Call::realVolume(std::size_t index) const {
    requireReal();
    return volume(index);
}

double Call::amount(std::size_t index) const {
    const std::optional<std::complex<double>> number = arguments[index].number();
    if (!number || number->imag() != 0 || !std::isfinite(number->real()) || number->real() < 0)
        throw Error("argument " + std::to_string(index + 1) + " of " + function.usage() +
                    " must be a number from 0 up");
    return number->real();
}

void Call::requireReal() const {
    if (std::ranges::any_of(arguments, [](const Value& value) { return value.imaginary.has_value(); }))
        throw Error(std::string(function.name) + " is not defined for complex values; take their abs or real first");
}

const std::vector<Function>& functions() {
    static const std::vector<Function> all = [] {
        std::vector<Function> list;
        for (const auto part :
             {pointwiseFunctions, reductions, volumeFunctions, segmentingFunctions, arrangingFunctions})
            std::ranges::move(part(), std::back_inserter(list));
        return list;
    }();
    return all;
}

const Function* functionNamed(std::string_view name) {
    const auto found = std::ranges::find(functions(), name, &Function::name);
    return found == functions().end() ? nullptr : &*found;
}

} // namespace voxray
