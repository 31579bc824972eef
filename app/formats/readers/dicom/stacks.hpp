#pragma once

#include "app/formats/readers/dicom/image.hpp"

#include <QStringList>

namespace voxray::dicom {

/// A slice with the file that it comes from, both borrowed.
struct Member {
    const Image* image = nullptr;
    const Slice* slice = nullptr;
    glm::dvec3 position{0}; ///< the slice's own, or one made up for it
    double height = 0;      ///< of that position, along the stack's normal
};

enum class Placement {
    InPatient,  ///< by position and orientation
    ByLocation, ///< at known distances, in an unknown direction
    ByNumber,   ///< in the order of their numbers, for want of better
    InTime      ///< all at one place
};

/// Parallel slices of one series, size and kind: what can become one volume.
struct Stack {
    Orientation orientation;
    glm::dvec2 pixelSpacing{1};
    Placement placement = Placement::InPatient;
    std::size_t duplicates = 0;  ///< files or frames that were left out as copies
    QString part;                ///< what tells it from others of its series and kind, such as "acquisition 2"
    bool showsFractions = false; ///< of a fractional segmentation, in place of labels

    /// The members at each position, in the order of their acquisition. Positions ascend.
    std::vector<std::vector<Member>> levels;

    const Image& image() const { return *levels.front().front().image; }
    const Slice& slice() const { return *levels.front().front().slice; }
    std::size_t sliceCount() const;
    std::size_t mostRepeats() const; ///< of any position
    std::vector<double> heights() const;
    QStringList paths() const;
};

/// Before they are split into parts, such as acquisitions.
std::vector<Stack> undividedStacksOf(const std::vector<Image>& images);

/// Volumes come before localisers and loose pictures, and segmentations last. Then those with more slices come first.
std::vector<Stack> stacksOf(const std::vector<Image>& images);

/// Such as "Thorax 1.0 (CT, no. 3, 512×512×310)".
QString labelOf(const Stack& stack);

} // namespace voxray::dicom
