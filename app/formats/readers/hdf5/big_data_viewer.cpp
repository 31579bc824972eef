#include "app/formats/readers/hdf5/big_data_viewer.hpp"

#include "app/formats/data_files.hpp"
#include "app/formats/placement.hpp"
#include "app/formats/readers/hdf5/hdf5_fields.hpp"
#include "app/formats/readers/hdf5/spim_data.hpp"
#include "app/formats/series.hpp"
#include "app/formats/text.hpp"
#include "compute/pyramid/pyramid.hpp"

#include <QFileInfo>
#include <QRegularExpression>

namespace voxray {
namespace {

QByteArray bdvSetupPath(int setup) {
    return "/s" + QByteArray::number(setup).rightJustified(2, '0');
}

QByteArray bdvCellsPath(int timepoint, int setup, int level) {
    return "/t" + QByteArray::number(timepoint).rightJustified(5, '0') + bdvSetupPath(setup) + '/' +
           QByteArray::number(level) + "/cells";
}

/// Java has no unsigned numbers. Only newer files state a type, and then store it as it is.
Hdf5Object bdvCellsAt(const Hdf5Outline& outline, int timepoint, int setup, int level) {
    Hdf5Object cells = fieldDatasetAt(outline, bdvCellsPath(timepoint, setup, level));
    cells.hasFalseSign =
        cells.type == ElementType::Int16 && outline.attribute(bdvSetupPath(setup), "dataType") != "int16";
    if (cells.hasFalseSign) cells.type = ElementType::UInt16;
    return cells;
}

/// The timepoints of each setup.
std::map<int, std::vector<int>> bdvViewsIn(const Hdf5Outline& outline) {
    static const QRegularExpression timeName(R"(^t\d{5,9}$)"), setupName(R"(^s\d{2,9}$)");
    std::map<int, std::vector<int>> views;
    for (const QByteArray& time : outline.membersOf({})) {
        if (!QString(time).contains(timeName)) continue;
        for (const QByteArray& setup : outline.membersOf('/' + time)) {
            const int timepoint = time.mid(1).toInt(), id = setup.mid(1).toInt();
            if (QString(setup).contains(setupName) && outline.find(bdvCellsPath(timepoint, id, 0)) != nullptr)
                views[id].push_back(timepoint);
        }
    }
    for (auto& [setup, timepoints] : views) std::ranges::sort(timepoints);
    return views;
}

/// Setups that share a grid, which are the channels of one volume.
struct BdvImage {
    Extents shape;
    ElementType type{};
    std::vector<int> timepoints;
    QString viewpoint;
    glm::dmat4 worldFromFull{1};
    std::vector<int> setups;

