#include "app/formats/readers/dicom/image.hpp"

#include <map>

namespace voxray::dicom {
namespace {

std::optional<Orientation> orientationFrom(const std::vector<double>& cosines) {
    if (cosines.size() != 6) return std::nullopt;
    const glm::dvec3 x(cosines[0], cosines[1], cosines[2]), y(cosines[3], cosines[4], cosines[5]);
    const auto isUnit = [](glm::dvec3 direction) { return std::abs(glm::length(direction) - 1) < 0.1; };
    if (!isUnit(x) || !isUnit(y) || !isUnit(glm::cross(x, y))) return std::nullopt;
    return Orientation{glm::normalize(x), glm::normalize(y)};
}

std::optional<glm::dvec2> pixelSpacingOf(const FrameAttributes& frame) {
    for (const Tag tag :
         {Tag::PixelSpacing, Tag::ImagerPixelSpacing, Tag::NominalScannedPixelSpacing, Tag::ImagePlanePixelSpacing}) {
        // The distance between rows comes first.
        const std::vector<double> values = frame.numbers(Tag::PixelMeasuresSequence, tag);
        if (!values.empty() && isLength(values.front()) && isLength(values.back()))
            return glm::abs(glm::dvec2(values.back(), values.front()));
    }
    return std::nullopt;
}

std::optional<double> measureOf(const FrameAttributes& frame, Tag tag) {
    const std::optional<double> length = frame.number(Tag::PixelMeasuresSequence, tag);
    return length && isLength(*length) ? length : std::nullopt;
}

Slice sliceOf(const FrameAttributes& frame, const Image& image, const ValueScales& scales) {
    // Ultrasound places its frames relative to the probe.
    const auto inVolume = positionFrom(frame.numbers(Tag::PlanePositionVolumeSequence, Tag::ImagePositionVolume));
    const bool hasValues = image.format.model == ColourModel::Grey && !image.segments;
    return {.size = image.format.size,
            .orientation = orientationFrom(frame.numbers(Tag::PlaneOrientationSequence, Tag::ImageOrientationPatient)),
            .position = positionFrom(frame.numbers(Tag::PlanePositionSequence, Tag::ImagePositionPatient)),
            .location = inVolume ? std::optional(inVolume->z) : std::nullopt,
            .spacing = pixelSpacingOf(frame),
            .pitch = measureOf(frame, Tag::SpacingBetweenSlices),
            .thickness = measureOf(frame, Tag::SliceThickness),
            .values = hasValues ? scales.of(frame) : ValueScale{},
            .type = image.segments ? FrameType{} : frameTypeOf(frame),
            .segment = image.segments ? image.segments->segmentOf(frame) : 0,
            .acquisitionKey = acquisitionKeyOf(frame)};
}

/// The segments of an image without positions, such as a radiograph, lie on the frames that they were drawn on.
void locateBySource(const std::vector<DataSet>& perFrame, std::vector<Slice>& slices) {
    std::map<int, int> counts;
    for (Slice& slice : slices) {
        const DataSet source = perFrame.empty() ? DataSet()
                                                : perFrame[slice.acquisitionKey.frame]
                                                      .firstItem(Tag::DerivationImageSequence)
                                                      .firstItem(Tag::SourceImageSequence);
        const double number = source.hint(Tag::ReferencedFrameNumber).value_or(++counts[slice.segment]);
        slice.location = (number - 1) * std::abs(slice.depth().value_or(1));
        if (!(std::abs(*slice.location) < farthestMm)) throw damaged("a frame lies impossibly far away");
    }
}

/// Gives each frame of a cine loop its time.
void timeFrames(const DataSet& data, std::vector<Slice>& slices) {
    const std::vector<double> increments = data.hints(Tag::FrameTimeVector);
    const double frameTime = data.hint(Tag::FrameTime).value_or(0);
    for (std::size_t frame = 1; frame < slices.size(); ++frame)
        slices[frame].acquisitionKey.elapsed = slices[frame - 1].acquisitionKey.elapsed +
                                               (frame < increments.size() ? increments[frame] : frameTime) / 1000;
}

/// How far each frame lies from the first along the normal, where a file gives one position for all. Empty if unknown.
std::vector<double> frameOffsets(const DataSet& data, const Image& image, std::optional<double> depth) {
    const auto isForEachFrame = [&](const std::vector<double>& values) {
        if (!values.empty() && std::ssize(values) < image.frames) throw damaged("not all of its frames have a place");
        return !values.empty();
    };
    // A dose grid gives distances or coordinates; either way their differences count.
    std::vector<double> offsets = data.numbers(Tag::GridFrameOffsetVector);
    if (isForEachFrame(offsets)) {
        for (const double first = offsets.front(); double& offset : offsets) offset -= first;
        return offsets;
    }
    if (!depth || image.isCine) return {};
    // Nuclear medicine numbers its slices. Frames without such numbers are projections.
    offsets = data.numbers(Tag::SliceVector);
    if (isForEachFrame(offsets)) {
        for (double& offset : offsets) offset = (offset - 1) * *depth;
    } else if (image.modality != "NM" || data.code(Tag::ImageType).contains("RECON")) {
        for (int frame = 0; frame < image.frames; ++frame) offsets.push_back(frame * *depth);
    }
    return offsets;
}

void spreadFrames(const DataSet& data, Image& image, std::vector<Slice>& slices) {
    const Slice first = slices.front();
    const std::vector<double> offsets = frameOffsets(data, image, first.depth());
    for (int frame = 0; frame < image.frames; ++frame) {
        Slice& slice = slices[frame];
        slice.position.reset();
        if (offsets.empty()) continue;
        if (!(std::abs(offsets[frame]) < farthestMm)) throw damaged("a frame lies impossibly far away");
        slice.location = offsets[frame];
        if (first.position && first.orientation)
            slice.position = *first.position + offsets[frame] * first.orientation->normal();
    }
    if (slices.front().position && image.modality != "NM" && !data.has(Tag::GridFrameOffsetVector))
        image.warnings.emplace_back("only its first frame has a position, so the rest are taken to follow along its "
                                    "normal; check that it is not mirrored");
}

} // namespace

std::vector<Slice> slicesOf(const DataSet& data, Image& image) {
    const std::vector<DataSet> perFrame = data.items(Tag::PerFrameFunctionalGroupsSequence);
    if (!perFrame.empty() && std::ssize(perFrame) != image.frames)
        throw damaged("it describes " + std::to_string(perFrame.size()) + " frames but says that it has " +
                      std::to_string(image.frames));
    const DataSet shared = data.firstItem(Tag::SharedFunctionalGroupsSequence);
    const DataSet detector = data.firstItem(Tag::DetectorInformationSequence);
    const ValueScales scales(data, shared, image.format.sampleType);

    const DataSet none;
    const FrameAttributes firstFrame{perFrame.empty() ? none : perFrame.front(), shared, data};
    std::vector<Slice> slices(image.frames, sliceOf(firstFrame, image, scales));
    for (int frame = 1; frame < image.frames; ++frame) {
        if (!perFrame.empty()) slices[frame] = sliceOf({perFrame[frame], shared, data}, image, scales);
        slices[frame].acquisitionKey.frame = frame;
    }
    if (image.isCine) timeFrames(data, slices);

    Slice& first = slices.front();
    if (!first.spacing)
        for (const std::optional<glm::dvec2> spacing = spacingOfRegions(data, image); Slice & slice : slices)
            if (!slice.spacing) slice.spacing = spacing;
    if (!first.position && detector.has(Tag::ImagePositionPatient)) {
        first.position = positionFrom(detector.numbers(Tag::ImagePositionPatient));
        for (const auto orientation = orientationFrom(detector.numbers(Tag::ImageOrientationPatient));
             Slice & slice : slices)
            slice.orientation = orientation;
    }
    const QString imageType = data.code(Tag::ImageType);
    if (image.segments) {
        if (!first.location && (!first.position || !first.orientation)) locateBySource(perFrame, slices);
    } else if (image.frames > 1) {
        const DataSet plane = firstFrame.holder(Tag::PlanePositionSequence, Tag::ImagePositionPatient);
        if (!plane.has(Tag::ImagePositionPatient) && !first.location) spreadFrames(data, image, slices);
    } else if (imageType.contains("MOSAIC")) {
        return tilesOfMosaic(data, first);
    } else if (imageType.contains("VFRAME") && (!first.position || data.has(data.placeOf(uih::tileSequence)))) {
        return tilesOfGrid(data, first);
    } else if (!first.position || !first.orientation) {
        first.location = data.number(Tag::SliceLocation);
        if (first.location && !(std::abs(*first.location) < farthestMm)) first.location.reset();
    }
    return slices;
}

} // namespace voxray::dicom
