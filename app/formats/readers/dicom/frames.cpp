#include "app/formats/readers/dicom/image.hpp"

#include <QStringList>

namespace voxray::dicom {
namespace {

constexpr double farthestMm = 1e9;

/// The attributes of one frame. An enhanced image keeps them in a functional group, the frame's own or a shared one;
/// a classic image has them at the top.
struct FrameAttributes {
    const DataSet& own;
    const DataSet& shared;
    const DataSet& top;

    DataSet holder(Tag group, Tag tag) const {
        for (const DataSet* const groups : {&own, &shared})
            if (DataSet item = groups->firstItem(group); item.has(tag)) return item;
        return {};
    }
    std::vector<double> numbers(Tag group, Tag tag) const {
        const DataSet item = holder(group, tag);
        return (item.has(tag) ? item : top).numbers(tag);
    }
    std::optional<double> number(Tag group, Tag tag) const {
        const std::vector<double> values = numbers(group, tag);
        return values.empty() ? std::nullopt : std::optional(values.front());
    }
};

std::optional<glm::dvec3> positionFrom(const std::vector<double>& values) {
    if (values.empty()) return std::nullopt;
    if (values.size() != 3 || !(glm::length(glm::dvec3(values[0], values[1], values[2])) < farthestMm))
        throw damaged("its position is no point in space");
    return glm::dvec3(values[0], values[1], values[2]);
}

std::optional<Orientation> orientationFrom(const std::vector<double>& cosines) {
    if (cosines.size() != 6) return std::nullopt;
    const glm::dvec3 x(cosines[0], cosines[1], cosines[2]), y(cosines[3], cosines[4], cosines[5]);
    const auto isUnit = [](glm::dvec3 direction) { return std::abs(glm::length(direction) - 1) < 0.1; };
    if (!isUnit(x) || !isUnit(y) || !isUnit(glm::cross(x, y))) return std::nullopt;
    return Orientation{glm::normalize(x), glm::normalize(y)};
}

bool isLength(double millimetres) {
    return std::abs(millimetres) > 1e-9 && std::abs(millimetres) < farthestMm;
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

std::optional<double> depthOf(const FrameAttributes& frame) {
    for (const Tag tag : {Tag::SpacingBetweenSlices, Tag::SliceThickness})
        if (const auto depth = frame.number(Tag::PixelMeasuresSequence, tag); depth && isLength(*depth)) return depth;
    return std::nullopt;
}

Rescale rescaleOf(const FrameAttributes& frame) {
    if (const auto scaling = frame.top.number(Tag::DoseGridScaling); scaling && *scaling != 0) return {*scaling, 0};
    const double slope = frame.number(Tag::PixelValueTransformationSequence, Tag::RescaleSlope).value_or(1);
    return {slope == 0 ? 1 : slope,
            frame.number(Tag::PixelValueTransformationSequence, Tag::RescaleIntercept).value_or(0)};
}

QString kindOf(const FrameAttributes& frame, const QStringList& imageType) {
    if (const auto segment = frame.number(Tag::SegmentIdentificationSequence, Tag::ReferencedSegmentNumber))
        return "segment " + QString::number(*segment);
    static const std::pair<QString, QStringList> spellings[] = {
        {localiserKind, {"LOCALIZER", "SCOUT"}}, {"phase", {"PHASE", "P"}}, {"real", {"REAL", "R"}},
        {"imaginary", {"IMAGINARY", "I"}},       {"water", {"WATER", "W"}}, {"fat", {"FAT", "F"}}};
    const QString component =
        frame.holder(Tag::MrImageFrameTypeSequence, Tag::ComplexImageComponent).code(Tag::ComplexImageComponent);
    for (const auto& [kind, words] : spellings)
        for (const QString& word : words)
            if (component == word || imageType.contains(word)) return kind;
    return {};
}

Moment momentOf(const FrameAttributes& frame) {
    const DataSet& top = frame.top;
    // These only put repeats in order, so a garbled one is no reason to refuse the image.
    const auto hint = [&](Tag tag) {
        const double value = top.code(tag).toDouble();
        return std::isfinite(value) ? value : 0;
    };
    return {.temporalIndex =
                frame.number(Tag::FrameContentSequence, Tag::TemporalPositionIndex)
                    .value_or(hint(top.has(Tag::ImageIndex) ? Tag::ImageIndex : Tag::TemporalPositionIdentifier)),
            .dimensionIndices = frame.numbers(Tag::FrameContentSequence, Tag::DimensionIndexValues),
            .acquisition = hint(Tag::AcquisitionNumber),
            .echo = frame.number(Tag::MrEchoSequence, Tag::EffectiveEchoTime)
                        .value_or(hint(top.has(Tag::EchoTime) ? Tag::EchoTime : Tag::EchoNumbers)),
            .triggerTime = frame.number(Tag::CardiacSynchronizationSequence, Tag::NominalCardiacTriggerDelayTime)
                               .value_or(hint(Tag::TriggerTime)),
            .acquiredAt = (top.code(Tag::AcquisitionDate) + top.code(Tag::AcquisitionTime)).toStdString(),
            .instance = hint(Tag::InstanceNumber)};
}

Slice sliceOf(const FrameAttributes& frame, const Image& image, const QStringList& imageType) {
    const PixelFormat& format = image.format;
    // Ultrasound places its frames relative to the probe.
    const auto inVolume = positionFrom(frame.numbers(Tag::PlanePositionVolumeSequence, Tag::ImagePositionVolume));
    return {.size = format.size,
            .orientation = orientationFrom(frame.numbers(Tag::PlaneOrientationSequence, Tag::ImageOrientationPatient)),
            .position = positionFrom(frame.numbers(Tag::PlanePositionSequence, Tag::ImagePositionPatient)),
            .location = inVolume ? std::optional(inVolume->z) : std::nullopt,
            .spacing = pixelSpacingOf(frame),
            .depth = depthOf(frame),
            .rescale = format.model == ColourModel::Grey && format.tables.empty() ? rescaleOf(frame) : Rescale{},
            .kind = kindOf(frame, imageType),
            .moment = momentOf(frame)};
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
    const std::vector<double> offsets = frameOffsets(data, image, first.depth);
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
    const QStringList imageType = data.code(Tag::ImageType).remove(' ').split('\\');

    const DataSet none;
    const FrameAttributes firstFrame{perFrame.empty() ? none : perFrame.front(), shared, data};
    std::vector<Slice> slices(image.frames, sliceOf(firstFrame, image, imageType));
    for (int frame = 1; frame < image.frames; ++frame) {
        if (!perFrame.empty()) slices[frame] = sliceOf({perFrame[frame], shared, data}, image, imageType);
        slices[frame].moment.frame = frame;
    }

    Slice& first = slices.front();
    if (!first.position && detector.has(Tag::ImagePositionPatient)) {
        first.position = positionFrom(detector.numbers(Tag::ImagePositionPatient));
        for (const auto orientation = orientationFrom(detector.numbers(Tag::ImageOrientationPatient));
             Slice & slice : slices)
            slice.orientation = orientation;
    }
    if (image.frames > 1) {
        const DataSet plane = firstFrame.holder(Tag::PlanePositionSequence, Tag::ImagePositionPatient);
        if (!plane.has(Tag::ImagePositionPatient) && !first.location) spreadFrames(data, image, slices);
    } else if (imageType.contains("MOSAIC")) {
        return tilesOfMosaic(data, first);
    } else if (!first.position || !first.orientation) {
        first.location = data.number(Tag::SliceLocation);
        if (first.location && !(std::abs(*first.location) < farthestMm)) first.location.reset();
    }
    return slices;
}

} // namespace voxray::dicom
