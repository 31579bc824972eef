#pragma once

#include "app/formats/readers/dicom/frame_attributes.hpp"
#include "compute/volume/semantics.hpp"

#include <QStringList>

namespace voxray::dicom {

enum class SegmentationType {
    Binary,     ///< each frame is the mask of one segment
    Fractional, ///< each frame gives one segment's probability, or its share of each pixel
    LabelMap    ///< each pixel is a segment's number
};

/// What a segmentation's header says.
struct Segments {
    SegmentationType type = SegmentationType::Binary;
    int wholeFraction = 255; ///< the stored number that stands for 1
    int background = 0;      ///< the stored number that stands for no segment in a label map
    int labelOfZero = 0;     ///< since the label 0 is no segment, a segment of that number gets another
    LabelTable descriptions; ///< by label
    QStringList sourceSeries;

    int labelOf(int number) const { return number == 0 ? labelOfZero : number == background ? 0 : number; }
    /// The label of a frame's segment. A label map's frames have none.
    int segmentOf(const FrameAttributes& frame) const;
};

bool isSegmentation(const DataSet& data);
Segments segmentsOf(const DataSet& data);

} // namespace voxray::dicom
