#pragma once

#include "compute/error.hpp"

#include <complex>
#include <span>
#include <string>
#include <vector>

namespace voxray {

inline constexpr std::size_t maxExpressionLength = 4096;
inline constexpr int maxExpressionDepth = 64;

/// A mistake at one place of an expression. Its message begins with that column.
class ExpressionError : public Error {
public:
    ExpressionError(int where, const Notice& cause)
        : Error(cause.about("column " + std::to_string(where))), column(where) {}

    int column; ///< from 1, in characters
};

struct Function;

/// An expression as steps that work on a stack of values. Nothing of its text is left in them.
struct Expression {
    struct Step {
        enum class Kind {
            Number,
            Input,
            Coordinate,
            Call,
            Link ///< a call that leaves its last argument on top, for the next comparison of `0 < a < 5`
        };

        Kind kind = Kind::Number;
        int column = 0;
        std::complex<double> number;
        std::size_t index = 0; ///< of the input or the axis; of a call, how many arguments it has
        const Function* function = nullptr;
    };

    std::vector<std::string> names; ///< of the inputs
    std::vector<Step> steps;

    bool uses(std::size_t input) const;
    bool usesCoordinates() const;
};

/// Whether it can name an input: letters, digits and _, with no digit first, and none of `and`, `or` and `not`.
bool isInputName(std::string_view name);

/// `text` is UTF-8. An input's name hides a coordinate or constant of that name. Throws `ExpressionError`.
Expression parseExpression(std::string_view text, std::vector<std::string> names);

} // namespace voxray
