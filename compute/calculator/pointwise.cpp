// The functions that make each voxel from the same voxel of their arguments.
#include "compute/calculator/arithmetic.hpp"
#include "compute/calculator/functions.hpp"

namespace voxray {
namespace {

using Apply = std::function<Value(const Call&)>;

/// Puts a result on its arguments' grid, and computes it now if it has grown too large to be part of a kernel.
Value placed(const Call& call, Value result, std::span<const Value> arguments) {
    result.grid = commonGrid(arguments);
    if (isSmall(result.parts())) return result;
    if (!result.grid) result.grid = call.defaultGrid();
    return Value::of(voxelsOrStreamOf(call.workspace(), result), result.grid->name);
}

Function pointwise(std::string_view name, std::string_view arguments, std::size_t count, const Apply& apply) {
    return {name, arguments, count, count, [=](const Call& call) { return placed(call, apply(call), call.arguments); }};
}

Function unary(std::string_view name, Value (*apply)(const Value&)) {
    return pointwise(name, "a", 1, [=](const Call& call) { return apply(call[0]); });
}

Function binary(std::string_view name, Value (*apply)(const Value&, const Value&)) {
    return pointwise(name, "a, b", 2, [=](const Call& call) { return apply(call[0], call[1]); });
}

Function ofReal(std::string_view name, Operation operation, std::string_view arguments = "a") {
    return pointwise(name, arguments, arguments == "a" ? 1 : 2, [=](const Call& call) {
        call.requireReal();
        std::vector<Term> operands;
        for (const Value& argument : call.arguments) operands.push_back(argument.real);
        return Value{{operation, operands}};
    });
}

Value maskOf(Term truth) {
    return {.real = std::move(truth), .storage = Storage{}};
}

Term truthOf(const Value& a) {
    return {Operation::IsTrue, {a.imaginary ? magnitudeOf(a) : a.real}};
}

/// A number that is compared with floats is taken as one, as in NumPy. Otherwise a voxel of 0.1 would lie above 0.1
/// whenever some other input calls for doubles.
Term comparableWith(const Value& other, const Term& term) {
    const bool isOfFloats =
        other.voxels && other.voxels->info.type == ElementType::Float32 && other.voxels->info.rescale == Rescale{};
    const std::optional<double> number = term.number();
    return isOfFloats && number && std::isnormal(static_cast<float>(*number)) ? static_cast<float>(*number) : term;
}

Function ordering(std::string_view name, Operation operation, bool swaps) {
    return pointwise(name, "a, b", 2, [=](const Call& call) {
        call.requireReal();
        const Value &a = call[swaps ? 1 : 0], &b = call[swaps ? 0 : 1];
        return maskOf({operation, {comparableWith(b, a.real), comparableWith(a, b.real)}});
    });
}

Term equalityOf(const Value& a, const Value& b) {
    Term real(Operation::Equal, {comparableWith(b, a.real), comparableWith(a, b.real)});
    if (!a.imaginary && !b.imaginary) return real;
    return real * Term(Operation::Equal, {imaginaryOf(a), imaginaryOf(b)});
}

/// For a result that is always one of those values.
Value storedLike(Value result, std::span<const Value> choices) {
    result.storage = commonStorage(choices);
    return result;
}

Value clamped(const Call& call) {
    call.requireReal();
    const Term raised(Operation::Maximum, {call[0].real, call[1].real});
    return storedLike({{Operation::Minimum, {raised, call[2].real}}}, call.arguments);
}

/// It has the divisor's sign, as in NumPy.
Value remainderOf(const Call& call) {
    call.requireReal();
    const Term divisor = call[1].real, rest(Operation::Remainder, {call[0].real, divisor});
    return {where({Operation::Less, {rest / divisor, 0}}, rest + divisor, rest)};
}

Value differenceOf(const Call& call) {
    return placed(call, call.arguments.size() == 1 ? negated(call[0]) : minus(call[0], call[1]), call.arguments);
}

Value withoutNan(const Call& call) {
    const Value fill = call.arguments.size() > 1 ? call[1] : Value{};
    return placed(call, chosenBy(gapsOf(call[0]), fill, call[0]), call.arguments);
}

} // namespace

Value extremeOf(const Call& call, Operation operation) {
    call.requireReal();
    Value extreme = call[0];
    for (const Value& next : call.arguments.subspan(1)) {
        const std::array pair{extreme, next};
        extreme = placed(call, storedLike({{operation, {extreme.real, next.real}}}, pair), pair);
    }
    return extreme;
}

std::vector<Function> pointwiseFunctions() {
    return {binary("+", plus),
            {"-", "a, b", 1, 2, differenceOf},
            binary("*", times),
            binary("/", quotientOf),
            pointwise("%", "a, b", 2, remainderOf),
            binary("^", powerOf),
            ordering("<", Operation::Less, false),
            ordering("<=", Operation::LessOrEqual, false),
            ordering(">", Operation::Less, true),
            ordering(">=", Operation::LessOrEqual, true),
            binary("==", [](const Value& a, const Value& b) { return maskOf(equalityOf(a, b)); }),
            binary("!=", [](const Value& a, const Value& b) { return maskOf(1 - equalityOf(a, b)); }),
            binary("and", [](const Value& a, const Value& b) { return maskOf(truthOf(a) * truthOf(b)); }),
            binary("or",
                   [](const Value& a, const Value& b) {
                       return maskOf({Operation::Maximum, {truthOf(a), truthOf(b)}});
                   }),
            unary("not", [](const Value& a) { return maskOf(1 - truthOf(a)); }),
            pointwise("where", "condition, a, b", 3,
                      [](const Call& call) {
                          return storedLike(chosenBy(truthOf(call[0]), call[1], call[2]), call.arguments.subspan(1));
                      }),
            pointwise("clamp", "a, low, high", 3, clamped),
            unary("abs", [](const Value& a) { return Value{magnitudeOf(a)}; }),
            binary("pow", powerOf),
            unary("sqrt", rootOf),
            unary("exp", exponentialOf),
            unary("log", logarithmOf),
            ofReal("log2", Operation::Log2),
            ofReal("log10", Operation::Log10),
            ofReal("sin", Operation::Sin),
            ofReal("cos", Operation::Cos),
            ofReal("tan", Operation::Tan),
            ofReal("asin", Operation::Asin),
            ofReal("acos", Operation::Acos),
            ofReal("atan", Operation::Atan),
            ofReal("atan2", Operation::Atan2, "y, x"),
            ofReal("sinh", Operation::Sinh),
            ofReal("cosh", Operation::Cosh),
            ofReal("tanh", Operation::Tanh),
            ofReal("floor", Operation::Floor),
            ofReal("ceil", Operation::Ceil),
            ofReal("round", Operation::Round),
            unary("isnan", [](const Value& a) { return maskOf(gapsOf(a)); }),
            {"replace_nan", "a, value", 1, 2, withoutNan},
            unary("double",
                  [](const Value& a) {
                      return Value{a.real, a.imaginary};
                  }),
            unary("real", [](const Value& a) { return Value{a.real}; }),
            unary("imag", [](const Value& a) { return Value{imaginaryOf(a)}; }),
            unary("phase", [](const Value& a) { return Value{phaseOf(a)}; }),
            unary("conj", conjugateOf)};
}

} // namespace voxray
