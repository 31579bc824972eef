#include "app/formats/readers/hdf5/scan_layouts.hpp"

namespace voxray {
namespace {

std::optional<Volume> exchangeFramesAt(const Hdf5Outline& outline, const QByteArray& path, const OpenOptions& options) {
    const Hdf5Object* const dataset = outline.find(path);
    if (dataset == nullptr) return std::nullopt;
    dataset->requireReadable();
    const std::size_t rank = dataset->shape.size();
    if (rank < 2 || rank > 3 || productOf(dataset->shape) == 0 || dataset->isUnwritten) return std::nullopt;
    return scanFramesOf(outline, *dataset, options);
}

void readExchangeAngles(const Hdf5Outline& outline, const QByteArray& group, StoredScan& scan) {
    const int views = scan.projections.info.size.z;
    if (const Hdf5Object* const theta = outline.find(group + "/theta")) {
        std::vector<double> degrees = scanDegreesOf(outline, *theta);
        if (std::ssize(degrees) != views)
            throw Error("it has " + std::to_string(degrees.size()) + " angles for " + std::to_string(views) + " views");
        scan.degrees = std::move(degrees);
        return;
    }
    const auto setting = [&](const QByteArray& name) -> std::optional<double> {
        for (const char* prefix : {"/process/acquisition/rotation/", "/process/acquisition/rotation/rotation_"})
            if (const auto numbers = scanNumbersAt(outline, prefix + name); !numbers.empty()) return numbers.front();
        return std::nullopt;
    };
    const double start = setting("start").value_or(0), step = setting("step").value_or(0);
    if (step == 0) scan.noteOnAngles = "it states no angles, which in Data Exchange means from 0° to 180°";
    for (int view = 0; view < views; ++view)
        scan.degrees.push_back(step != 0 ? start + view * step : 180.0 * view / std::max(views - 1, 1));
}

void readExchangePixel(const Hdf5Outline& outline, StoredScan& scan) {
    const QByteArray detector = "/measurement/instrument/detector/";
    const QByteArray objective = "/measurement/instrument/detection_system/objective/";
    Notices& warnings = scan.projections.info.warnings;
    const auto pixelNamed = [&](const QByteArray& name) -> std::optional<glm::dvec2> {
        const std::optional<double> width =
            scanLengthAt(outline, {detector + name + "_x", detector + "x_" + name, detector + name}, warnings);
        if (!width) return std::nullopt;
        return glm::dvec2(
            *width, scanLengthAt(outline, {detector + name + "_y", detector + "y_" + name}, warnings).value_or(*width));
    };
    if (const std::optional<double> resolution = scanLengthAt(outline, {objective + "resolution"}, warnings))
        scan.pixelMm = glm::dvec2(*resolution);
    if (!scan.pixelMm) scan.pixelMm = pixelNamed("actual_pixel_size");
    if (scan.pixelMm) return;
    // The camera's own pixels lie behind a microscope.
    scan.pixelMm = pixelNamed("pixel_size");
    const std::vector<double> magnification = scanNumbersAt(outline, objective + "magnification");
    if (scan.pixelMm && !magnification.empty() && magnification.front() > 0) *scan.pixelMm /= magnification.front();
}

} // namespace

// Reconstructed volumes are kept under the same name, but alone.
bool isDataExchangeGroup(const Hdf5Outline& outline, const Hdf5Object& group) {
    return group.path.startsWith("/exchange") &&
           std::ranges::any_of(std::array{"/theta", "/data_white", "/data_dark"},
                               [&](const char* name) { return outline.find(group.path + name) != nullptr; });
}

StoredScan readDataExchange(const Hdf5Outline& outline, const QByteArray& group, const OpenOptions& options) {
    StoredScan scan{scanFramesOf(outline, *outline.find(group + "/data"), options)};
    if (const auto flats = exchangeFramesAt(outline, group + "/data_white", options)) scan.flats.push_back({*flats});
    scan.darks = exchangeFramesAt(outline, group + "/data_dark", options);
    try {
        readExchangeAngles(outline, group, scan);
    } catch (const Error& error) {
        scan.noteOnAngles = error.what();
    }
    readExchangePixel(outline, scan);
    return scan;
}

} // namespace voxray
