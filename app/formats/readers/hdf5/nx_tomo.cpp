#include "app/formats/readers/hdf5/scan_layouts.hpp"
#include "app/formats/text.hpp"
#include "compute/volume/slice_source.hpp"

#include <QRegularExpression>

namespace voxray {
namespace {

/// The values of image_key.
enum class ImageKey { Projection, Flat, Dark, Invalid };

/// Of such a group as /entry/instrument/detector or /entry/data.
QByteArray nxEntryOf(const QByteArray& detector) {
    const qsizetype instrument = detector.lastIndexOf("/instrument/");
    return detector.left(instrument >= 0 ? instrument : detector.lastIndexOf('/'));
}

/// The member of that name, and any others of that class.
QByteArrayList nxGroupsIn(const Hdf5Outline& outline, const QByteArray& parent, const QByteArray& name) {
    QByteArrayList paths{parent + '/' + name};
    for (const QByteArray& member : outline.membersOf(parent))
        if (member != name && outline.attribute(parent + '/' + member, "NX_class").toString() == "NX" + name)
            paths.append(parent + '/' + member);
    return paths;
}

std::vector<ImageKey> imageKeysOf(const Hdf5Outline& outline, const QByteArray& detector, std::size_t frames,
                                  Notices& warnings) {
    std::vector<ImageKey> keys(frames, ImageKey::Projection);
    // The second is the ESRF's, and also marks the views that are taken afterwards to check the alignment, with −1.
    for (const char* name : {"/image_key", "/image_key_control"}) {
        const Hdf5Object* const dataset = outline.find(detector + name);
        if (dataset == nullptr) continue;
        const std::vector<double> numbers = readHdf5Numbers(outline, *dataset, dataset->shape);
        const std::string counts = dataset->subject() + " has " + std::to_string(numbers.size()) + " keys for " +
                                   std::to_string(frames) + " frames";
        if (numbers.size() < frames) throw Error(counts + "; export the scan again");
        if (numbers.size() > frames) warnings.push_back(counts + ", so the scan seems to have ended early");
        for (std::size_t frame = 0; frame < frames; ++frame)
            if (const double key = numbers[frame]; key != 0 && keys[frame] != ImageKey::Invalid)
                keys[frame] = key == 1 ? ImageKey::Flat : key == 2 ? ImageKey::Dark : ImageKey::Invalid;
    }
    return keys;
}

Volume someFramesOf(const Volume& stack, std::vector<int> frames) {
    VolumeInfo info = stack.info;
    info.size.z = static_cast<int>(frames.size());
    return volumeOfSlices(info, [stack, frames = std::move(frames)](int z, std::span<std::byte> into) {
        readRows(stack, frames[z], 0, into);
    });
}

std::vector<FlatSeries> flatSeriesOf(const Volume& stack, const std::vector<ImageKey>& keys) {
    std::map<int, std::vector<int>> byViewsBefore;
    for (int frame = 0, views = 0; frame < std::ssize(keys); ++frame) {
        if (keys[frame] == ImageKey::Flat) byViewsBefore[views].push_back(frame);
        if (keys[frame] == ImageKey::Projection) ++views;
    }
    // Each series becomes a picture in memory, so those of a scan with very many are joined.
    const std::size_t most = 32, joined = (byViewsBefore.size() + most - 1) / most;
    std::vector<FlatSeries> all;
    for (auto next = byViewsBefore.begin(); next != byViewsBefore.end();) {
        std::vector<int> frames;
        double sum = 0;
        for (std::size_t count = 0; count < joined && next != byViewsBefore.end(); ++count, ++next) {
            frames.insert(frames.end(), next->second.begin(), next->second.end());
            sum += (next->first - 0.5) * static_cast<double>(next->second.size());
        }
        all.push_back({someFramesOf(stack, frames), sum / static_cast<double>(frames.size())});
    }
    return all;
}

/// Where NXtomo has them, or else a motor's among the axes of the frames' NXdata group, as Diamond's raw files do.
const Hdf5Object& rotationAnglesOf(const Hdf5Outline& outline, const QByteArray& detector) {
    const QByteArray entry = nxEntryOf(detector);
    const QByteArrayList plots = nxGroupsIn(outline, entry, "data");
    const Hdf5Object* const frames = outline.find(detector + "/data");
    std::vector<const Hdf5Object*> found;
    for (const QByteArray& group : nxGroupsIn(outline, entry, "sample") + plots + QByteArrayList{detector})
        if (const Hdf5Object* const angles = outline.find(group + "/rotation_angle")) found.push_back(angles);

    static const QRegularExpression motor("theta|angle|omega|(^|_)rot", QRegularExpression::CaseInsensitiveOption);
    const bool isStandard = !found.empty();
    for (const QByteArray& plot : plots) {
        if (isStandard || outline.find(plot + "/data") != frames) continue;
        // In the order of their names, so what was read back comes before what was asked for, which ends in _set.
        for (const QByteArray& name : outline.membersOf(plot)) {
            const Hdf5Object* const axis = outline.find(plot + '/' + name);
            if (axis == nullptr || (!axis->isBrokenLink && productOf(axis->shape) < frames->shape[0])) continue;
            if (QString(name).contains(motor) || axis->attributes["units"].toString().startsWith("deg"))
                found.push_back(axis);
        }
    }
    if (found.empty()) throw Error("it has no rotation_angle");
    const auto readable = std::ranges::find_if(found, [](const Hdf5Object* one) { return one->obstacle.isEmpty(); });
    return readable == found.end() ? *found.front() : **readable;
}

std::vector<double> degreesOfViews(const Hdf5Outline& outline, const QByteArray& detector,
                                   const std::vector<int>& views, std::size_t frames) {
    const Hdf5Object& dataset = rotationAnglesOf(outline, detector);
    std::vector<double> all = scanDegreesOf(outline, dataset);
    if (all.size() == views.size()) return all;
    const std::size_t keys = scanNumbersAt(outline, detector + "/image_key").size();
    if (all.size() != frames && all.size() != keys)
        throw Error(dataset.subject() + " has " + std::to_string(all.size()) + " angles for " + std::to_string(frames) +
                    " frames");
    std::vector<double> degrees(views.size());
    std::ranges::transform(views, degrees.begin(), [&](int frame) { return all[frame]; });
    return degrees;
}

void readNxGeometry(const Hdf5Outline& outline, const QByteArray& detector, StoredScan& scan) {
    Notices& warnings = scan.projections.info.warnings;
    const auto lengthIn = [&](QByteArrayList groups, const char* name) {
        for (QByteArray& group : groups) group += name;
        return scanLengthAt(outline, groups, warnings);
    };
    const auto pixelIn = [&](const QByteArrayList& groups) -> std::optional<glm::dvec2> {
        const std::optional<double> x = lengthIn(groups, "/x_pixel_size"), y = lengthIn(groups, "/y_pixel_size");
        if (!x && !y) return std::nullopt;
        return glm::dvec2(x ? *x : *y, y ? *y : *x);
    };
    const QByteArray entry = nxEntryOf(detector);
    scan.pixelMm = pixelIn({detector});
    scan.pixelAtAxisMm = pixelIn(nxGroupsIn(outline, entry, "sample"));
    scan.sourceToAxisMm = lengthIn(nxGroupsIn(outline, entry + "/instrument", "source"), "/distance");
    if (scan.sourceToAxisMm) scan.axisToDetectorMm = lengthIn({detector}, "/distance");

    const auto firstOf = [&](const char* name) {
        const std::vector<double> numbers = scanNumbersAt(outline, detector + name);
        return numbers.empty() ? 0 : numbers.front();
    };
    scan.isFlipped = {firstOf("/x_flipped") == 1, firstOf("/y_flipped") == 1};
    // Some programs count it from the middle, or write 0 for "not known".
    const double column = firstOf("/x_rotation_axis_pixel_position"), width = scan.projections.info.size.x;
    if (std::abs(column / width - 0.5) < 0.25) scan.axisColumn = column;
}

} // namespace

bool isNxTomoDetector(const Hdf5Outline& outline, const Hdf5Object& group) {
    if (group.members.contains("image_key") || group.members.contains("image_key_control")) return true;
    if (!group.path.contains("/instrument/")) return false;
    const Hdf5Object* const definition = outline.find(nxEntryOf(group.path) + "/definition");
    return definition != nullptr && keyword(readHdf5Texts(outline, *definition).value(0)) == "nxtomo";
}

StoredScan readNxTomo(const Hdf5Outline& outline, const QByteArray& detector, const OpenOptions& options) {
    Volume stack = scanFramesOf(outline, *outline.find(detector + "/data"), options);
    const std::vector<ImageKey> keys = imageKeysOf(outline, detector, stack.info.size.z, stack.info.warnings);
    const auto framesWith = [&](ImageKey key) {
        std::vector<int> frames;
        for (int frame = 0; frame < std::ssize(keys); ++frame)
            if (keys[frame] == key) frames.push_back(frame);
        return frames;
    };
    const std::vector<int> views = framesWith(ImageKey::Projection), darks = framesWith(ImageKey::Dark);
    StoredScan scan{someFramesOf(stack, views), flatSeriesOf(stack, keys)};
    if (!darks.empty()) scan.darks = someFramesOf(stack, darks);
    try {
        scan.degrees = degreesOfViews(outline, detector, views, keys.size());
    } catch (const Error& error) {
        scan.noteOnAngles = error.what();
    }
    readNxGeometry(outline, detector, scan);
    return scan;
}

} // namespace voxray
