#include "app/options/conversion.hpp"

#include "app/files/blame.hpp"
#include "app/formats/write_volume.hpp"
#include "compute/volume/derived.hpp"

namespace voxray {
namespace {

Volume croppedTo(const Volume& volume, const std::array<IndexRange, 3>& ranges) {
    glm::ivec3 origin, size;
    for (int axis = 0; axis < 3; ++axis) {
        origin[axis] = ranges[axis].first;
        size[axis] = ranges[axis].end.value_or(volume.info.size[axis]) - origin[axis];
    }
    return cropped(volume, origin, size);
}

Volume converted(Volume volume, const Conversion& conversion, const Progress& progress) {
    if (conversion.crop) volume = croppedTo(volume, *conversion.crop);
    const bool resamples = conversion.spacing || conversion.size;
    // Interpolating between integers would round away what floats could hold.
    const bool widensFirst =
        resamples && conversion.type >= ElementType::Float32 && volume.info.type < ElementType::Float32;
    if (widensFirst) volume = retyped(volume, *conversion.type, progress);
    const Interpolation interpolation = conversion.takesNearest ? Interpolation::Nearest : Interpolation::Linear;
    if (conversion.spacing) volume = resampledToSpacing(volume, *conversion.spacing, interpolation);
    if (conversion.size) volume = resampled(volume, *conversion.size, interpolation);
    return conversion.type && !widensFirst ? retyped(volume, *conversion.type, progress) : volume;
}

} // namespace

std::vector<std::string> writeConverted(Volume volume, const Conversion& conversion, const QString& path,
                                        const Progress& progress, const Team& team) {
    const double converting = conversion.type ? 0.3 : 0;
    volume.info.warnings.clear(); // those of reading have been shown
    blaming(path, [&] { volume = converted(std::move(volume), conversion, stage(progress, 0, converting)); });
    std::vector<std::string> warnings = volume.info.warnings;
    std::ranges::move(writeVolume(volume, path, stage(progress, converting, 1), team), std::back_inserter(warnings));
    return warnings;
}

} // namespace voxray
