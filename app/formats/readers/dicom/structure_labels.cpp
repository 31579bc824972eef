#include "app/formats/readers/dicom/structure_labels.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/readers/dicom/contour_filling.hpp"
#include "app/formats/readers/dicom/contour_grid.hpp"
#include "app/formats/readers/dicom/overlaps.hpp"
#include "app/formats/streaming/streamed_volume.hpp"
#include "app/formats/text.hpp"
#include "compute/parallel.hpp"
#include "compute/volume/boxes.hpp"
#include "compute/volume/computed_source.hpp"

#include <mutex>

namespace voxray::dicom {
namespace {

/// One structure's contours at one height.
struct CrossSection {
    int label = 0;
    double height = 0;
    std::vector<Outline> outlines;
    std::vector<PixelRun> runs;
    int channel = 0;
};

/// Runs take far less memory than voxels, and are as quick to read.
struct StructureRuns {
    std::vector<CrossSection> sections;
    std::vector<std::vector<std::size_t>> sectionsOfPlane;

    template <class Voxel> Array read(ElementType type, const VoxelBox& box) const {
        Array voxels(type, shapeOf(box));
        const HostEdit<Voxel> edit = voxels.edit<Voxel>();
        const glm::ivec3 end = box.origin + box.size;
        for (int z = box.origin.z; z < end.z; ++z)
            for (const std::size_t index : sectionsOfPlane[z]) {
                const CrossSection& section = sections[index];
                if (section.channel != box.field.channel) continue;
                for (auto run = std::ranges::lower_bound(section.runs, box.origin.y, {}, &PixelRun::y);
                     run != section.runs.end() && run->y < end.y; ++run)
                    if (const int first = std::max(run->first, box.origin.x); first < std::min(run->end, end.x))
                        std::fill_n(&edit[indexIn(box.size, glm::ivec3(first, run->y, z) - box.origin)],
                                    std::min(run->end, end.x) - first, static_cast<Voxel>(section.label));
            }
        return voxels;
    }
};

/// The structures of which the same is to be said.
class StructureWarning {
public:
    void add(const Structure& structure) {
        const std::string& name = structure.description.name;
        if (std::exchange(last_, structure.label) != structure.label)
            names_.append(QString::fromStdString(name.empty() ? std::to_string(structure.label) : name).left(64));
    }

