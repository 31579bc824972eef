#pragma once

#include "app/formats/placement.hpp"
#include "app/formats/readers/slices/stack.hpp"
#include "app/formats/readers/tiff/time_stamps.hpp"

namespace voxray {

/// A run of pages, and the plane that the first of them is.
struct OmeTiffData {
    QString fileName; ///< empty for the file that holds the XML
    std::int64_t firstPage = 0;
    std::optional<std::int64_t> pageCount; ///< all of the file's, if not set
    StackIndex firstPlane{};
};

struct OmeLength {
    double value = 0;
    LengthUnit unit;
};

struct OmeImage {
    QString name;
    QString type;
    glm::ivec2 size{1};
    StackIndex lengths{};             ///< with a channel for each sample, unlike a stack's shape
    std::array<StackAxis, 3> order{}; ///< from the fastest
    std::array<std::optional<OmeLength>, 3> spacing;
    std::array<std::optional<OmeLength>, 3> position; ///< of the first plane
    std::optional<OmeLength> lastSlicePosition;       ///< along z
    double timeIncrement = 0;
    QString timeIncrementUnit;
    TimeStamps timeStamps;
    std::vector<ChannelDescription> channels;
    std::vector<OmeTiffData> runs;
};

/// What matters here of an OME-XML document (ome-model.readthedocs.io, "OME-TIFF specification").
struct OmeDocument {
    std::vector<OmeImage> images;
    QString metadataFile; ///< set instead, if the description is in another file

    bool namesOtherFiles() const;
};

inline constexpr qsizetype omeXmlStartBytes = 4096;
/// Looks at no more than that many.
bool beginsLikeOmeXml(const QByteArray& bytes);

/// `ownName` is that of the TIFF file which holds the XML, and empty for a companion file. Throws `Error` if it is
/// damaged.
OmeDocument parseOmeXml(const QByteArray& xml, const QString& ownName);

} // namespace voxray
