#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace voxray {

enum class ElementType {
    UInt8,
    Int8,
    UInt16,
    Int16,
    UInt32,
    Int32,
    UInt64,
    Int64,
    Float32,
    Float64,
    Complex64,
    Complex128
};

/// Calls `function(T{})` with the C++ type that `type` stands for.
template <class Function> constexpr decltype(auto) withElementType(ElementType type, Function&& function) {
    // NOLINTBEGIN(bugprone-branch-clone): the branches differ in type
    switch (type) {
    case ElementType::UInt8: return function(std::uint8_t{});
    case ElementType::Int8: return function(std::int8_t{});
    case ElementType::UInt16: return function(std::uint16_t{});
    case ElementType::Int16: return function(std::int16_t{});
    case ElementType::UInt32: return function(std::uint32_t{});
    case ElementType::Int32: return function(std::int32_t{});
    case ElementType::UInt64: return function(std::uint64_t{});
    case ElementType::Int64: return function(std::int64_t{});
    case ElementType::Float32: return function(float{});
    case ElementType::Float64: return function(double{});
    case ElementType::Complex64: return function(std::complex<float>{});
    case ElementType::Complex128: break;
    }
    // NOLINTEND(bugprone-branch-clone)
    return function(std::complex<double>{});
}

inline constexpr int elementTypeCount = static_cast<int>(ElementType::Complex128) + 1;

/// Booleans are stored as bytes.
template <class T> constexpr ElementType elementTypeOf() {
    using Stored = std::conditional_t<std::is_same_v<std::remove_cv_t<T>, bool>, std::uint8_t, std::remove_cv_t<T>>;
    constexpr int index = [] {
        int at = 0;
        const auto matches = [](auto zero) { return std::is_same_v<decltype(zero), Stored>; };
        while (at < elementTypeCount && !withElementType(static_cast<ElementType>(at), matches)) ++at;
        return at;
    }();
    static_assert(index < elementTypeCount, "arrays cannot hold this type");
    return static_cast<ElementType>(index);
}

constexpr std::size_t sizeInBytes(ElementType type) {
    return withElementType(type, [](auto zero) { return sizeof(zero); });
}

constexpr bool isInteger(ElementType type) {
    return withElementType(type, []<class T>(T) { return std::is_integral_v<T>; });
}

constexpr bool isComplex(ElementType type) {
    return type == ElementType::Complex64 || type == ElementType::Complex128;
}

/// Whether it holds numbers that a float cannot.
constexpr bool isWide(ElementType type) {
    return sizeInBytes(type) > 2 && type != ElementType::Float32 && type != ElementType::Complex64;
}

/// NumPy's name for the type, such as "uint16".
constexpr std::string_view nameOf(ElementType type) {
    constexpr std::string_view names[] = {"uint8",  "int8",  "uint16",  "int16",   "uint32",    "int32",
                                          "uint64", "int64", "float32", "float64", "complex64", "complex128"};
    return names[static_cast<int>(type)];
}

/// The number that an element shows as: itself, or the magnitude of a complex one.
template <class T> auto realValue(T element) {
    if constexpr (std::is_arithmetic_v<T>) {
        return element;
    } else {
        return std::abs(element);
    }
}

} // namespace voxray
