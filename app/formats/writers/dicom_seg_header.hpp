#pragma once

#include "app/formats/readers/dicom/contour_filling.hpp"
#include "app/formats/writers/dicom_source_series.hpp"

namespace voxray::dicom {

struct WrittenSegment {
    LabelId label;
    LabelDescription description;
    /// By the index of the series' slice, where there are any. Each is a frame.
    std::map<std::size_t, std::vector<PixelRun>> pixels;
};

/// A binary Segmentation (PS3.3, A.51) up to the value of its Pixel Data, which is `pixelBytes` long. Segments are
/// numbered from 1 in their order, and their frames follow each other in that order.
QByteArray segmentationHeaderOf(std::span<const WrittenSegment> segments, const SourceSeries& series, bool mayOverlap,
                                std::uint32_t pixelBytes, Notices& warnings);

} // namespace voxray::dicom
