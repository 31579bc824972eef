#pragma once

#include "compute/volume/field.hpp"

namespace voxray {

/// How plainly a field is a label map: whole numbers, none below −1, in regions of one value each.
enum class LabelEvidence {
    None,
    Weak,   ///< the regions' values rise in order, as a ramp's do, or there is only one
    Fair,   ///< a few round numbers, as a phantom has too
    Strong, ///< a few other numbers
    Certain ///< the file says so, or the regions are counted off, or many
};

/// Reads about a million voxels at most, from where the field's summary shows edges.
LabelEvidence labelEvidenceOf(const Field& field);

/// Of a volume with one channel, by its first timepoint. Reads all of it only while it may be labels.
LabelEvidence labelEvidenceOf(const Volume& volume, const Progress& progress = {});

/// Whether a value between two of its own would pass for a third label. Between 0 and 1 it is a fraction, unless
/// the file says otherwise.
bool forbidsInterpolation(const Volume& volume);

} // namespace voxray
