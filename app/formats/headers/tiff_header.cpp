#include "app/formats/headers/header_list.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/readers/tiff/raw_tags.hpp"
#include "app/formats/readers/tiff/tiff_file.hpp"
#include "app/formats/text.hpp"

namespace voxray {
namespace {

template <class T> QString textOfNumbers(const RawTags& tags, const QByteArray& bytes, bool areFractions = false) {
    const std::vector<T> numbers = tags.numbersIn<T>(bytes);
    QStringList parts;
    for (std::size_t at = 0; at + (areFractions ? 1 : 0) < numbers.size(); at += areFractions ? 2 : 1)
        parts.append(QString::number(
            static_cast<double>(numbers[at]) / (areFractions ? static_cast<double>(numbers[at + 1]) : 1), 'g', 12));
    return parts.join(", ");
}

QString textOfTag(RawTags& tags, int code, const RawTags::Entry& entry) {
    if (entry.type == TIFF_ASCII && entry.byteCount <= limits::textHeaderBytes) return textOf(tags.textOf(code));
    if (entry.count > 64) return QString("%1 values").arg(entry.count);
    const QByteArray bytes = tags.bytesOf(code);
    switch (entry.type) {
    case TIFF_SBYTE: return textOfNumbers<qint8>(tags, bytes);
    case TIFF_SHORT: return textOfNumbers<quint16>(tags, bytes);
    case TIFF_SSHORT: return textOfNumbers<qint16>(tags, bytes);
    case TIFF_IFD:
    case TIFF_LONG:
    case TIFF_RATIONAL: return textOfNumbers<quint32>(tags, bytes, entry.type == TIFF_RATIONAL);
    case TIFF_SLONG:
    case TIFF_SRATIONAL: return textOfNumbers<qint32>(tags, bytes, entry.type == TIFF_SRATIONAL);
    case TIFF_IFD8:
    case TIFF_LONG8: return textOfNumbers<quint64>(tags, bytes);
    case TIFF_SLONG8: return textOfNumbers<qint64>(tags, bytes);
    case TIFF_FLOAT: return textOfNumbers<float>(tags, bytes);
    case TIFF_DOUBLE: return textOfNumbers<double>(tags, bytes);
    default: return textOfNumbers<quint8>(tags, bytes);
    }
}

} // namespace

void addTiffHeader(HeaderList& list, const StorePath& file) {
    TiffFile tiff(file, FileRole::Opened); // which knows the tags' names
    tiff.nextPage();
    RawTags tags({.path = file});
    for (const auto& [code, entry] : tags.entries()) {
        const TIFFField* const field = TIFFFindField(tiff.handle(), code, TIFF_ANY);
        const bool isNamed = field != nullptr && TIFFFieldIsAnonymous(field) == 0;
        list.addField(0, isNamed ? TIFFFieldName(field) : "Private", textOfTag(tags, code, entry),
                      QString::number(code));
    }
}

} // namespace voxray
