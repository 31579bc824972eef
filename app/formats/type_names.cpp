#include "app/formats/open_volume.hpp"
#include "app/formats/text.hpp"

namespace voxray {

std::optional<ElementType> elementTypeFromName(const QString& name) {
    // Digits count bits. A plain "long" is left out, since its width depends on who wrote it.
    static const std::pair<ElementType, QStringList> spellings[] = {
        {ElementType::UInt8, {"u8", "ui8", "uint8t", "uchar", "byte", "ubyte", "8bit"}},
        {ElementType::Int8, {"i8", "s8", "int8t", "sint8", "char", "schar", "signedchar", "sbyte"}},
        {ElementType::UInt16, {"u16", "ui16", "uint16t", "ushort", "ushortint", "16bit"}},
        {ElementType::Int16, {"i16", "s16", "int16t", "sint16", "short", "shortint", "signedshort", "signedshortint"}},
        {ElementType::UInt32, {"u32", "ui32", "uint32t", "uint"}},
        {ElementType::Int32, {"i32", "s32", "int32t", "sint32", "int", "signedint"}},
        {ElementType::UInt64, {"u64", "ui64", "uint64t", "ulonglong", "ulonglongint"}},
        {ElementType::Int64,
         {"i64", "s64", "int64t", "sint64", "longlong", "longlongint", "signedlonglong", "signedlonglongint"}},
        {ElementType::Float32, {"f32", "fp32", "float", "single", "real32"}},
        {ElementType::Float64, {"f64", "fp64", "double", "real64"}},
        {ElementType::Complex64, {"c64", "cfloat"}},
        {ElementType::Complex128, {"c128", "cdouble"}},
    };
    const QString wanted = keyword(name).replace("unsigned", "u");
    for (const auto& [type, others] : spellings)
        if (wanted.toStdString() == nameOf(type) || others.contains(wanted)) return type;
    return std::nullopt;
}

} // namespace voxray