    bool sharesGridWith(const BdvImage& other) const {
        return shape == other.shape && type == other.type && timepoints == other.timepoints &&
               viewpoint == other.viewpoint && worldFromFull == other.worldFromFull;
    }
    Extents wholeShape() const { return {std::ssize(timepoints), std::ssize(setups), shape[0], shape[1], shape[2]}; }
};

/// A registration ends in the voxel size's unit (Fiji's export), in the shortest edge of any voxel (BigStitcher), or in
/// voxels (uncalibrated). The file does not say which, but only one gives the stated voxel size.
glm::dmat4 placementOfView(const SpimSetup& setup, int timepoint, double shortestEdge) {
    const auto stated = setup.registrations.find(timepoint);
    const glm::dmat4 registration = stated == setup.registrations.end() ? glm::dmat4(1) : stated->second;
    if (!setup.voxelSize) return registration;
    const auto misfitOf = [&](const glm::dmat4& placement) {
        const glm::dvec3 spacing = VolumeInfo{.worldFromVoxel = placement}.spacing();
        return glm::length(glm::log(spacing / *setup.voxelSize));
    };
    glm::dmat4 best = registration;
    for (const glm::dvec3 scale : {glm::dvec3(shortestEdge), *setup.voxelSize})
        if (const glm::dmat4 scaled = alignedGrid(scale) * registration; misfitOf(scaled) < misfitOf(best) - 0.01)
            best = scaled;
    return best;
}

std::vector<BdvImage> bdvImagesOf(const Hdf5Outline& outline, const std::map<int, std::vector<int>>& views,
                                  SpimData& xml) {
    double shortestEdge = HUGE_VAL;
    for (const auto& [id, setup] : xml.setups)
        if (setup.voxelSize)
            shortestEdge = std::min({shortestEdge, setup.voxelSize->x, setup.voxelSize->y, setup.voxelSize->z});
    std::vector<BdvImage> images;
    const auto add = [&](const BdvImage& image) {
        const auto same =
            std::ranges::find_if(images, [&](const BdvImage& other) { return other.sharesGridWith(image); });
        same == images.end() ? images.push_back(image) : same->setups.push_back(image.setups.front());
    };
    for (const auto& [id, timepoints] : views) {
        const SpimSetup& setup = xml.setups[id];
        // A stack may change its depth on the way.
        std::map<Extents, BdvImage> byShape;
        for (const int timepoint : timepoints) {
            const Hdf5Object cells = bdvCellsAt(outline, timepoint, id, 0);
            const BdvImage first{
                cells.shape, cells.type, {}, setup.viewpoint, placementOfView(setup, timepoint, shortestEdge), {id}};
            byShape.try_emplace(cells.shape, first).first->second.timepoints.push_back(timepoint);
        }
        for (const auto& [shape, image] : byShape) add(image);
    }
    std::ranges::stable_sort(images, std::greater(), [](const BdvImage& one) { return productOf(one.wholeShape()); });
    return images;
}

/// Each level's number and how many voxels of the full resolution one of its own spans. The first may be subsampled.
std::vector<std::pair<int, glm::dvec3>> bdvLevelsOf(const Hdf5Outline& outline, int setup) {
    const Hdf5Object* const table = outline.find(bdvSetupPath(setup) + "/resolutions");
    const std::vector<double> numbers =
        table == nullptr ? std::vector<double>() : readHdf5Numbers(outline, *table, table->shape);
    std::vector<std::pair<int, glm::dvec3>> levels;
    for (std::size_t at = 0; at + 2 < numbers.size(); at += 3) {
        const glm::dvec3 factors(numbers[at], numbers[at + 1], numbers[at + 2]);
        if (!glm::all(glm::greaterThan(factors, glm::dvec3(0)))) break;
        if (levels.empty() || factors != levels.back().second) levels.emplace_back(at / 3, factors);
    }
    if (levels.empty()) levels.emplace_back(0, 1);
    return levels;
}

Volume volumeOfBdvViews(const Hdf5Outline& outline, const std::map<int, std::vector<int>>& views, SpimData xml,
                        VolumeInfo info, const OpenOptions& options) {
    const std::vector<BdvImage> images = bdvImagesOf(outline, views, xml);
    QStringList labels;
    for (const BdvImage& image : images)
        labels.append(labelOf(bdvSetupPath(image.setups.front()).mid(1), image.wholeShape()));
    const BdvImage& image = images[chooseSeries(labels, {outline.files.front()}, options, info.warnings)];
    info.format = "bigdataviewer";
    assignAxes(image.wholeShape(), {{"t"}, {"c"}, {"z"}, {"y"}, {"x"}}, info);
    SpimSetup& first = xml.setups[image.setups.front()];
    if (first.voxelSize) info.unit = lengthUnit(first.unit).symbol;
    for (const int setup : image.setups) info.semantics.channels.push_back(xml.setups[setup].channel);
    const auto isMoved = [&](const auto& registration) {
        return registration.second != first.registrations.begin()->second;
    };
    if (info.timepoints > 1 && std::ranges::any_of(first.registrations, isMoved))
        info.warnings.emplace_back("its timepoints have different registrations, and all are placed as the first");

    const auto levels = bdvLevelsOf(outline, image.setups.front());
    const auto levelAt = [&](int index) {
        const auto& [number, factors] = levels[index];
        Hdf5Level level{.worldFromVoxel = image.worldFromFull * finestFromShrunk(factors)};
        for (const int timepoint : image.timepoints)
            for (const int setup : image.setups) {
                level.datasets.push_back(bdvCellsAt(outline, timepoint, setup, number));
                level.shape = level.datasets.front().shape;
                if (level.datasets.back().shape != level.shape) throw Error("its setups differ in their levels");
            }
        return level;
    };
    return volumeOfHdf5Levels(outline, std::move(info), static_cast<int>(levels.size()), levelAt, options);
}

/// The one of the same name, or else any that names the file.
std::optional<std::pair<StorePath, SpimData>> spimDataBeside(const StorePath& path) {
    const StorePath folder = path.parent();
    const std::optional<StorePath> namesake = fileBeside(path, ".xml");
    const auto read = [](const StorePath& xml) {
        try {
            return readSpimData(xml);
        } catch (const Error& error) {
            throw Error("by " + inQuotes(xml.name()) + ", " + error.what());
        }
    };
    const auto namesData = [&](const SpimData& xml) { return QFileInfo(xml.dataFile).fileName() == path.name(); };
    std::optional<std::pair<StorePath, SpimData>> renamed;
    if (const std::optional<SpimData> xml = namesake ? read(*namesake) : std::nullopt) {
        renamed = {*namesake, *xml};
        if (namesData(*xml)) return renamed;
        if ((folder / xml->dataFile).isFile()) renamed.reset();
    }
    for (const QString& name : folder.filesNamed({"*.xml"}).mid(0, 100)) {
        try {
            const std::optional<SpimData> xml = readSpimData(folder / name);
            if (xml && namesData(*xml)) return std::pair(folder / name, *xml);
        } catch (const Error&) {
            continue; // it may be any other file's
        }
    }
    return renamed;
}

} // namespace

QStringList bigDataViewerAttributes() {
    return {"dataType"};
}

std::optional<Volume> readBigDataViewer(const Hdf5Outline& outline, const OpenOptions& options) {
    const std::map<int, std::vector<int>> views = bdvViewsIn(outline);
    if (views.empty()) return std::nullopt;
    const auto beside = spimDataBeside(outline.path);
    VolumeInfo info;
    if (beside)
        noteFiles(info, {beside->first.key});
    else
        info.warnings.emplace_back("no XML file of BigDataViewer's is beside it, so its voxel size is not known");
    return volumeOfBdvViews(outline, views, beside ? beside->second : SpimData(), std::move(info), options);
}

std::optional<Volume> readBigDataViewerXml(const StorePath& path, const OpenOptions& options) {
    const std::optional<SpimData> xml = readSpimData(path);
    if (!xml) return std::nullopt;
    if (xml->loader != "bdv.hdf5")
        throw Error("its voxels are kept as " + inQuotes(xml->loader) + ", which cannot be read; resave it as HDF5");
    VolumeInfo info;
    const StorePath data = findDataFiles({xml->dataFile}, path, info.warnings).front();
    const std::string subject = InputFile(data, FileRole::Data).subject();
    Hdf5Outline outline = outlineHdf5(data, bigDataViewerAttributes(), options.progress);
    outline.files.prepend(path.key);
    std::map<int, std::vector<int>> views = bdvViewsIn(outline);
    std::erase_if(views, [&](const auto& view) { return !xml->setups.contains(view.first); });
    if (views.empty()) throw Error(subject + " holds none of its views; export both files again");
    return volumeOfBdvViews(outline, views, *xml, std::move(info), options);
}

} // namespace voxray
