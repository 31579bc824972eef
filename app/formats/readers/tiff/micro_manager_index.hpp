#pragma once

#include "app/formats/readers/slices/stack.hpp"

#include <QJsonDocument>
#include <QJsonObject>

// Which plane each page of a Micro-Manager acquisition is. All throw `Error` for what is cut short.
namespace voxray {

/// What follows the TIFF header.
struct AcquisitionHeader {
    bool isNdTiff = false; ///< of version 2 or later, whose index is a file of its own
    QJsonObject summary;
    QJsonDocument display;
    std::vector<quint32> indexMap; ///< channel, slice, frame, position and directory of each image
};

/// Nothing if the file has no such header.
std::optional<AcquisitionHeader> acquisitionHeaderOf(const StorePath& path);

/// The name, and the number or word, of each axis besides channel, slice and time.
using StagePosition = std::vector<std::tuple<QString, double, QString>>;

struct IndexedImage {
    StagePosition position;
    qsizetype channel = 0; ///< −1 if it has only a name
    QString channelName;
    double slice = 0;
    double time = 0;
    StorePath path;
    std::int64_t offset = 0; ///< of its directory, or of its pixels
    bool pointsAtPixels = false;
};

/// By the index map, or else by each page's own notes, as after a crash.
std::vector<IndexedImage> imagesInFile(const StorePath& path, const AcquisitionHeader& header);

StorePath ndTiffIndexBeside(const StorePath& path);
/// Those of all files. None if there is no index, or it does not name this file.
std::vector<IndexedImage> imagesInNdTiffIndex(const StorePath& path);

/// The JSON that each page has in a private tag.
QJsonObject imageNotesOf(const Plane& plane);

} // namespace voxray
