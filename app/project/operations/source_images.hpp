#pragma once

#include "app/formats/writers/source_image.hpp"
#include "app/project/project.hpp"

// Which of a scene's layers is the image under a layer of labels. Painted or computed labels have no file that says so.
namespace voxray {

/// Of the layers that were read from files of that `VolumeInfo::format`: one that the labels were made from or painted
/// on, else one on their grid, else the visible one that covers most of them. Null if none meets them.
const Layer* imageUnder(const Project& project, const Layer& labels, const std::string& format);

/// For writing those labels at that path. It has no paths if the format needs none, or the scene has none.
SourceImage sourceImageFor(const Project& project, const Layer& labels, const QString& path);

} // namespace voxray
