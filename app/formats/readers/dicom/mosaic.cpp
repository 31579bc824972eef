#include "app/formats/readers/dicom/image.hpp"

#include <QHash>
#include <QtEndian>

namespace voxray::dicom {
namespace {

/// The fields of a CSA header, as numbers. After 16 bytes come the fields: each has 84 bytes that hold its name and its
/// count of items, and each item has 16 that hold its length, and then text, padded to a multiple of 4.
QHash<QByteArray, QList<double>> csaFields(const QByteArray& header) {
    constexpr qsizetype nameBytes = 64, itemCountAt = 76, fieldBytes = 84, lengthAt = 4, itemBytes = 16;
    const auto wordAt = [&](qsizetype at) -> qsizetype { return qFromLittleEndian<quint32>(header.constData() + at); };
    const auto textAt = [&](qsizetype at, qsizetype length) { return QByteArray(header.mid(at, length).constData()); };

    QHash<QByteArray, QList<double>> fields;
    if (!header.startsWith("SV10")) return fields;
    for (qsizetype at = 16; at + fieldBytes <= header.size();) {
        QList<double>& values = fields[textAt(at, nameBytes)];
        qsizetype items = wordAt(at + itemCountAt);
        for (at += fieldBytes; items > 0 && at + itemBytes <= header.size(); --items) {
            const qsizetype length = wordAt(at + lengthAt);
            if (length > 0) values.append(textAt(at + itemBytes, length).trimmed().toDouble());
            at += itemBytes + (length + 3) / 4 * 4;
        }
    }
    return fields;
}

constexpr int mostTiles = 4096;

int tilesAcross(double count) {
    return static_cast<int>(std::ceil(std::sqrt(std::floor(count))));
}

glm::ivec2 tileSizeOf(const Slice& mosaic, glm::ivec2 tiles) {
    if (mosaic.size % tiles != glm::ivec2(0)) throw damaged("its mosaic does not divide into its tiles");
    return mosaic.size / tiles;
}

} // namespace

std::vector<Slice> tilesOfMosaic(const DataSet& data, const Slice& mosaic) {
    const QHash<QByteArray, QList<double>> fields = csaFields(data.bytes(data.placeOf(siemens::csaImageHeader)));
    const double count = fields.value("NumberOfImagesInMosaic").value(0);
    const QList<double> stated = fields.value("SliceNormalVector");
    const double alongNormal =
        mosaic.orientation
            ? glm::dot(mosaic.orientation->normal(), glm::dvec3(stated.value(0), stated.value(1), stated.value(2)))
            : 0;
    // Tiles may run against the normal, so without this header the patient could be mirrored.
    if (!(count >= 1 && count <= mostTiles) || !(std::abs(alongNormal) > 0.5) || !mosaic.position || !mosaic.spacing ||
        !mosaic.depth())
        throw Error("is a Siemens mosaic that lacks the header needed to unpack it; export it with private attributes");

    const int across = tilesAcross(count);
    Slice tile = mosaic;
    tile.size = tileSizeOf(mosaic, glm::ivec2(across));
    // The position is that of one slice as large as the whole mosaic, centred on the first tile.
    const glm::dvec2 inset = glm::dvec2(mosaic.size - tile.size) / 2.0 * *mosaic.spacing;
    const glm::dvec3 first = *mosaic.position + inset.x * mosaic.orientation->x + inset.y * mosaic.orientation->y;
    const glm::dvec3 step = std::copysign(*mosaic.depth(), alongNormal) * mosaic.orientation->normal();

    std::vector<Slice> tiles;
    for (int index = 0; index < static_cast<int>(count); ++index) {
        tile.corner = glm::ivec2(index % across, index / across) * tile.size;
        tile.position = first + static_cast<double>(index) * step;
        tiles.push_back(tile);
    }
    return tiles;
}

std::vector<Slice> tilesOfGrid(const DataSet& data, const Slice& grid) {
    const std::vector<DataSet> items = data.items(data.placeOf(uih::tileSequence));
    if (items.empty() || items.size() > mostTiles || !grid.orientation)
        throw Error("is a United Imaging mosaic that lacks the positions needed to unpack it; export it with private "
                    "attributes");

    // Unlike Siemens's, it has no more rows than it needs.
    const auto count = static_cast<int>(items.size());
    const int across = tilesAcross(count);
    Slice tile = grid;
    tile.size = tileSizeOf(grid, {across, (count + across - 1) / across});
    std::vector<Slice> tiles;
    for (int index = 0; index < count; ++index) {
        tile.corner = glm::ivec2(index % across, index / across) * tile.size;
        tile.position = positionFrom(items[index].numbers(Tag::ImagePositionPatient));
        if (!tile.position) throw damaged("a tile of its mosaic has no position");
        tile.acquisitionKey.acquiredAt = acquisitionTimeOf(items[index]).value_or(grid.acquisitionKey.acquiredAt);
        tiles.push_back(tile);
    }
    return tiles;
}

} // namespace voxray::dicom
