#include "app/formats/readers/hdf5/hdf5_requests.hpp"

#include "app/formats/isolation/serialised.hpp"

namespace voxray {

// Not file-local, since Qt's operators for lists must find these.

QDataStream& operator<<(QDataStream& stream, const Hdf5VoxelsRequest::Dataset& dataset) {
    return stream << dataset.path << dataset.type << dataset.tileShape;
}

QDataStream& operator>>(QDataStream& stream, Hdf5VoxelsRequest::Dataset& dataset) {
    return stream >> dataset.path >> dataset.type >> dataset.tileShape;
}

QDataStream& operator<<(QDataStream& stream, const Hdf5Request& request) {
    stream << static_cast<quint8>(request.index());
    if (const auto* const outline = std::get_if<Hdf5OutlineRequest>(&request))
        stream << outline->attributeNames << outline->groups.attribute << outline->groups.pathPattern;
    if (const auto* const texts = std::get_if<Hdf5TextsRequest>(&request)) stream << texts->dataset;
    if (const auto* const voxels = std::get_if<Hdf5VoxelsRequest>(&request))
        stream << voxels->datasets << voxels->box.origin << voxels->box.size;
    return stream;
}

QDataStream& operator>>(QDataStream& stream, Hdf5Request& request) {
    quint8 index = 0;
    stream >> index;
    request = std::array<Hdf5Request, 3>{Hdf5OutlineRequest(), Hdf5TextsRequest(), Hdf5VoxelsRequest()}.at(index);
    if (auto* const outline = std::get_if<Hdf5OutlineRequest>(&request))
        stream >> outline->attributeNames >> outline->groups.attribute >> outline->groups.pathPattern;
    if (auto* const texts = std::get_if<Hdf5TextsRequest>(&request)) stream >> texts->dataset;
    if (auto* const voxels = std::get_if<Hdf5VoxelsRequest>(&request))
        stream >> voxels->datasets >> voxels->box.origin >> voxels->box.size;
    return stream;
}

} // namespace voxray
