#include "app/formats/readers/dicom/tables.hpp"

#include <QtEndian>

namespace voxray::dicom {

Table tableFrom(const QByteArray& descriptor, const QByteArray& data, bool isSigned) {
    const auto word = [](const QByteArray& bytes, qsizetype index) {
        return qFromLittleEndian<std::uint16_t>(bytes.constData() + 2 * index);
    };
    if (descriptor.size() != 6) throw damaged("its lookup table is not described");
    const qsizetype count = word(descriptor, 0) == 0 ? 65536 : word(descriptor, 0);
    // Entries of 8 bits should be packed, but some writers give each a word.
    const bool isPacked = data.size() < 2 * count && word(descriptor, 2) <= 8;
    if (data.size() < (isPacked ? count : 2 * count)) throw damaged("its lookup table is shorter than it says");

    Table table{.firstIndex = isSigned ? static_cast<std::int16_t>(word(descriptor, 1)) : word(descriptor, 1)};
    for (qsizetype index = 0; index < count; ++index)
        table.entries.push_back(isPacked ? static_cast<std::uint8_t>(data[index]) : word(data, index));
    table.isDeep = word(descriptor, 2) > 8 || std::ranges::max(table.entries) > 255;
    return table;
}

std::vector<Table> paletteOf(const DataSet& data, bool isSigned) {
    if (!data.has(Tag::RedPaletteData)) throw unsupported("a palette that is missing or segmented");
    std::vector<Table> tables;
    for (const int channel : {0, 1, 2})
        tables.push_back(tableFrom(data.bytes(Tag::RedPaletteDescriptor + channel),
                                   data.bytes(Tag::RedPaletteData + channel), isSigned));
    return tables;
}

} // namespace voxray::dicom
