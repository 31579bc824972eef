#include "app/formats/readers/hdf5/imaris.hpp"

#include "app/formats/placement.hpp"
#include "app/formats/readers/arrays/array_attributes.hpp"
#include "app/formats/readers/hdf5/hdf5_fields.hpp"
#include "app/formats/series.hpp"
#include "app/formats/text.hpp"
#include "compute/pyramid/pyramid.hpp"

#include <QDateTime>
#include <QRegularExpression>

namespace voxray {
namespace {

/// Each is an attribute, and finding one among thousands is slow.
constexpr int imarisTimesRead = 64;

/// A file may hold several, as /DataSet with /DataSetInfo, /DataSet1 with /DataSetInfo1, and so on.
struct ImarisImage {
    QByteArray suffix;
    std::int64_t timepoints = 0;
    std::int64_t channels = 0;
    Extents shape; ///< z, y, x

    QByteArray levelPath(int level) const {
        return "/DataSet" + suffix + "/ResolutionLevel " + QByteArray::number(level);
    }
    QByteArray channelPath(int level, int timepoint = 0, int channel = 0) const {
        return levelPath(level) + "/TimePoint " + QByteArray::number(timepoint) + "/Channel " +
               QByteArray::number(channel);
    }
    QByteArray infoPath(const QByteArray& section = "Image") const { return "/DataSetInfo" + suffix + '/' + section; }
    Extents wholeShape() const { return {timepoints, channels, shape[0], shape[1], shape[2]}; }
};

/// Imaris writes numbers as text; some other programs do not.
std::optional<double> numberOf(const QJsonValue& value) {
    const std::vector<double> numbers = numbersOfAttribute(value);
    return numbers.size() == 1 ? std::optional(numbers.front()) : std::nullopt;
}

/// Datasets are padded to whole chunks.
Extents trueShapeOf(const Hdf5Outline& outline, const ImarisImage& image, int level) {
    outline.requireUnbroken(image.channelPath(level));
    Extents shape;
    for (const QString axis : {"Z", "Y", "X"}) {
        std::optional<double> length = numberOf(outline.attribute(image.channelPath(level), "ImageSize" + axis));
        if (!length && level == 0) length = numberOf(outline.attribute(image.infoPath(), axis));
        if (!length || !(*length >= 1 && *length < 1e15) || *length != std::floor(*length))
            throw Error("it gives no whole number as its ImageSize" + axis.toStdString() + "; export the file again");
        shape.push_back(static_cast<std::int64_t>(*length));
    }
    return shape;
}

std::vector<ImarisImage> imagesOf(const Hdf5Outline& outline) {
    static const QRegularExpression imageName(R"(^DataSet\d*$)"), timeName(R"(^TimePoint \d{1,9}$)"),
        channelName(R"(^Channel \d{1,9}$)");
    const auto countWith = [](const QByteArray& name) { return std::int64_t{name.split(' ').last().toInt()} + 1; };
    std::vector<ImarisImage> images;
    for (const QByteArray& name : outline.membersOf({})) {
        if (!QString(name).contains(imageName)) continue;
        ImarisImage image{name.mid(QByteArrayView("DataSet").size())};
        for (const QByteArray& time : outline.membersOf(image.levelPath(0))) {
            if (!QString(time).contains(timeName)) continue;
            image.timepoints = std::max(image.timepoints, countWith(time));
            for (const QByteArray& channel : outline.membersOf(image.levelPath(0) + '/' + time))
                if (QString(channel).contains(channelName))
                    image.channels = std::max(image.channels, countWith(channel));
        }
        if (image.channels == 0) continue;
        image.shape = trueShapeOf(outline, image, 0);
        images.push_back(image);
    }
    std::ranges::stable_sort(images, std::greater(),
                             [](const ImarisImage& one) { return productOf(one.wholeShape()); });
    return images;
}

/// The extents are the outer faces of the outer voxels.
void placeByExtents(const Hdf5Outline& outline, const ImarisImage& image, VolumeInfo& info) {
    outline.requireUnbroken(image.infoPath());
    glm::dvec3 spacing(1), origin(0);
    for (int axis = 0; axis < 3; ++axis) {
        const auto extent = [&](const QString& end) {
            return numberOf(outline.attribute(image.infoPath(), end + QString::number(axis)));
        };
        const std::optional<double> from = extent("ExtMin"), to = extent("ExtMax");
        if (!from || !to) {
            info.warnings.emplace_back("it does not give all its extents as numbers, so voxels are shown as cubes");
            return;
        }
        spacing[axis] = (*to - *from) / info.size[axis];
        origin[axis] = *from + spacing[axis] / 2;
    }
    info.worldFromVoxel = placedGrid(info.size, spacing, glm::dmat3(1), origin);
    info.unit = lengthUnit(outline.attribute(image.infoPath(), "Unit").toString("um")).symbol;
}

ChannelDescription imarisChannelAt(const Hdf5Outline& outline, const QByteArray& path) {
    ChannelDescription channel;
    const QString name = outline.attribute(path, "Name").toString().trimmed();
    if (name != "(name not specified)") channel.name = printable(name.toStdString());
    // With a colour table, this is only what was chosen before it.
    const std::vector<double> colour = numbersOfAttribute(outline.attribute(path, "Color"));
    if (colour.size() >= 3 && outline.attribute(path, "ColorMode") != "TableColor")
        channel.colour = glm::clamp(glm::dvec3(colour[0], colour[1], colour[2]), 0.0, 1.0);
    const std::vector<double> range = numbersOfAttribute(outline.attribute(path, "ColorRange"));
    if (range.size() == 2 && range[0] < range[1]) channel.displayRange = ValueRange{range[0], range[1]};
    return channel;
}

/// In seconds from the first, as far as they are given, such as "2005-04-05 00:05:57.000".
std::vector<double> imarisTimesOf(const Hdf5Outline& outline, const ImarisImage& image) {
    std::vector<double> times;
    QDateTime first;
    for (int number = 1; number <= image.timepoints; ++number) {
        const QString text =
            outline.attribute(image.infoPath("TimeInfo"), "TimePoint" + QString::number(number)).toString().trimmed();
        const QDateTime time = QDateTime::fromString(text.section('.', 0, 0).replace(' ', 'T') + 'Z', Qt::ISODate);
        if (!time.isValid()) break;
        if (number == 1) first = time;
        times.push_back(static_cast<double>(first.secsTo(time)) + ("0." + text.section('.', 1)).toDouble());
    }
    return times;
}

} // namespace

QStringList imarisAttributes() {
    QStringList names{"ImageSizeX", "ImageSizeY", "ImageSizeZ", "X",         "Y",         "Z",
                      "ExtMin0",    "ExtMin1",    "ExtMin2",    "ExtMax0",   "ExtMax1",   "ExtMax2",
                      "Unit",       "Name",       "Color",      "ColorMode", "ColorRange"};
    for (int number = 1; number <= imarisTimesRead; ++number) names.append("TimePoint" + QString::number(number));
    return names;
}

std::optional<Volume> readImaris(const Hdf5Outline& outline, const OpenOptions& options) {
    const std::vector<ImarisImage> images = imagesOf(outline);
    if (images.empty()) return std::nullopt;
    QStringList labels;
    for (const ImarisImage& image : images) labels.append(labelOf("DataSet" + image.suffix, image.wholeShape()));
    VolumeInfo info{.format = "imaris"};
    const ImarisImage& image = images[chooseSeries(labels, {outline.path.key}, options, info.warnings)];
    assignAxes(image.wholeShape(), {{"t"}, {"c"}, {"z"}, {"y"}, {"x"}}, info);
    placeByExtents(outline, image, info);
    for (int channel = 0; channel < info.channels; ++channel)
        info.semantics.channels.push_back(
            imarisChannelAt(outline, image.infoPath("Channel " + QByteArray::number(channel))));
    info.timeStep = usualStepOf(imarisTimesOf(outline, image), "timepoints", info.warnings);
    if (info.timeStep.value_or(0) < 0) info.timeStep.reset();

    // All levels have the same extents.
    const auto levelAt = [&](int index) {
        Hdf5Level level{.shape = trueShapeOf(outline, image, index)};
        for (int timepoint = 0; timepoint < info.timepoints; ++timepoint)
            for (int channel = 0; channel < info.channels; ++channel)
                level.datasets.push_back(
                    fieldDatasetAt(outline, image.channelPath(index, timepoint, channel) + "/Data"));
        const glm::dvec3 size(level.shape[2], level.shape[1], level.shape[0]);
        level.worldFromVoxel = info.worldFromVoxel * finestFromShrunk(glm::dvec3(info.size) / size);
        return level;
    };
    int levelCount = 1;
    while (levelCount < 32 && outline.find(image.channelPath(levelCount)) != nullptr) ++levelCount;
    return volumeOfHdf5Levels(outline, info, levelCount, levelAt, options);
}

} // namespace voxray
