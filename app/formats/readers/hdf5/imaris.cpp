#include "app/formats/readers/hdf5/imaris.hpp"

#include "app/formats/placement.hpp"
#include "app/formats/readers/arrays/array_levels.hpp"
#include "app/formats/series.hpp"
#include "app/formats/text.hpp"
#include "compute/pyramid/pyramid.hpp"

#include <QRegularExpression>

namespace voxray {
namespace {

/// A file may hold several, as /DataSet with /DataSetInfo, /DataSet1 with /DataSetInfo1, and so on.
struct ImarisImage {
    QByteArray suffix;
    std::int64_t timepoints = 0;
    std::int64_t channels = 0;
    Extents shape; ///< z, y, x
    int level = 0;

    QByteArray channelPath(std::int64_t timepoint, std::int64_t channel) const {
        return "/DataSet" + suffix + "/ResolutionLevel " + QByteArray::number(level) + "/TimePoint " +
               QByteArray::number(qint64{timepoint}) + "/Channel " + QByteArray::number(qint64{channel});
    }
    QByteArray infoPath() const { return "/DataSetInfo" + suffix + "/Image"; }
    Extents wholeShape() const { return {timepoints, channels, shape[0], shape[1], shape[2]}; }
};

QJsonValue attributeOf(const Hdf5Outline& outline, const QByteArray& path, const QString& name) {
    const auto object = outline.find(path);
    return object == outline.end() ? QJsonValue() : object->second.attributes[name];
}

/// Imaris writes numbers as text; some other programs do not.
std::optional<double> numberOf(const QJsonValue& value) {
    return value.isDouble() ? value.toDouble() : parseNumber<double>(value.toString().trimmed().toStdString());
}

const Hdf5Object& datasetOf(const Hdf5Outline& outline, const QByteArray& channelPath) {
    const auto dataset = outline.find(channelPath + "/Data");
    const std::string subject = "its dataset " + inQuotes(channelPath + "/Data");
    if (dataset != outline.end() && !dataset->second.obstacle.isEmpty())
        throw Error(subject + ' ' + dataset->second.obstacle.toStdString());
    if (dataset == outline.end() || dataset->second.shape.size() != 3 || dataset->second.isUnwritten)
        throw Error(subject + " is missing or holds no voxels; export the file again");
    return dataset->second;
}

/// Datasets are padded to whole chunks.
Extents trueShapeOf(const Hdf5Outline& outline, const ImarisImage& image) {
    Extents shape;
    for (const QString axis : {"Z", "Y", "X"}) {
        std::optional<double> length = numberOf(attributeOf(outline, image.channelPath(0, 0), "ImageSize" + axis));
        if (!length && image.level == 0) length = numberOf(attributeOf(outline, image.infoPath(), axis));
        if (!length || !(*length >= 1 && *length < 1e15) || *length != std::floor(*length))
            throw Error("it gives no whole number as its ImageSize" + axis.toStdString() + "; export the file again");
        shape.push_back(static_cast<std::int64_t>(*length));
    }
    return shape;
}

std::vector<ImarisImage> imagesOf(const Hdf5Outline& outline) {
    static const QRegularExpression finest(
        R"(^/DataSet(\d*)/ResolutionLevel 0/TimePoint (\d{1,9})/Channel (\d{1,9})$)");
    std::map<QByteArray, ImarisImage> bySuffix;
    for (const auto& [path, object] : outline) {
        const QRegularExpressionMatch match = finest.match(QString(path));
        if (!match.hasMatch()) continue;
        ImarisImage& image = bySuffix[match.captured(1).toLatin1()];
        image.timepoints = std::max<std::int64_t>(image.timepoints, match.captured(2).toInt() + 1);
        image.channels = std::max<std::int64_t>(image.channels, match.captured(3).toInt() + 1);
    }
    std::vector<ImarisImage> images;
    for (auto& [suffix, image] : bySuffix) {
        image.suffix = suffix;
        image.shape = trueShapeOf(outline, image);
        images.push_back(image);
    }
    std::ranges::stable_sort(images, std::greater(),
                             [](const ImarisImage& one) { return productOf(one.wholeShape()); });
    return images;
}

/// The extents are the outer faces of the outer voxels.
void placeByExtents(const Hdf5Outline& outline, const ImarisImage& image, VolumeInfo& info) {
    glm::dvec3 spacing(1), origin(0);
    for (int axis = 0; axis < 3; ++axis) {
        const auto extent = [&](const QString& end) {
            return numberOf(attributeOf(outline, image.infoPath(), end + QString::number(axis)));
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
    info.unit = lengthUnit(attributeOf(outline, image.infoPath(), "Unit").toString("um")).symbol;
}

/// Sets the sizes and the type in `info`.
std::vector<Hdf5Object> datasetsOf(const Hdf5Outline& outline, const ImarisImage& image, VolumeInfo& info) {
    assignAxes(image.wholeShape(), {{"t"}, {"c"}, {"z"}, {"y"}, {"x"}}, info);
    std::vector<Hdf5Object> datasets;
    for (int timepoint = 0; timepoint < info.timepoints; ++timepoint)
        for (int channel = 0; channel < info.channels; ++channel)
            datasets.push_back(datasetOf(outline, image.channelPath(timepoint, channel)));
    info.type = datasets.front().type;
    return datasets;
}

/// All levels have the same extents.
Volume streamedImaris(const QString& path, const Hdf5Outline& outline, ImarisImage image, const VolumeInfo& finest,
                      const OpenOptions& options) {
    std::vector<VoxelsOnDisk> levels;
    for (VolumeInfo info = finest; outline.contains(image.channelPath(0, 0)); ++image.level) {
        try {
            image.shape = trueShapeOf(outline, image);
            const std::vector<Hdf5Object> datasets = datasetsOf(outline, image, info);
            if (!levels.empty()) requireCoarser(info, levels.back().volume.info);
            info.worldFromVoxel =
                finest.worldFromVoxel * finestFromShrunk(glm::dvec3(finest.size) / glm::dvec3(info.size));
            levels.push_back(
                hdf5OnDisk(path, datasets, image.shape, {AxisRole::Z, AxisRole::Y, AxisRole::X}, info, options));
        } catch (const Error& error) {
            if (levels.empty()) throw;
            levels.front().volume.info.warnings.push_back(unusedLevels(image.level, error));
            break;
        }
    }
    return streamedVolume(std::move(levels), options);
}

} // namespace

QStringList imarisAttributes() {
    return {"ImageSizeX", "ImageSizeY", "ImageSizeZ", "X",       "Y",       "Z",   "ExtMin0",
            "ExtMin1",    "ExtMin2",    "ExtMax0",    "ExtMax1", "ExtMax2", "Unit"};
}

std::optional<Volume> readImaris(const QString& path, const Hdf5Outline& outline, const OpenOptions& options) {
    const std::vector<ImarisImage> images = imagesOf(outline);
    if (images.empty()) return std::nullopt;
    QStringList labels;
    for (const ImarisImage& image : images) labels.append(labelOf("DataSet" + image.suffix, image.wholeShape()));
    VolumeInfo info{.format = "imaris"};
    const ImarisImage& image = images[chooseSeries(labels, {path}, options, info.warnings)];
    const std::vector<Hdf5Object> datasets = datasetsOf(outline, image, info);
    placeByExtents(outline, image, info);
    if (mustStream(info, options)) return streamedImaris(path, outline, image, info, options);
    Array voxels = readHdf5Voxels(path, datasets, image.shape, info, options.progress);
    return volumeInMemory(std::move(info), std::move(voxels));
}

} // namespace voxray
