#pragma once

#include "app/formats/isolation/service.hpp"
#include "app/formats/readers/arrays/array_box.hpp"
#include "compute/array/element_type.hpp"

#include <QDataStream>
#include <QStringList>

#include <variant>

// All that the process with the HDF5 library can be asked of a file.
namespace voxray {

/// Picks among the root's groups: those with that attribute, and those whose path matches. By default, all.
struct Hdf5GroupFilter {
    QString attribute;
    QString pathPattern; ///< a regular expression, without regard to case
};

struct Hdf5OutlineRequest {
    QStringList attributeNames;
    Hdf5GroupFilter groups;
};

struct Hdf5TextsRequest {
    QByteArray dataset;
};

/// The box of each dataset, one after the other.
struct Hdf5VoxelsRequest {
    struct Dataset {
        QByteArray path;
        ElementType type = ElementType::UInt8; ///< to convert to
        Extents tileShape;                     ///< what is read in one go
    };

    QList<Dataset> datasets;
    ArrayBox box;
};

using Hdf5Request = std::variant<Hdf5OutlineRequest, Hdf5TextsRequest, Hdf5VoxelsRequest>;

QDataStream& operator<<(QDataStream& stream, const Hdf5Request& request);
QDataStream& operator>>(QDataStream& stream, Hdf5Request& request);

// The child's side of each lies beside what takes its messages.
void answerHdf5(const QByteArray& encodedPath, const Hdf5OutlineRequest& request, const MessageSink& send);
void answerHdf5(const QByteArray& encodedPath, const Hdf5TextsRequest& request, const MessageSink& send);
void answerHdf5(const QByteArray& encodedPath, const Hdf5VoxelsRequest& request, const MessageSink& send);

} // namespace voxray
