#include "compute/error.hpp"
#include "compute/volume/computed_source.hpp"
#include "compute/volume/derived.hpp"
#include "compute/volume/nearest_element.hpp"
#include "compute/volume/rows.hpp"
#include "compute/volume/statistics.hpp"

#include <variant>

namespace voxray {
namespace {

/// Values in the widest type of their kind. Going through these spares a loop for every pair of types.
using WideValues = std::variant<std::vector<std::int64_t>, std::vector<std::uint64_t>, std::vector<double>,
                                std::vector<std::complex<double>>>;

struct Losses {
    std::size_t rounded = 0;
    std::size_t clamped = 0;
    std::size_t zeroed = 0;
};

template <class T> WideValues valuesOf(std::span<const T> stored, const Rescale& rescale) {
    if constexpr (std::is_integral_v<T> && sizeof(T) == sizeof(double))
        if (rescale == Rescale{}) return std::vector<T>(stored.begin(), stored.end());
    using Value = std::conditional_t<std::is_arithmetic_v<T>, double, std::complex<double>>;
    std::vector<Value> values(stored.begin(), stored.end());
    if (rescale != Rescale{})
        for (Value& value : values) value = value * rescale.slope + rescale.intercept;
    return values;
}

template <class T, class Value> void noteLoss(Value value, T element, Losses& losses) {
    if constexpr (!std::is_arithmetic_v<T>) {
        Losses ofParts;
        noteLoss(std::real(value), element.real(), ofParts);
        noteLoss(std::imag(value), element.imag(), ofParts);
        if (ofParts.clamped + ofParts.rounded > 0) ++(ofParts.clamped > 0 ? losses.clamped : losses.rounded);
    } else if (std::isnan(value)) {
        losses.zeroed += std::is_integral_v<T>;
    } else if (!isInRangeOf<T>(value)) {
        ++losses.clamped;
    } else if (!isInRangeOf<Value>(element) || static_cast<Value>(element) != value) {
        ++losses.rounded;
    }
}

double integerForGapsOf(const VolumeInfo& info) {
    return info.semantics.padding ? info.semantics.padding->low : 0;
}

/// Counts what is lost, unless `losses` is null.
Array converted(const Array& stored, const VolumeInfo& info, ElementType type, Losses* losses) {
    const Rescale& rescale = info.rescale;
    constexpr std::size_t runLength = 4096; // stays in the cache
    Array result(type, stored.shape());
    const HostEdit<std::byte> bytes = result.editBytes();
    for (std::size_t first = 0; first < stored.size(); first += runLength) {
        const WideValues run = withElementType(stored.type(), [&]<class T>(T) {
            return valuesOf(stored.read<T>().subspan(first, std::min(runLength, stored.size() - first)), rescale);
        });
        withElementType(type, [&]<class T>(T) {
            T* const out = reinterpret_cast<T*>(bytes.span().data()) + first;
            const T ofGaps = nearestElement<T>(integerForGapsOf(info));
            const auto narrow = [&]<class Value>(const std::vector<Value>& values) {
                if constexpr (std::is_arithmetic_v<Value> || !std::is_arithmetic_v<T>)
                    for (std::size_t index = 0; index < values.size(); ++index) {
                        out[index] = nearestElement<T>(values[index]);
                        if (losses) noteLoss(values[index], out[index], *losses);
                        if constexpr (std::is_integral_v<T> && std::is_floating_point_v<Value>)
                            if (std::isnan(values[index])) out[index] = ofGaps;
                    }
            };
            std::visit(narrow, run);
        });
    }
    return result;
}

Volume convertedVolume(const Volume& volume, ElementType type) {
    VolumeInfo info = volume.info;
    info.type = type;
    info.rescale = {};
    return computedVolume(std::move(info), [volume, type](const VoxelBox& box) {
        return converted(volume.source->read(box), volume.info, type, nullptr);
    });
}

/// Doubles hold every integer below this.
constexpr double exactIntegers = 0x1p53;

double magnitudeOf(const ValueRange& range) {
    return range.isEmpty() ? 0 : std::max(-range.low, range.high);
}

ElementType faithfulType(ElementType storedType, const ValueRange& stored, const Rescale& rescale) {
    using enum ElementType;
    const ValueRange values = rescaled(stored, rescale);
    const double largest = magnitudeOf(values), scaled = magnitudeOf(stored) * std::abs(rescale.slope);
    const bool fitsFloat = largest > 1e-30 && largest < 1e38;
    if (!isInteger(storedType)) {
        // An intercept that dwarfs the values would push their digits out.
        const bool staysSingle =
            (storedType == Float32 || storedType == Complex64) && fitsFloat && largest <= 2 * scaled;
        if (isComplex(storedType)) return staysSingle ? Complex64 : Complex128;
        return staysSingle ? Float32 : Float64;
    }

    const bool isWhole =
        rescale.slope == std::floor(rescale.slope) && rescale.intercept == std::floor(rescale.intercept);
    if (isWhole && std::max(largest, scaled) < exactIntegers)
        for (const ElementType type : {UInt8, Int8, UInt16, Int16, UInt32, Int32, Int64}) {
            const auto fits = [&]<class T>(T) { return isInRangeOf<T>(values.low) && isInRangeOf<T>(values.high); };
            if (withElementType(type, fits)) return type;
        }
    // A float is then off by less than a hundredth of the step between two stored values.
    return fitsFloat && largest <= 0x1p17 * std::abs(rescale.slope) ? Float32 : Float64;
}

} // namespace

Volume retyped(const Volume& volume, ElementType type, const Progress& progress) {
    const std::string name(nameOf(type));
    if (isComplex(volume.info.type) && !isComplex(type))
        throw Error("complex values cannot be stored as " + name + "; choose complex64 or complex128");
    if (type == volume.info.type && volume.info.rescale == Rescale{}) return volume;

    Losses losses;
    forEachField(volume.info, progress, [&](FieldIndex field, const Progress& part) {
        forEachSlab(volume, field, part,
                    [&](const Array& slab, const VoxelBox&) { converted(slab, volume.info, type, &losses); });
    });
    Volume result = convertedVolume(volume, type);
    const auto warn = [&](std::size_t count, const std::string& fate) {
        if (count > 0)
            result.info.warnings.push_back(std::to_string(count) + (count == 1 ? " value is " : " values are ") + fate);
    };
    warn(losses.clamped, "clamped to the range of " + name);
    warn(losses.rounded, "rounded to fit " + name);
    const double ofGaps = withElementType(type, [&]<class T>(T) {
        return static_cast<double>(std::real(nearestElement<T>(integerForGapsOf(volume.info))));
    });
    warn(losses.zeroed, "NaN, which becomes " + LabelId(ofGaps).text() + " in " + name);
    return result;
}

Volume withoutRescale(const Volume& volume, const Progress& progress) {
    if (volume.info.rescale == Rescale{}) return volume;
    const ValueRange stored = storedRangeOf(volume, progress);
    Volume result = convertedVolume(volume, faithfulType(volume.info.type, stored, volume.info.rescale));
    if (isInteger(volume.info.type) && magnitudeOf(stored) > exactIntegers)
        result.info.warnings.emplace_back("applying the rescale rounds the values to the 16 digits of float64");
    return result;
}

} // namespace voxray
