#include "app/formats/readers/tiff/imagej_metadata.hpp"

#include "app/formats/readers/tiff/raw_tags.hpp"

namespace voxray {
namespace {

// "IJIJ", "labl", "rang" and "luts", as numbers in the file's byte order.
constexpr quint32 imageJMagic = 0x494a494a, labelBlock = 0x6c61626c, rangeBlock = 0x72616e67, lutBlock = 0x6c757473;

} // namespace

ImageJMetadata imageJMetadataOf(RawTags& tags) {
    const std::vector<quint32> lengths = tags.numbersIn<quint32>(tags.bytesOf(imageJByteCountsTag));
    if (lengths.empty()) return {};
    const QByteArray bytes = tags.bytesOf(imageJMetadataTag);
    const std::vector<quint32> header = tags.numbersIn<quint32>(bytes.left(lengths.front()));
    if (header.empty() || header.front() != imageJMagic) return {};

    ImageJMetadata metadata;
    qsizetype start = lengths.front();
    std::size_t next = 1;
    for (std::size_t at = 1; at + 1 < header.size(); at += 2)
        for (quint32 done = 0; done < header[at + 1]; ++done) {
            if (next == lengths.size() || start + lengths[next] > bytes.size()) return metadata;
            const QByteArray block = QByteArray::fromRawData(bytes.data() + start, lengths[next++]);
            start += block.size();
            if (header[at] == labelBlock) {
                const std::vector<quint16> units = tags.numbersIn<quint16>(block);
                metadata.labels += QStringView(units.data(), std::ssize(units)).toString();
            } else if (header[at] == lutBlock) {
                metadata.luts.push_back(paletteOfPlanes(std::vector<quint8>(block.begin(), block.end())));
            } else if (header[at] == rangeBlock) {
                const std::vector<quint64> ends = tags.numbersIn<quint64>(block);
                for (std::size_t end = 0; end + 1 < ends.size(); end += 2)
                    metadata.ranges.push_back({std::bit_cast<double>(ends[end]), std::bit_cast<double>(ends[end + 1])});
            }
        }
    return metadata;
}

ImageJTagValues imageJTagValuesOf(const ImageJMetadata& metadata) {
    const auto bytesOf = [](const auto& values) {
        return QByteArray(reinterpret_cast<const char*>(values.data()),
                          static_cast<qsizetype>(values.size() * sizeof values.front()));
    };
    std::vector<quint32> header{imageJMagic}, lengths(1);
    QByteArray blocks;
    const auto add = [&](quint32 kind, const QByteArray& block) {
        if (header.size() == 1 || header[header.size() - 2] != kind) header.insert(header.end(), {kind, 0});
        ++header.back();
        lengths.push_back(static_cast<quint32>(block.size()));
        blocks += block;
    };
    for (const QString& label : metadata.labels) add(labelBlock, bytesOf(label));
    if (!metadata.ranges.empty()) add(rangeBlock, bytesOf(metadata.ranges));
    for (const Palette& lut : metadata.luts) add(lutBlock, planesOfPalette<quint8>(lut));
    if (header.size() == 1) return {};
    lengths.front() = static_cast<quint32>(bytesOf(header).size());
    return {bytesOf(lengths), bytesOf(header) + blocks};
}

} // namespace voxray