    void tell(const std::string& what, Notices& warnings) const {
        if (names_.isEmpty()) return;
        warnings.push_back(what + ": " + names_.mid(0, 8).join(", ").toStdString() +
                           (names_.size() > 8 ? " and more" : ""));
    }

private:
    QStringList names_;
    int last_ = 0;
};

/// The series that it names. Anonymisers change such names, so failing that, one in its frame of reference that fits.
std::pair<const Stack*, std::optional<ContourGrid>>
seriesUnder(const StructureSetFile& file, std::span<const Structure> structures, const std::vector<Stack>& stacks) {
    for (const bool byName : {true, false})
        for (const Stack& stack : stacks) {
            const Image& image = stack.image();
            if (image.segments || image.modality == "RTDOSE" ||
                !(byName ? file.sourceSeries.contains(image.seriesUid)
                         : file.framesOfReference.contains(image.frameOfReferenceUid)))
                continue;
            try {
                std::optional<ContourGrid> grid = ContourGrid::ofSeries(layoutOf(stack), structures);
                if (grid && ((byName && stack.levels.size() > 1) || grid->matches(structures)))
                    return {&stack, std::move(grid)};
            } catch (const Error&) {
                continue; // it is no volume, which whoever opens it is told
            }
        }
    return {};
}

/// Coordinates in one frame of reference say nothing of another.
void keepOneFrame(std::vector<Structure>& structures, const QString& preferred, Notices& warnings) {
    const QString frame = std::ranges::count(structures, preferred, &Structure::frameOfReference) > 0
                              ? preferred
                              : structures.front().frameOfReference;
    StructureWarning elsewhere;
    std::erase_if(structures, [&](const Structure& structure) {
        const bool differs =
            !frame.isEmpty() && !structure.frameOfReference.isEmpty() && structure.frameOfReference != frame;
        if (differs) elsewhere.add(structure);
        return differs;
    });
    elsewhere.tell("structures in another frame of reference are left out", warnings);
}

/// Of contours that are nearer to each other than a tenth of a plane, as rounding leaves those of one.
std::vector<CrossSection> sectionsOf(const Structure& structure, const ContourGrid& grid, StructureWarning& slanted) {
    std::multimap<double, const Contour*> byHeight;
    for (const Contour& contour : structure.contours) {
        const std::optional<double> height = grid.heightOf(contour);
        height ? void(byHeight.emplace(*height, &contour)) : slanted.add(structure);
    }
    std::vector<CrossSection> sections;
    for (const auto& [height, contour] : byHeight) {
        if (sections.empty() || height - sections.back().height > 0.1) sections.push_back({structure.label, height});
        Outline& outline = sections.back().outlines.emplace_back(Outline{.isExclusive = contour->isExclusive});
        for (const glm::dvec3& point : contour->points) outline.points.emplace_back(grid.voxelOf(point));
    }
    return sections;
}

bool reachesPast(const CrossSection& section, glm::ivec3 size) {
    const auto isPast = [&](glm::dvec2 point) {
        return glm::any(
            glm::notEqual(glm::clamp(glm::dvec3(point, section.height), glm::dvec3(-0.6), glm::dvec3(size) - 0.4),
                          glm::dvec3(point, section.height)));
    };
    return std::ranges::any_of(section.outlines,
                               [&](const Outline& outline) { return std::ranges::any_of(outline.points, isPast); });
}

/// Each plane takes each structure's nearest section, if it lies in that one's slab.
StructureRuns runsOf(std::span<const Structure> structures, const ContourGrid& grid, Notices& warnings,
                     const Progress& progress) {
    const glm::ivec3 size = grid.info().size;
    StructureRuns all{.sectionsOfPlane = std::vector<std::vector<std::size_t>>(size.z)};
    StructureWarning slanted, cut;
    double effort = 0;
    for (const Structure& structure : structures) {
        std::vector<CrossSection> own = sectionsOf(structure, grid, slanted);
        for (std::size_t index = 0; index < own.size(); ++index) {
            const double height = own[index].height;
            ValueRange slab = grid.slabAround(height);
            if (index > 0) slab.low = std::max(slab.low, (own[index - 1].height + height) / 2);
            if (index + 1 < own.size()) slab.high = std::min(slab.high, (own[index + 1].height + height) / 2);
            // A plane that lies halfway goes to the upper of two, however they were rounded.
            const auto planeFrom = [&](double face) {
                return static_cast<int>(std::clamp<double>(std::ceil(face - 0.02), 0, size.z));
            };
            const int first = planeFrom(slab.low), end = planeFrom(slab.high);
            if (reachesPast(own[index], size)) cut.add(structure);
            if (first >= end) continue;
            for (int z = first; z < end; ++z) all.sectionsOfPlane[z].push_back(all.sections.size());
            for (const Outline& outline : own[index].outlines) effort += effortOfFilling(outline, size) * (end - first);
            all.sections.push_back({structure.label, height, std::move(own[index].outlines)});
        }
    }
    if (effort > limits::contourEffort)
        throw Error("has far more contours than any plan needs; export fewer structures");
    const auto fill = [&](std::size_t index) {
        CrossSection& section = all.sections[index];
        section.runs = filledOutlines(std::exchange(section.outlines, {}), size);
    };
    forEachInParallel(all.sections.size(), fill, progress);
    slanted.tell("contours that cut across the slices are left out of", warnings);
    cut.tell("structures that reach past the series are cut off there", warnings);
    return all;
}

Overlaps overlapsAmong(const StructureRuns& all, glm::ivec3 size, const Progress& progress) {
    Overlaps overlaps;
    std::mutex mutex;
    const auto search = [&](std::size_t z) {
        if (all.sectionsOfPlane[z].size() < 2) return;
        OverlapFinder finder(static_cast<std::size_t>(size.x) * size.y);
        for (const std::size_t index : all.sectionsOfPlane[z])
            for (const PixelRun& run : all.sections[index].runs)
                finder.add(all.sections[index].label, indexIn(size, {run.first, run.y, 0}), run.end - run.first);
        const std::scoped_lock lock(mutex);
        for (const auto& [label, others] : finder.overlaps()) overlaps[label].insert(others.begin(), others.end());
    };
    forEachInParallel(size.z, search, progress);
    return overlaps;
}

/// Deals the structures out to channels.
void describeStructures(std::span<const Structure> structures, StructureRuns& all, VolumeInfo& info,
                        const Progress& progress) {
    std::map<int, int> channels = channelsApart(overlapsAmong(all, info.size, progress));
    std::set<int> filled;
    for (CrossSection& section : all.sections) {
        section.channel = channels[section.label];
        info.channels = std::max(info.channels, section.channel + 1);
        if (!section.runs.empty()) filled.insert(section.label);
    }
    std::vector<LabelTable> tables(info.channels);
    StructureWarning empty;
    for (const Structure& structure : structures) {
        tables[channels[structure.label]][structure.label] = structure.description;
        if (!filled.contains(structure.label)) empty.add(structure);
    }
    empty.tell("structures that hold no voxel's centre do not show", info.warnings);
    info.type = structures.back().label > 255 ? ElementType::UInt16 : ElementType::UInt8;
    info.semantics.content = Content::Labels;
    for (const LabelTable& table : tables)
        info.semantics.channels.push_back({.labels = std::make_shared<const LabelTable>(table)});
}

Volume labelsOfStructures(const StructureSetFile& file, const std::vector<Stack>& stacks, const OpenOptions& options) {
    std::vector<Structure> structures = structuresOf(ParsedFile(file.path), stage(options.progress, 0, 0.6));
    Notices warnings;
    StructureWarning open;
    std::erase_if(structures, [&](const Structure& structure) {
        if (structure.contours.empty()) open.add(structure);
        return structure.contours.empty();
    });
    if (structures.empty()) throw Error("has no closed contours, so it encloses nothing; export a set that has some");
    open.tell("points, lines and empty structures are left out", warnings);

    const auto [series, ofSeries] = seriesUnder(file, structures, stacks);
    keepOneFrame(structures, series != nullptr ? series->image().frameOfReferenceUid : QString(), warnings);
    const ContourGrid grid = ofSeries ? *ofSeries : ContourGrid::around(structures);
    if (!ofSeries)
        warnings.emplace_back("no series that it was drawn on is at hand, so it lies on a grid of its own; to use the "
                              "series' grid, name that after it");

    VolumeInfo info = grid.info();
    info.warnings = warnings + info.warnings;
    auto runs =
        std::make_shared<StructureRuns>(runsOf(structures, grid, info.warnings, stage(options.progress, 0.6, 0.8)));
    describeStructures(structures, *runs, info, stage(options.progress, 0.8, 1));
    noteFiles(info, QStringList{file.path.key} + (series != nullptr ? series->paths() : QStringList()));
    const Volume labels = computedVolume(info, [runs, type = info.type](const VoxelBox& box) {
        return type == ElementType::UInt8 ? runs->read<std::uint8_t>(type, box) : runs->read<std::uint16_t>(type, box);
    });
    return mustStream(info, options) ? streamedVolume({{labels}}, options) : labels;
}

} // namespace

Volume readStructureSet(const StructureSetFile& file, const std::vector<Stack>& stacks, const OpenOptions& options) {
    try {
        return labelsOfStructures(file, stacks, options);
    } catch (const Error& error) {
        throw about(file.path, error);
    }
}

} // namespace voxray::dicom
