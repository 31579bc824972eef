#pragma once

#include "app/formats/readers/dicom/stacks.hpp"
#include "app/formats/writers/source_image.hpp"

namespace voxray::dicom {

/// The images that a segmentation refers to.
class SourceSeries {
public:
    /// Of several among the paths, the one on whose grid the labels lie. Throws `Error` unless that leaves one.
    SourceSeries(const SourceImage& source, const VolumeInfo& labels, const Progress& progress);
    SourceSeries(const SourceSeries&) = delete;
    SourceSeries& operator=(const SourceSeries&) = delete;

    const Stack& stack() const { return stack_; }
    /// As it opens.
    const VolumeInfo& grid() const { return grid_; }
    /// At each position, the image that was taken first.
    const Member& slice(std::size_t level) const { return stack_.levels[level].front(); }
    std::size_t sliceCount() const { return stack_.levels.size(); }
    /// Whether those are the grid's planes, one for one.
    bool isEven() const { return isEven_; }
    /// Of one slice, where it truly lies.
    VolumeInfo gridOf(std::size_t level) const;
    /// Of all images that were met, in this series or another.
    QStringList imagePaths() const;

private:
    std::vector<Image> images_;
    Stack stack_; ///< borrows from those
    VolumeInfo grid_;
    bool isEven_ = false;
};

} // namespace voxray::dicom
