#pragma once

#include <complex>
#include <string>
#include <vector>

namespace voxray {

struct Token {
    enum class Kind { Number, Name, Symbol, End };

    Kind kind = Kind::End;
    int column = 0;
    std::string text; ///< of a symbol, its usual spelling: "^" for "**", and "and" for "&&"
    std::complex<double> number;
};

/// The last is the end. Throws `ExpressionError`.
std::vector<Token> tokensOf(std::string_view text);

/// Of ASCII letters.
std::string inLowerCase(std::string name);

} // namespace voxray
