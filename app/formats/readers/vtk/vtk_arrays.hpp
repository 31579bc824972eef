#pragma once

#include "app/formats/open_volume.hpp"
#include "app/formats/text_header.hpp"

namespace voxray {

/// What both of VTK's formats say of an array of values on a grid.
struct VtkArray {
    QString name;
    ElementType type = ElementType::UInt8;
    std::int64_t components = 1;
    bool isOfCells = false;
    bool isActive = false;      ///< whether the file marks it as the one to show
    QStringList componentNames; ///< of the first ones, as far as any has a name
};

/// The points of a grid. Its cells lie between them.
struct VtkGrid {
    glm::ivec3 first{0}; ///< the index of the first point; the origin is at index 0
    glm::ivec3 points{1};
    glm::dvec3 origin{0};
    glm::dvec3 spacing{1};
    glm::dmat3 directions{1};

    /// From the first and last index along x, then y, then z.
    void setExtent(const HeaderField& field);
    /// From a matrix given row by row, whose columns are the axes.
    void setDirections(const HeaderField& field);
    glm::ivec3 sizeOf(bool cells) const;
    std::int64_t countOf(bool cells) const;
};

/// The index of the array to read: the active one, unless the options or the user pick another.
std::size_t chooseVtkArray(const std::vector<VtkArray>& arrays, const StorePath& path, const OpenOptions& options,
                           Notices& warnings);

void describeVtkArray(const VtkGrid& grid, const VtkArray& array, VolumeInfo& info);

/// For a mesh, or some other dataset that is no grid of voxels.
Error notVtkImage(const QString& kind);

} // namespace voxray
