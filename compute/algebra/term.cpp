#include "compute/algebra/term.hpp"

#include <algorithm>
#include <cmath>

namespace voxray {
namespace {

struct Definition {
    std::string_view code;
    double (*fold)(double a, double b, double c);
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a whole expression
#define ON_HOST(result)                                                                                                \
    []([[maybe_unused]] double a, [[maybe_unused]] double b, [[maybe_unused]] double c) -> double { return result; }
// NOLINTEND(bugprone-macro-parentheses)

const Definition& definitionOf(Operation operation) {
    // In the order of `Operation`.
    static const Definition all[] = {{"-$0", ON_HOST(-a)},
                                     {"fabs($0)", ON_HOST(std::abs(a))},
                                     {"sqrt($0)", ON_HOST(std::sqrt(a))},
                                     {"exp($0)", ON_HOST(std::exp(a))},
                                     {"log($0)", ON_HOST(std::log(a))},
                                     {"log2($0)", ON_HOST(std::log2(a))},
                                     {"log10($0)", ON_HOST(std::log10(a))},
                                     {"sin($0)", ON_HOST(std::sin(a))},
                                     {"cos($0)", ON_HOST(std::cos(a))},
                                     {"tan($0)", ON_HOST(std::tan(a))},
                                     {"asin($0)", ON_HOST(std::asin(a))},
                                     {"acos($0)", ON_HOST(std::acos(a))},
                                     {"atan($0)", ON_HOST(std::atan(a))},
                                     {"sinh($0)", ON_HOST(std::sinh(a))},
                                     {"cosh($0)", ON_HOST(std::cosh(a))},
                                     {"tanh($0)", ON_HOST(std::tanh(a))},
                                     {"floor($0)", ON_HOST(std::floor(a))},
                                     {"ceil($0)", ON_HOST(std::ceil(a))},
                                     {"rint($0)", ON_HOST(std::nearbyint(a))},
                                     {"ONE_IF($0 < (Real)0 || $0 > (Real)0)", ON_HOST(a < 0 || a > 0)},
                                     {"ONE_IF($0 != $0)", ON_HOST(std::isnan(a))},
                                     {"$0 + $1", ON_HOST(a + b)},
                                     {"$0 - $1", ON_HOST(a - b)},
                                     {"$0 * $1", ON_HOST(a * b)},
                                     {"$0 / $1", ON_HOST(a / b)},
                                     {"fmod($0, $1)", ON_HOST(std::fmod(a, b))},
                                     {"pow($0, $1)", ON_HOST(std::pow(a, b))},
                                     {"atan2($0, $1)", ON_HOST(std::atan2(a, b))},
                                     {"hypot($0, $1)", ON_HOST(std::hypot(a, b))},
                                     {"$0 < $1 || $0 != $0 ? $0 : $1", ON_HOST(a < b || std::isnan(a) ? a : b)},
                                     {"$0 > $1 || $0 != $0 ? $0 : $1", ON_HOST(a > b || std::isnan(a) ? a : b)},
                                     {"ONE_IF($0 < $1)", ON_HOST(a < b)},
                                     {"ONE_IF($0 <= $1)", ON_HOST(a <= b)},
                                     {"ONE_IF($0 == $1)", ON_HOST(a == b)},
                                     {"$0 < (Real)0 || $0 > (Real)0 ? $1 : $2", ON_HOST(a < 0 || a > 0 ? b : c)},
                                     {"fma($0, $1, $2)", ON_HOST(std::fma(a, b, c))}};
    static_assert(std::size(all) == static_cast<std::size_t>(Operation::MultiplyAdd) + 1);
    return all[static_cast<std::size_t>(operation)];
}

Term::Node nodeFor(Operation operation, std::vector<Term> operands) {
    if (!std::ranges::all_of(operands, [](const Term& operand) { return operand.number().has_value(); }))
        return {.kind = Term::Kind::Result, .operation = operation, .operands = std::move(operands)};
    operands.resize(3);
    return {.number =
                definitionOf(operation).fold(*operands[0].number(), *operands[1].number(), *operands[2].number())};
}

void collect(const Term& term, std::vector<const Term::Node*>& nodes) {
    if (std::ranges::count(nodes, &term.node()) > 0) return;
    for (const Term& operand : term.node().operands) collect(operand, nodes);
    nodes.push_back(&term.node());
}

} // namespace

Term::Term(double number) : Term(Node{.number = number}) {}

Term::Term(Operation operation, std::vector<Term> operands) : Term(nodeFor(operation, std::move(operands))) {}

Term Term::coordinate(int axis) {
    return Term(Node{.kind = Kind::Coordinate, .part = axis});
}

Term Term::stored(std::shared_ptr<const DeviceVolume> voxels, int part) {
    return Term(Node{.kind = Kind::Voxels, .part = part, .voxels = std::move(voxels)});
}

Term Term::stored(DeviceVolume voxels) {
    return stored(std::make_shared<const DeviceVolume>(std::move(voxels)));
}

Term Term::rescaled(const std::shared_ptr<const DeviceVolume>& voxels, int part) {
    const Rescale& rescale = voxels->info.rescale;
    if (rescale == Rescale{}) return stored(voxels, part);
    return {Operation::MultiplyAdd, {stored(voxels, part), rescale.slope, part == 0 ? rescale.intercept : 0}};
}

std::optional<double> Term::number() const {
    return node_->kind == Kind::Number ? std::optional(node_->number) : std::nullopt;
}

Term operator-(const Term& a) {
    return {Operation::Negate, {a}};
}

Term operator+(const Term& a, const Term& b) {
    return {Operation::Add, {a, b}};
}

Term operator-(const Term& a, const Term& b) {
    return {Operation::Subtract, {a, b}};
}

Term operator*(const Term& a, const Term& b) {
    return {Operation::Multiply, {a, b}};
}

Term operator/(const Term& a, const Term& b) {
    return {Operation::Divide, {a, b}};
}

Term where(const Term& condition, const Term& ifTrue, const Term& otherwise) {
    return {Operation::Where, {condition, ifTrue, otherwise}};
}

std::vector<const Term::Node*> nodesOf(std::span<const Term> terms) {
    std::vector<const Term::Node*> nodes;
    for (const Term& term : terms) collect(term, nodes);
    return nodes;
}

std::string_view codeOf(Operation operation) {
    return definitionOf(operation).code;
}

} // namespace voxray
