#include "compute/calculator/tokens.hpp"

#include "compute/calculator/expression.hpp"

#include <algorithm>
#include <charconv>

namespace voxray {
namespace {

bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool isWordLetter(char letter) {
    return isDigit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

int charactersIn(std::string_view utf8) {
    return static_cast<int>(std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; }));
}

// Longer spellings come before their beginnings. Text that is pasted from a paper has the signs of print.
constexpr std::pair<std::string_view, std::string_view> spellings[] = {
    {"**", "^"},  {"<=", "<="}, {">=", ">="}, {"==", "=="}, {"!=", "!="},  {"&&", "and"}, {"||", "or"},
    {"&", "and"}, {"|", "or"},  {"!", "not"}, {"~", "not"}, {"+", "+"},    {"-", "-"},    {"*", "*"},
    {"/", "/"},   {"%", "%"},   {"^", "^"},   {"<", "<"},   {">", ">"},    {"(", "("},    {")", ")"},
    {",", ","},   {"−", "-"},   {"×", "*"},   {"·", "*"},   {"≤", "<="},   {"≥", ">="},   {"≠", "!="},
    {" ", ""},    {"\t", ""},   {"\n", ""},   {"\r", ""},   {"\u00a0", ""}};

// Each reads a token from the start of `rest`, and returns how many bytes it took.

std::size_t readNumber(std::string_view rest, Token& token) {
    double value = 0;
    const auto [end, failure] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
    if (failure != std::errc()) throw ExpressionError(token.column, "this number is too large or too small");
    auto length = static_cast<std::size_t>(end - rest.data());
    const auto at = [&](std::size_t index) { return index < rest.size() ? rest[index] : ' '; };
    const bool isImaginary = (at(length) == 'i' || at(length) == 'j') && !isWordLetter(at(length + 1));
    token.kind = Token::Kind::Number;
    token.number = isImaginary ? std::complex(0.0, value) : value;
    return isImaginary ? length + 1 : length;
}

std::size_t readWord(std::string_view rest, Token& token) {
    token.text.assign(rest.begin(), std::ranges::find_if_not(rest, isWordLetter));
    const std::string lower = inLowerCase(token.text);
    token.kind = lower == "and" || lower == "or" || lower == "not" ? Token::Kind::Symbol : Token::Kind::Name;
    if (token.kind == Token::Kind::Symbol) token.text = lower;
    return lower.size();
}

std::size_t readSymbol(std::string_view rest, Token& token) {
    for (const auto& [spelling, usual] : spellings) {
        if (!rest.starts_with(spelling)) continue;
        token.kind = Token::Kind::Symbol;
        token.text = usual;
        return spelling.size();
    }
    if (rest.front() == '=') throw ExpressionError(token.column, "write == to compare; the result needs no name");
    if (rest.front() == '?') throw ExpressionError(token.column, "write where(condition, a, b) to choose");
    if (rest.front() == '.')
        throw ExpressionError(token.column, "write functions by their bare names, as in sqrt(a) or mean(a)");
    if (rest.front() == '[')
        throw ExpressionError(token.column, "write channel(a, 1) or time(a, 1) to pick from a volume");
    throw ExpressionError(token.column, "this character has no meaning here");
}

} // namespace

std::string inLowerCase(std::string name) {
    for (char& letter : name)
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    return name;
}

std::vector<Token> tokensOf(std::string_view text) {
    if (static_cast<std::size_t>(charactersIn(text)) > maxExpressionLength)
        throw ExpressionError(maxExpressionLength + 1,
                              "an expression can have at most " + std::to_string(maxExpressionLength) + " characters");
    std::vector<Token> tokens;
    int column = 1;
    while (!text.empty()) {
        Token token{.column = column};
        const bool isNumber = isDigit(text[0]) || (text[0] == '.' && text.size() > 1 && isDigit(text[1]));
        const std::size_t length = (isNumber ? readNumber : isWordLetter(text[0]) ? readWord : readSymbol)(text, token);
        column += charactersIn(text.substr(0, length));
        text.remove_prefix(length);
        if (token.kind != Token::Kind::Symbol || !token.text.empty()) tokens.push_back(std::move(token));
    }
    tokens.push_back({.column = column});
    return tokens;
}

bool isInputName(std::string_view name) {
    Token token;
    return !name.empty() && !isDigit(name.front()) && readWord(name, token) == name.size() &&
           token.kind == Token::Kind::Name;
}

} // namespace voxray
