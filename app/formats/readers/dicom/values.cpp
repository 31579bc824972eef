#include "app/formats/readers/dicom/values.hpp"

#include "app/formats/readers/dicom/tables.hpp"

#include <QHash>
#include <QtEndian>

namespace voxray::dicom {
namespace {

constexpr ValueRange allNumbers{-std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};

bool isSignedInteger(ElementType type) {
    return type == ElementType::Int8 || type == ElementType::Int16 || type == ElementType::Int32;
}

/// Of an attribute that is US or SS as the pixels are. Writers often give it the other type.
std::optional<double> storedNumberOf(const DataSet& data, Tag tag, ElementType type) {
    std::optional<double> number = data.hint(tag);
    if (number && type == ElementType::Int16 && *number > 32767) *number -= 65536;
    if (number && type == ElementType::UInt16 && *number < 0) *number += 65536;
    return number;
}

/// Bit for bit, NaN included.
template <class Float> std::vector<double> floatsOf(const DataSet& data, Tag tag) {
    const QByteArray bytes = data.bytes(tag);
    std::vector<double> values(bytes.size() / sizeof(Float));
    for (std::size_t index = 0; index < values.size(); ++index)
        values[index] = qFromLittleEndian<Float>(bytes.constData() + index * sizeof(Float));
    return values;
}

/// Of a rescale type, PET's or a dose's units, or a code of UCUM. Empty for the many ways of saying "none".
QString unitCalled(const QString& term) {
    static const QHash<QString, QString> units = {{"US", ""},
                                                  {"NONE", ""},
                                                  {"NO UNITS", ""},
                                                  {"NORMALIZED", ""},
                                                  {"UNDEFINED", ""},
                                                  {"UNSPECIFIED", ""},
                                                  {"RELATIVE", ""},
                                                  {"1", ""},
                                                  {"HU", "HU"},
                                                  {"[HNSF'U]", "HU"},
                                                  {"HOUNSFIELD UNITS", "HU"},
                                                  {"HOUNSFIELD UNIT", "HU"},
                                                  {"MGML", "mg/ml"},
                                                  {"PCT", "%"},
                                                  {"PCNT", "%"},
                                                  {"GY", "Gy"},
                                                  {"BQML", "Bq/ml"},
                                                  {"GML", "g/ml"},
                                                  {"CNTS", "counts"},
                                                  {"CPS", "counts/s"},
                                                  {"1CM", "1/cm"},
                                                  {"CM2", "cm2"},
                                                  {"CM2ML", "cm2/ml"},
                                                  {"MGMINML", "mg/min/ml"},
                                                  {"UMOLMINML", "umol/min/ml"},
                                                  {"MLMING", "ml/min/g"},
                                                  {"MLG", "ml/g"},
                                                  {"UMOLML", "umol/ml"},
                                                  {"MLMINML", "ml/min/ml"},
                                                  {"MLML", "ml/ml"}};
    // UCUM puts remarks in braces, as in "{SUVbw}g/ml".
    return units.value(term.toUpper(),
                       term.left(64).replace('{', ' ').replace('}', ' ').replace(" /", "/").simplified());
}

QString unitOfMapping(const DataSet& item) {
    const DataSet code = item.firstItem(Tag::MeasurementUnitsCodeSequence);
    const bool isUcum = code.code(Tag::CodingSchemeDesignator) == "UCUM" && code.has(Tag::CodeValue);
    return unitCalled(code.code(isUcum || !code.has(Tag::CodeMeaning) ? Tag::CodeValue : Tag::CodeMeaning));
}

std::optional<MappingPiece> pieceOf(const DataSet& item, ElementType type) {
    const auto end = [&](Tag asFloat, Tag asInteger) {
        return item.has(asFloat) ? item.hint(asFloat) : storedNumberOf(item, asInteger, type);
    };
    const auto first = end(Tag::DoubleFloatRealWorldValueFirstValueMapped, Tag::RealWorldValueFirstValueMapped),
               last = end(Tag::DoubleFloatRealWorldValueLastValueMapped, Tag::RealWorldValueLastValueMapped);
    if (item.has(Tag::RealWorldValueLutData)) {
        MappingPiece piece{.firstIndex = first.value_or(0),
                           .table = floatsOf<double>(item, Tag::RealWorldValueLutData)};
        piece.stored = {piece.firstIndex, piece.firstIndex + static_cast<double>(piece.table.size()) - 1};
        if (piece.table.empty() || last > piece.stored.high)
            throw damaged("its table of real-world values is shorter than it says");
        return piece;
    }
    const std::optional<double> slope = item.number(Tag::RealWorldValueSlope);
    if (!slope) return std::nullopt;
    return MappingPiece{{first.value_or(allNumbers.low), last.value_or(allNumbers.high)},
                        {*slope, item.number(Tag::RealWorldValueIntercept).value_or(0)}};
}

/// The first mapping, with those that continue it in other ranges. The rest are alternatives.
std::optional<ValueScale> realWorldScaleOf(const DataSet& holder, ElementType type) {
    constexpr std::size_t mostPieces = 256;
    std::vector<MappingPiece> pieces;
    QString unit;
    for (const DataSet& item : holder.items(Tag::RealWorldValueMappingSequence)) {
        std::optional<MappingPiece> piece = pieceOf(item, type);
        if (!piece) continue;
        if (pieces.empty()) unit = unitOfMapping(item);
        const bool overlaps = std::ranges::any_of(pieces, [&](const MappingPiece& other) {
            return other.stored.low < piece->stored.high && piece->stored.low < other.stored.high;
        });
        if (!overlaps && unitOfMapping(item) == unit) pieces.push_back(std::move(*piece));
        if (pieces.size() > mostPieces) throw unsupported("over 256 mappings to real-world values");
    }
    if (pieces.empty()) return std::nullopt;
    // Writers are careless with the range of a lone line, so it holds for all numbers.
    if (const MappingPiece& only = pieces.front(); pieces.size() == 1 && only.table.empty())
        return only.line.slope == 0 ? std::nullopt : std::optional(ValueScale{.rescale = only.line, .unit = unit});
    return ValueScale{.pieces = std::make_shared<const std::vector<MappingPiece>>(std::move(pieces)), .unit = unit};
}

std::optional<ValueScale> modalityTableOf(const DataSet& top, ElementType type) {
    const DataSet item = top.firstItem(Tag::ModalityLutSequence);
    if (!item.has(Tag::LutData) || sizeInBytes(type) > 2) return std::nullopt;
    const Table table = tableFrom(item.bytes(Tag::LutDescriptor), item.bytes(Tag::LutData), isSignedInteger(type));
    const MappingPiece piece{.stored = allNumbers,
                             .firstIndex = static_cast<double>(table.firstIndex),
                             .table = {table.entries.begin(), table.entries.end()}};
    return ValueScale{.pieces = std::make_shared<const std::vector<MappingPiece>>(1, piece),
                      .unit = unitCalled(item.code(Tag::ModalityLutType))};
}

ValueScale rescaleOf(const FrameAttributes& frame) {
    const Tag group = Tag::PixelValueTransformationSequence;
    const double slope = frame.number(group, Tag::RescaleSlope).value_or(1);
    const std::optional<double> intercept = frame.number(group, Tag::RescaleIntercept);
    QString type = frame.top.code(Tag::Units);
    if (type.isEmpty()) type = frame.code(group, Tag::RescaleType);
    // CT has to name its unit only if it is another.
    if (type.isEmpty() && intercept && frame.top.code(Tag::Modality) == "CT" &&
        !frame.top.code(Tag::ImageType).contains("LOCALIZER"))
        type = "HU";
    return {.rescale = {slope == 0 ? 1 : slope, intercept.value_or(0)}, .unit = unitCalled(type)};
}

/// The first of those suggested, in the values of the rescale or the modality LUT.
std::optional<ValueRange> windowOf(const FrameAttributes& frame) {
    const std::optional<double> centre = frame.hint(Tag::FrameVoiLutSequence, Tag::WindowCenter),
                                width = frame.hint(Tag::FrameVoiLutSequence, Tag::WindowWidth);
    if (centre && width) return ValueRange{*centre - *width / 2, *centre + *width / 2};
    const std::vector<double> table = frame.top.firstItem(Tag::VoiLutSequence).hints(Tag::LutDescriptor);
    if (table.size() != 3) return std::nullopt;
    return ValueRange{table[1], table[1] + (table[0] == 0 ? 65536 : table[0]) - 1};
}

} // namespace

double ValueScale::valueInPieces(double stored) const {
    for (const MappingPiece& piece : *pieces) {
        if (!holds(piece.stored, stored)) continue;
        if (piece.table.empty()) return piece.line.valueOf(stored);
        const auto last = static_cast<double>(piece.table.size() - 1);
        return piece.table[static_cast<std::size_t>(std::clamp(stored - piece.firstIndex, 0.0, last))];
    }
    return std::numeric_limits<double>::quiet_NaN();
}

ValueScales::ValueScales(const DataSet& top, const DataSet& shared, ElementType sampleType)
    : sampleType_(sampleType), modalityTable_(modalityTableOf(top, sampleType)),
      realWorld_(realWorldScaleOf(shared.has(Tag::RealWorldValueMappingSequence) ? shared : top, sampleType)) {}

ValueScale ValueScales::of(const FrameAttributes& frame) const {
    if (const auto scaling = frame.top.number(Tag::DoseGridScaling); scaling && *scaling != 0)
        return {.rescale = {*scaling, 0}, .unit = unitCalled(frame.top.code(Tag::DoseUnits))};

    ValueScale modality = modalityTable_ ? *modalityTable_ : rescaleOf(frame);
    std::optional<ValueRange> window = windowOf(frame);
    std::optional<ValueScale> realWorld = realWorldScaleOf(frame.own, sampleType_);
    if (!realWorld) realWorld = realWorld_;

    // Both start from the stored numbers, so only one applies. A rescale into a named unit, as CT's and PET's, is what
    // every viewer shows, and one into no unit only serves the display.
    const bool namesUnit = !modality.unit.isEmpty() && (modality.pieces || modality.rescale != Rescale{});
    ValueScale scale = realWorld && !namesUnit ? *realWorld : modality;
    if (realWorld && !namesUnit) {
        if (scale.unit.isEmpty() && !scale.pieces && scale.rescale == modality.rescale) scale.unit = modality.unit;
        if (modality.pieces) window.reset();
        if (window && window->width() > 0)
            window = rangeBetween(scale.valueOf(modality.rescale.storedOf(window->low)),
                                  scale.valueOf(modality.rescale.storedOf(window->high)));
    }
    if (window && window->width() > 0 && std::isfinite(window->width())) scale.window = window;
    return scale;
}

std::optional<ValueRange> paddingOf(const DataSet& data, ElementType sampleType) {
    std::optional<ValueRange> padding;
    withElementType(sampleType, [&]<class T>(T) {
        if constexpr (std::is_arithmetic_v<T>) {
            const auto numberOf = [&](Tag asInteger, Tag asFloat, Tag asDouble) {
                if constexpr (std::is_floating_point_v<T>)
                    return firstOf(floatsOf<T>(data, sizeof(T) == 4 ? asFloat : asDouble));
                else
                    return storedNumberOf(data, asInteger, sampleType);
            };
            const std::optional<double> value =
                numberOf(Tag::PixelPaddingValue, Tag::FloatPixelPaddingValue, Tag::DoubleFloatPixelPaddingValue);
            if (!value || std::isnan(*value)) return;
            const std::optional<double> limit = numberOf(Tag::PixelPaddingRangeLimit, Tag::FloatPixelPaddingRangeLimit,
                                                         Tag::DoubleFloatPixelPaddingRangeLimit);
            const ValueRange stated = rangeBetween(*value, limit.value_or(*value));
            const ValueRange possible{std::max(stated.low, static_cast<double>(std::numeric_limits<T>::lowest())),
                                      std::min(stated.high, static_cast<double>(std::numeric_limits<T>::max()))};
            if (!possible.isEmpty()) padding = possible;
        }
    });
    return padding;
}

} // namespace voxray::dicom
