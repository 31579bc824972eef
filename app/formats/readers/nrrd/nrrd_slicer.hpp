// The keys with which 3D Slicer makes a NRRD file a segmentation or a sequence.
#pragma once

#include "app/formats/readers/nrrd/nrrd_header.hpp"
#include "compute/volume/volume.hpp"

namespace voxray {

/// Such as ".seg.nrrd" for the kind "seg".
bool hasSlicerSuffix(const QString& path, const QString& kind);

bool hasSlicerSegments(const NrrdHeader& header);

/// Whether the file's last list axis counts frames.
bool isSlicerSequence(const NrrdHeader& header);

/// Sets the time step from the frames' index values, if they are times. `label` is that of their axis.
void describeSlicerFrames(const NrrdHeader& header, const QString& label, const QString& axisUnit, VolumeInfo& info);

/// Marks a label map as such, and gives each channel the segments of its layer.
void describeSlicerSegments(const NrrdHeader& header, VolumeInfo& info);

} // namespace voxray
