#pragma once

#include "app/formats/readers/arrays/array_axes.hpp"
#include "app/formats/readers/hdf5/hdf5_worker.hpp"
#include "app/formats/streaming/streamed_volume.hpp"

#include <QJsonObject>
#include <QStringList>

#include <map>

namespace voxray {

/// A group, a dataset, or a link that leads nowhere.
struct Hdf5Object {
    QByteArray path;        ///< the first of its names, such as "/exchange/data"
    QJsonObject attributes; ///< each a number, a text, or a list of those
    QByteArrayList members; ///< of a group
    Extents shape;          ///< empty unless it is a dataset of numbers
    Extents chunkShape;     ///< empty unless it is chunked
    ElementType type = ElementType::UInt8;
    bool isUnwritten = false;
    bool hasGaps = false; ///< whether it is virtual, and names no source for some elements
    bool isBrokenLink = false;
    QString obstacle;          ///< "cause; way out", if it cannot be read
    bool hasFalseSign = false; ///< a reader sets this if `type` is UInt16, but the same bits are stored as Int16

    bool isVolume() const { return shape.size() >= 3 && shape.size() <= mostAxes && productOf(shape) > 0; }
    /// Such as `its dataset "/data"`.
    std::string subject() const;
    /// Throws `Error` if it has an obstacle.
    void requireReadable() const;
    /// Of voxels that have the fill value, if it is known to have any.
    void warnOfFilling(Notices& warnings) const;
};

/// What a file holds, and what its links lead to.
struct Hdf5Outline {
    StorePath path;
    std::shared_ptr<Hdf5Worker> worker;       ///< also held by the volumes that stay on disk
    QStringList files;                        ///< that one, and all that it leads to
    std::map<QByteArray, Hdf5Object> objects; ///< each once, by path; the root's is empty
    std::map<QByteArray, QByteArray> aliases; ///< the path of each other link, and of its object

    /// By any of its names. Gives the broken link if there is one on the way, and null if nothing is there.
    const Hdf5Object* find(const QByteArray& objectPath) const;
    QJsonValue attribute(const QByteArray& objectPath, const QString& name) const;
    /// These throw `Error` if there is a broken link on the way.
    void requireUnbroken(const QByteArray& objectPath) const;
    QByteArrayList membersOf(const QByteArray& groupPath) const;
};

bool isHdf5(const StorePath& path);

/// Among the names of attributes, it asks for all.
inline constexpr const char* everyHdf5Attribute = "*";

/// With those attributes that are named.
Hdf5Outline outlineHdf5(const StorePath& path, const QStringList& attributeNames, const Progress& progress,
                        const Hdf5GroupFilter& groups = {});

/// "cause; way out", naming the first of the objects that have each obstacle.
std::string obstaclesOf(const std::vector<const Hdf5Object*>& objects);

/// The texts of a small dataset. None if it holds something else.
QStringList readHdf5Texts(const Hdf5Outline& outline, const Hdf5Object& dataset);

/// The real numbers in the box of `shape` at the start of a dataset. None if it holds something else, or millions.
std::vector<double> readHdf5Numbers(const Hdf5Outline& outline, const Hdf5Object& dataset, const Extents& shape);

/// The voxels that `info` describes: the box of `shape` at the start of each dataset, one after the other.
Array readHdf5Voxels(const Hdf5Outline& outline, const std::vector<Hdf5Object>& datasets, const Extents& shape,
                     const VolumeInfo& info, const Progress& progress);

/// The same as it is read box by box: one dataset whose axes have those roles, or else one for each field. `info` must
/// have its files.
VoxelsOnDisk hdf5OnDisk(const Hdf5Outline& outline, const std::vector<Hdf5Object>& datasets, const Extents& shape,
                        const std::vector<AxisRole>& roles, const VolumeInfo& info, const OpenOptions& options);

} // namespace voxray
