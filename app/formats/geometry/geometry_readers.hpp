#pragma once

#include "compute/geometry/geometry.hpp"
#include "compute/progress.hpp"

#include <QString>

#include <string_view>

// Each reader gives positions in LPS, and throws `Error` with "cause; way out". It need not check that positions are
// finite or that indices are in range.
namespace voxray {

/// A file's bytes, unpacked.
struct GeometryBytes {
    QString path;
    std::string_view bytes;
    Progress progress;

    QByteArray shared() const { return QByteArray::fromRawData(bytes.data(), static_cast<qsizetype>(bytes.size())); }
};

Geometry readStl(const GeometryBytes& file);
Geometry readPly(const GeometryBytes& file);
Geometry readObj(const GeometryBytes& file);
Geometry readVtkGeometry(const GeometryBytes& file);
Geometry readGiftiSurface(const GeometryBytes& file);
Geometry readFreeSurferSurface(const GeometryBytes& file);
Geometry readPointTable(const GeometryBytes& file);
Geometry readFiducials(const GeometryBytes& file);
Geometry readMarkups(const GeometryBytes& file);
Geometry readTrk(const GeometryBytes& file);
Geometry readTck(const GeometryBytes& file);
Geometry readSwc(const GeometryBytes& file);
Geometry readPdb(const GeometryBytes& file);
Geometry readMmcif(const GeometryBytes& file);

// These fill only the values or the colours.
Geometry readGiftiVertexData(const GeometryBytes& file);
Geometry readFreeSurferCurv(const GeometryBytes& file);
Geometry readFreeSurferAnnot(const GeometryBytes& file);

// These are given only a file's start.
bool beginsVtkGeometry(const GeometryBytes& start);
bool beginsGiftiVertexData(const GeometryBytes& start);
bool beginsFreeSurferSurface(const GeometryBytes& start);
bool beginsFreeSurferCurv(const GeometryBytes& start);
bool beginsPointTable(const GeometryBytes& start);
bool beginsMarkups(const GeometryBytes& start);

} // namespace voxray
