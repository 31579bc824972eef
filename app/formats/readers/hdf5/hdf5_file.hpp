#pragma once

#include "app/formats/readers/arrays/array_axes.hpp"
#include "app/formats/readers/hdf5/isolation.hpp"
#include "app/formats/streaming/streamed_volume.hpp"

#include <QJsonObject>
#include <QStringList>

#include <map>

namespace voxray {

/// A group or a dataset.
struct Hdf5Object {
    QByteArray path;        ///< such as "/exchange/data"
    QJsonObject attributes; ///< each a number, a text, or a list of those
    Extents shape;          ///< empty unless it is a dataset of numbers with 3 to 5 axes
    Extents chunkShape;     ///< empty unless it is chunked
    ElementType type = ElementType::UInt8;
    bool isUnwritten = false;
    QString obstacle; ///< "cause; way out", if the dataset cannot be read
};

/// By path; the root's is empty.
using Hdf5Outline = std::map<QByteArray, Hdf5Object>;

/// Each object once, with those of its attributes that are named. Soft and external links are not followed.
Hdf5Outline outlineHdf5(const QString& path, const QStringList& attributeNames, const Progress& progress);

/// The voxels that `info` describes: the box of `shape` at the start of each dataset, one after the other.
Array readHdf5Voxels(const QString& path, const std::vector<Hdf5Object>& datasets, const Extents& shape,
                     const VolumeInfo& info, const Progress& progress);

/// The same as it is read box by box: one dataset whose axes have those roles, or else one for each field.
VoxelsOnDisk hdf5OnDisk(const QString& path, const std::vector<Hdf5Object>& datasets, const Extents& shape,
                        const std::vector<AxisRole>& roles, VolumeInfo info, const OpenOptions& options);

/// Far longer than the library computes on any sound object, or on a few megabytes of voxels.
inline constexpr std::chrono::seconds hdf5Patience{4};

inline void runHdf5Job(const IsolatedJob& job) {
    if (!runIsolated(job))
        throw Error("the file is damaged: the HDF5 library crashes or hangs on it; copy or export it again");
}

} // namespace voxray
