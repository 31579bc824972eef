#include "compute/calculator/expression.hpp"

#include "compute/calculator/functions.hpp"
#include "compute/calculator/tokens.hpp"

#include <algorithm>
#include <numbers>

namespace voxray {
namespace {

using Step = Expression::Step;

std::optional<std::complex<double>> constantNamed(const std::string& name) {
    if (name == "pi") return std::numbers::pi;
    if (name == "e") return std::numbers::e;
    if (name == "i") return std::complex(0.0, 1.0);
    if (name == "nan") return std::numeric_limits<double>::quiet_NaN();
    if (name == "inf") return std::numeric_limits<double>::infinity();
    return std::nullopt;
}

/// The function whose name differs by one slip: a letter more, less or wrong.
std::string suggestionFor(const std::string& typed) {
    for (const Function& function : functions()) {
        const std::string_view name = function.name;
        const std::ptrdiff_t head = std::ranges::mismatch(typed, name).in1 - typed.begin();
        const std::ptrdiff_t tail =
            std::mismatch(typed.rbegin(), typed.rend(), name.rbegin(), name.rend()).first - typed.rbegin();
        if (name.size() > 2 && head + tail + 1 >= std::max(std::ssize(typed), std::ssize(name)))
            return "; is it " + function.usage() + '?';
    }
    return {};
}

/// Recursive descent, with a function for each level of binding, from the loosest to the tightest.
class Parser {
public:
    Parser(std::string_view text, std::vector<std::string> names)
        : tokens_(tokensOf(text)), parsed_{std::move(names)} {}

    Expression parse() {
        either();
        if (is({")"})) fail("this ) has no (");
        if (is({","})) fail("a comma stands only between a function's arguments; write decimals with a point");
        if (next().kind != Token::Kind::End) fail("expected an operator, such as *");
        return std::move(parsed_);
    }

private:
    using Symbols = std::initializer_list<std::string_view>;
    using Level = void (Parser::*)();

    const Token& next() const { return tokens_[at_]; }
    const Token& take() { return tokens_[at_++]; }
    bool is(Symbols symbols) const {
        return next().kind == Token::Kind::Symbol && std::ranges::count(symbols, next().text) > 0;
    }
    [[noreturn]] void fail(const std::string& cause) const { throw ExpressionError(next().column, cause); }

    void emit(std::string_view name, int column, std::size_t arguments, Step::Kind kind = Step::Kind::Call) {
        parsed_.steps.push_back({.kind = kind, .column = column, .index = arguments, .function = functionNamed(name)});
    }

    void nested(Level level) {
        if (++depth_ > maxExpressionDepth)
            fail("an expression can be nested at most " + std::to_string(maxExpressionDepth) + " deep");
        (this->*level)();
        --depth_;
    }

    void fromLeft(Symbols symbols, Level tighter) {
        (this->*tighter)();
        while (is(symbols)) {
            const Token& symbol = take();
            (this->*tighter)();
            emit(symbol.text, symbol.column, 2);
        }
    }

    void either() { fromLeft({"or"}, &Parser::both); }
    void both() { fromLeft({"and"}, &Parser::negation); }

    void negation() {
        if (!is({"not"})) return comparison();
        const int column = take().column;
        nested(&Parser::negation);
        emit("not", column, 1);
    }

    void comparison() {
        const Symbols comparing{"<", "<=", ">", ">=", "==", "!="};
        std::vector<int> links;
        for (sum(); is(comparing);) {
            const Token& symbol = take();
            sum();
            if (is(comparing)) links.push_back(symbol.column);
            emit(symbol.text, symbol.column, 2, is(comparing) ? Step::Kind::Link : Step::Kind::Call);
        }
        for (const int column : links) emit("and", column, 2);
    }

    void sum() { fromLeft({"+", "-"}, &Parser::product); }
    void product() { fromLeft({"*", "/", "%"}, &Parser::signedPower); }

    void signedPower() {
        if (is({"+", "-"})) {
            const Token& sign = take();
            nested(&Parser::signedPower);
            if (sign.text == "-") emit("-", sign.column, 1);
            return;
        }
        operand();
        if (!is({"^"})) return;
        const int column = take().column;
        nested(&Parser::signedPower);
        emit("^", column, 2);
    }

    void operand() {
        if (next().kind == Token::Kind::Number) {
            parsed_.steps.push_back({.column = next().column, .number = next().number});
            take();
        } else if (next().kind == Token::Kind::Name) {
            const Token& name = take();
            is({"("}) ? call(name) : variable(name);
        } else if (is({"("})) {
            const int opened = take().column;
            nested(&Parser::either);
            close(opened);
        } else if (is({"not"})) {
            fail("put this in brackets: (not …)");
        } else {
            fail(next().kind == Token::Kind::End ? "the expression ends where a value should come"
                                                 : "expected a value");
        }
    }

    void close(int opened) {
        if (next().kind == Token::Kind::End) throw ExpressionError(opened, "this ( is not closed");
        if (!is({")"}))
            fail(is({","}) ? "expected ); write decimals with a point" : "expected an operator, such as *, or )");
        take();
    }

    void call(const Token& name) {
        const Function* const function = functionNamed(inLowerCase(name.text));
        if (function == nullptr)
            throw ExpressionError(name.column,
                                  "there is no function named " + name.text + suggestionFor(inLowerCase(name.text)));
        const int opened = take().column;
        std::size_t count = 0;
        for (bool hasMore = !is({")"}); hasMore; ++count) {
            nested(&Parser::either);
            hasMore = is({","});
            if (hasMore) take();
        }
        close(opened);
        if (count < function->fewest || count > function->most)
            throw ExpressionError(name.column, "write it as " + function->usage());
        emit(function->name, name.column, count);
    }

    void variable(const Token& name) {
        const std::vector<std::string>& names = parsed_.names;
        const std::string lower = inLowerCase(name.text);
        auto input = std::ranges::find(names, name.text);
        if (input == names.end() && std::ranges::count(names, lower, inLowerCase) == 1)
            input = std::ranges::find(names, lower, inLowerCase);
        if (input != names.end()) {
            const auto index = static_cast<std::size_t>(input - names.begin());
            parsed_.steps.push_back({.kind = Step::Kind::Input, .column = name.column, .index = index});
        } else if (lower == "x" || lower == "y" || lower == "z") {
            const auto axis = static_cast<std::size_t>(lower.front() - 'x');
            parsed_.steps.push_back({.kind = Step::Kind::Coordinate, .column = name.column, .index = axis});
        } else if (const std::optional<std::complex<double>> constant = constantNamed(lower)) {
            parsed_.steps.push_back({.column = name.column, .number = *constant});
        } else if (const Function* const function = functionNamed(lower)) {
            throw ExpressionError(name.column, "write it as " + function->usage());
        } else {
            std::string known;
            for (const std::string& other : names) known += (known.empty() ? "; the volumes are " : ", ") + other;
            throw ExpressionError(name.column, "no volume is named " + name.text + known);
        }
    }

    std::vector<Token> tokens_;
    Expression parsed_;
    std::size_t at_ = 0;
    int depth_ = 0;
};

} // namespace

bool Expression::uses(std::size_t input) const {
    return std::ranges::any_of(steps,
                               [&](const Step& step) { return step.kind == Step::Kind::Input && step.index == input; });
}

bool Expression::usesCoordinates() const {
    return std::ranges::count(steps, Step::Kind::Coordinate, &Step::kind) > 0;
}

Expression parseExpression(std::string_view text, std::vector<std::string> names) {
    return Parser(text, std::move(names)).parse();
}

} // namespace voxray
