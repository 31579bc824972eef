#include "app/formats/readers/dicom/series_numbers.hpp"

#include "app/formats/readers/dicom/parts.hpp"
#include "app/formats/readers/dicom/spacing.hpp"
#include "app/formats/readers/dicom/survey.hpp"
#include "app/formats/store/file_system_store.hpp"

#include <map>

namespace voxray::dicom {
namespace {

struct FormerSeries {
    std::tuple<bool, std::size_t, std::int64_t> rank;
    const Slice* first = nullptr;
};

FormerSeries formerSeriesOf(const Stack& whole, const std::vector<Member>& members) {
    const Slice& slice = *members.front().slice;
    const bool isVolume = whole.placement == Placement::InPatient && slice.type.kind != localiserKind &&
                          members.front().height != members.back().height;
    return {{isVolume, members.size(), std::int64_t{slice.size.x} * slice.size.y}, &slice};
}

std::vector<FormerSeries> formerSeriesOf(const std::vector<Image>& images) {
    std::vector<FormerSeries> all;
    for (const Stack& whole : undividedStacksOf(images)) {
        const std::vector<double> heights = whole.heights();
        const bool mayClash =
            !whole.image().segments && whole.sliceCount() < 2 * heights.size() && !latticeThrough(heights);
        const std::vector<Part> passes = mayClash ? partsByPass(whole) : std::vector<Part>();
        std::map<int, std::vector<Member>> parts;
        for (int pass = 0; pass < std::ssize(passes); ++pass) parts[pass] = passes[pass].members;
        for (const std::vector<Member>& level : whole.levels)
            for (const Member& member : level)
                if (passes.empty()) parts[member.slice->segment].push_back(member);
        for (const auto& [key, members] : parts) all.push_back(formerSeriesOf(whole, members));
    }
    std::ranges::stable_sort(all, std::greater(), &FormerSeries::rank);
    return all;
}

QStringList dicomFilesAt(const QString& path) {
    const StorePath entry = onFileSystem(path);
    if (!entry.isFolder() && !isDicomDir(path)) return isDicomFile(entry) ? QStringList{path} : QStringList();
    const Listing listing = listFolder(entry.isFolder() ? entry : entry.parent(), Depth::AllLevels, {});
    return listing.hasDicom && listing.pictures <= 2 * static_cast<std::size_t>(listing.paths.size()) ? listing.paths
                                                                                                      : QStringList();
}

} // namespace

bool holdsDicom(const QString& path) {
    return !dicomFilesAt(path).isEmpty();
}

std::optional<PresentSeries> seriesOfVersion1(const QStringList& paths, int series) {
    QStringList files;
    for (const QString& path : paths) files += dicomFilesAt(path);
    if (files.isEmpty()) return std::nullopt;
    const Survey found = survey(fileSystemStore(), files, {});
    const std::vector<FormerSeries> former = formerSeriesOf(found.images);
    if (series > std::ssize(former)) return std::nullopt;
    const Slice* const first = former[series - 1].first;
    const std::vector<Stack> stacks = stacksOf(found.images);
    const auto own = std::ranges::find_if(stacks, [&](const Stack& stack) {
        return std::ranges::any_of(stack.levels, [&](const std::vector<Member>& level) {
            return std::ranges::count(level, first, &Member::slice) > 0;
        });
    });
    if (own == stacks.end()) return std::nullopt;
    // Several paths are no longer read as one, so the volume's own files stand for them.
    const QStringList kept = paths.size() == 1 ? paths : own->paths();
    const auto isCounted = [&](const Stack& stack) {
        return paths.size() == 1 || kept.contains(stack.image().path.key);
    };
    return PresentSeries{kept, 1 + static_cast<int>(std::count_if(stacks.begin(), own, isCounted)), first->segment};
}

} // namespace voxray::dicom
