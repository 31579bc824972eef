#include "app/options/conversion.hpp"

#include "app/formats/blame.hpp"
#include "app/formats/text.hpp"
#include "app/formats/write_volume.hpp"
#include "compute/volume/channels.hpp"
#include "compute/volume/derived.hpp"
#include "compute/volume/label_evidence.hpp"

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

bool holdsLabels(const Volume& volume, const Conversion& conversion, const Progress& progress) {
    // Floats are asked for to hold fractions, which only a plain label map has no use for.
    const bool asksForFractions = conversion.type >= ElementType::Float32;
    const LabelEvidence needed = conversion.interpolation == Interpolation::Nearest ? LabelEvidence::Weak
                                 : asksForFractions                                 ? LabelEvidence::Strong
                                                                                    : LabelEvidence::Fair;
    return labelEvidenceOf(volume, progress) >= needed;
}

/// Such as a stack's last channel, which holds the masks of the others.
bool hasChannelOfLabels(const Volume& volume) {
    for (int channel = 0; channel < volume.info.channels && volume.info.channels > 1 && !volume.info.isColour;
         ++channel)
        if (forbidsInterpolation(channelOf(volume, channel))) return true;
    return false;
}

Volume converted(Volume volume, const Conversion& conversion, bool storesLabelsApart, const Progress& progress) {
    const bool resamples = conversion.spacing || conversion.size;
    Semantics& semantics = volume.info.semantics;
    if (conversion.interpolation == Interpolation::Linear) {
        if (semantics.content == Content::Labels && (resamples || storesLabelsApart))
            semantics = {.content = Content::Values};
    } else if ((resamples || storesLabelsApart) && holdsLabels(volume, conversion, stage(progress, 0, 0))) {
        semantics.content = Content::Labels;
    }
    const Interpolation interpolation = conversion.interpolation.value_or(
        semantics.content == Content::Labels || (resamples && hasChannelOfLabels(volume)) ? Interpolation::Nearest
                                                                                          : Interpolation::Linear);

    if (conversion.crop) volume = croppedTo(volume, *conversion.crop);
    // Interpolating between integers would round away what floats could hold.
    const bool widensFirst =
        resamples && conversion.type >= ElementType::Float32 && volume.info.type < ElementType::Float32;
    if (widensFirst) volume = retyped(volume, *conversion.type, progress);
    if (conversion.spacing) volume = resampledToSpacing(volume, *conversion.spacing, interpolation);
    if (conversion.size) volume = resampled(volume, *conversion.size, interpolation);
    return conversion.type && !widensFirst ? retyped(volume, *conversion.type, progress) : volume;
}

} // namespace

Notices writeConverted(Volume volume, const Conversion& conversion, const QString& path, const Progress& progress,
                       const Team& team) {
    const double converting = conversion.type ? 0.3 : 0;
    volume.info.warnings.clear(); // those of reading have been shown
    const Writer* const writer = writerFor(path);
    const bool storesLabelsApart =
        (writer != nullptr && writer->suffixes.contains(".zarr")) || path.endsWith(".seg.nrrd", Qt::CaseInsensitive);
    for (const std::string& left : std::exchange(volume.info.segmentations, {}))
        volume.info.warnings.push_back("the segmentation " + printable(left) +
                                       " is not written with its image; convert it by that path");
    blaming(path, [&] {
        volume = converted(std::move(volume), conversion, storesLabelsApart, stage(progress, 0, converting));
    });
    Notices warnings = volume.info.warnings;
    std::ranges::move(writeVolume(volume, path, stage(progress, converting, 1), team), std::back_inserter(warnings));
    return warnings;
}

} // namespace voxray
