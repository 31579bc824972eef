#pragma once

#include "app/formats/readers/tiff/imagej_metadata.hpp"

#include <QByteArray>

#include <glm/vec2.hpp>

namespace voxray {

/// What only the first page has. What is empty is left out.
struct FirstPageTags {
    QByteArray description;
    QByteArray record; ///< Voxray's own
    ImageJTagValues imageJ;
    QByteArray colourMap;
};

/// All of an uncompressed TIFF file but its pixels, in the host's byte order. ImageJ reads only the first page's tags
/// and expects all planes to follow each other, which libtiff cannot arrange. So the file is `start`, the planes, and
/// then the tags of each further page.
class TiffTags {
public:
    /// The file is a BigTIFF if asked, or if it would pass 4 GB.
    TiffTags(VolumeInfo info, FirstPageTags first, glm::dvec2 pixelsPerUnit, bool asksForBigTiff);

    bool isBigTiff() const { return isBigTiff_; }
    std::uint64_t pageCount() const { return pageCount_; }

    QByteArray start() const;
    /// `page` counts from 0, and is not the first.
    QByteArray ofFurtherPage(std::uint64_t page) const;

private:
    void measure();
    std::uint64_t offsetOfTags(std::uint64_t page) const;
    QByteArray tagsOf(std::uint64_t page) const;

    VolumeInfo info_;
    FirstPageTags first_;
    glm::dvec2 pixelsPerUnit_;
    bool isBigTiff_;
    int samples_;
    std::uint64_t pageCount_;
    std::uint64_t planeBytes_;
    std::uint64_t pixelsStart_ = 0;
    std::uint64_t furtherTagBytes_ = 0;
};

} // namespace voxray
