#include "app/formats/bytes/input_file.hpp"
#include "app/formats/format.hpp"
#include "app/formats/readers/arrays/array_axes.hpp"
#include "app/formats/readers/hdf5/imaris.hpp"
#include "app/formats/series.hpp"
#include "app/formats/text.hpp"

#include <QJsonArray>
#include <QJsonDocument>

namespace voxray {
namespace {

/// It may follow a block of the user's, such as MATLAB's header, of 512 bytes or twice that, and so on.
bool hasSignature(const QString& path) {
    const QByteArray signature = "\x89HDF\r\n\x1a\n";
    InputFile file(path);
    for (std::int64_t offset = 0; offset < file.size(); offset = std::max<std::int64_t>(2 * offset, 512)) {
        file.seek(offset);
        if (file.read(signature.size()) == signature) return true;
    }
    return false;
}

/// Largest first. Says in `warnings` which could not even be looked at.
std::vector<Hdf5Object> volumesOf(const Hdf5Outline& outline, std::vector<std::string>& warnings) {
    std::vector<Hdf5Object> volumes;
    std::string leftOut;
    for (const auto& [path, object] : outline) {
        if (!object.shape.empty()) {
            if (productOf(object.shape) > 0) volumes.push_back(object);
        } else if (!object.obstacle.isEmpty() && leftOut.empty()) {
            leftOut = "its dataset " + inQuotes(path) + ' ' + object.obstacle.toStdString();
        }
    }
    if (volumes.empty() && !leftOut.empty()) throw Error(leftOut);
    if (volumes.empty())
        throw Error("this HDF5 file holds no dataset of numbers with 3 to 5 axes; if it links to other files, open "
                    "one of those");
    if (!leftOut.empty()) warnings.push_back(leftOut);
    std::ranges::stable_sort(volumes, std::greater(), [](const Hdf5Object& one) { return productOf(one.shape); });
    return volumes;
}

/// From HDF5's own labels, or from ilastik's.
std::vector<AxisLabel> labelsOf(const QJsonObject& attributes) {
    if (attributes.contains("DIMENSION_LABELS")) return axisLabels(attributes["DIMENSION_LABELS"]);
    const QJsonDocument tags = QJsonDocument::fromJson(attributes["axistags"].toString().toUtf8());
    std::vector<AxisLabel> labels;
    for (const QJsonValue tag : tags["axes"].toArray()) labels.push_back({tag["key"].toString()});
    return labels;
}

/// The dataset's attributes if they give a spacing, else those of the nearest group that does.
void placeDataset(const Hdf5Outline& outline, QByteArray path, const std::vector<AxisRole>& roles, VolumeInfo& info) {
    for (;; path.truncate(path.lastIndexOf('/'))) {
        const auto object = outline.find(path);
        if (object != outline.end() && placeByAttributes(object->second.attributes, roles, info)) return;
        if (path.isEmpty()) return;
    }
}

/// How NetCDF packs values.
Rescale rescaleOf(const QJsonObject& attributes) {
    const double slope = attributes["scale_factor"].toDouble(1);
    return {slope != 0 ? slope : 1, attributes["add_offset"].toDouble()};
}

std::optional<Volume> readHdf5(const QString& path, const OpenOptions& options) {
    if (!hasSignature(path)) {
        if (!InputFile(path).peek(16).startsWith("MATLAB 5.0 MAT")) return std::nullopt;
        throw Error("this MATLAB file is older than version 7.3; save it again with -v7.3");
    }
    const QStringList ownAttributes = {"DIMENSION_LABELS", "axistags", "scale_factor", "add_offset"};
    const Hdf5Outline outline =
        outlineHdf5(path, ownAttributes + spacingAttributes() + imarisAttributes(), options.progress);
    if (std::optional<Volume> volume = readImaris(path, outline, options)) return volume;
    // As a plain dataset it would lose its directions and each slice's scale, and could mirror a patient.
    if (outline.contains("/minc-2.0"))
        throw Error("this is a MINC 2 file, which cannot be read; convert it with mnc2nii");

    VolumeInfo info{.format = "hdf5"};
    const std::vector<Hdf5Object> volumes = volumesOf(outline, info.warnings);
    QStringList labels;
    for (const Hdf5Object& volume : volumes) labels.append(labelOf(volume.path, volume.shape));
    const Hdf5Object& dataset = volumes[chooseSeries(labels, {path}, options, info.warnings)];
    info.type = dataset.type;
    info.rescale = rescaleOf(dataset.attributes);
    const std::vector<AxisRole> roles = assignAxes(dataset.shape, labelsOf(dataset.attributes), info);
    placeDataset(outline, dataset.path, roles, info);
    if (dataset.isUnwritten)
        info.warnings.emplace_back("its dataset was never written, so all voxels have the fill value");

    if (mustStream(info, options))
        return streamedVolume({hdf5OnDisk(path, {dataset}, dataset.shape, roles, info, options)}, options);
    Array voxels = readHdf5Voxels(path, {dataset}, dataset.shape, info, options.progress);
    return volumeInMemory(std::move(info), std::move(voxels), stridesOf(dataset.shape, roles));
}

} // namespace

Format hdf5Format() {
    return {"HDF5", {"*.h5", "*.hdf5", "*.he5", "*.ims", "*.nxs", "*.mat"}, readHdf5};
}

} // namespace voxray
