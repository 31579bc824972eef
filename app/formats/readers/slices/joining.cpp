#include "app/formats/readers/slices/joining.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/readers/slices/gaps.hpp"
#include "app/formats/readers/slices/picture.hpp"
#include "app/formats/readers/tiff/micro_manager_settings.hpp"
#include "app/formats/readers/tiff/tiff.hpp"
#include "compute/parallel.hpp"

namespace voxray {
namespace {

void dropPreviews(NamedSeries& series, const StacksByPath& stacks, Notices& warnings) {
    const auto sizeOf = [&](const SliceFile& file) {
        const glm::ivec2 size = stacks.at(file.path).layout.size;
        return std::pair(size.x, size.y);
    };
    std::map<std::pair<int, int>, std::size_t> planesBySize;
    for (const SliceFile& file : series.files) planesBySize[sizeOf(file)] += stacks.at(file.path).planes.size();
    const auto usual = std::ranges::max_element(planesBySize, {},
                                                [](const auto& entry) { return std::pair(entry.second, entry.first); });
    QStringList previews;
    for (const SliceFile& file : series.files)
        if (sizeOf(file) != usual->first) previews += file.path;
    std::erase_if(series.files, [&](const SliceFile& file) { return sizeOf(file) != usual->first; });
    warnOfLeftOut(previews, "being of another size", warnings);
}

/// Where the files of a series lie.
struct FileGrid {
    StackIndex shape{};
    std::vector<StackIndex> places; ///< of each file
    std::string gap;                ///< the first, if there is one
};

/// Sorts the files by timepoint, channel and slice.
FileGrid gridOfFiles(NamedSeries& series, Notices& warnings) {
    std::vector<SliceFile>& files = series.files;
    const auto fieldOf = [](const SliceFile& file) {
        return std::pair(file.numbers[TimeAxis], file.numbers[ChannelAxis]);
    };
    std::ranges::stable_sort(files, {},
                             [&](const SliceFile& file) { return std::pair(fieldOf(file), file.numbers[SliceAxis]); });
    if (const auto twin = std::ranges::adjacent_find(files, {}, &SliceFile::numbers); twin != files.end())
        throw Error(someNames({twin[0].path, twin[1].path}) + " have the same number; remove or rename one");

    std::array<std::set<double>, 3> numbers;
    std::map<std::pair<double, double>, std::set<double>> slicesByField;
    for (const SliceFile& file : files) {
        for (const StackAxis axis : {SliceAxis, ChannelAxis, TimeAxis}) numbers[axis].insert(file.numbers[axis]);
        slicesByField[fieldOf(file)].insert(file.numbers[SliceAxis]);
    }
    // Some programs count on through all channels and timepoints, instead of starting again.
    const bool countsOn = numbers[SliceAxis].size() == files.size();
    const NumberedAxis slices = numberedAxis(countsOn ? slicesByField.begin()->second : numbers[SliceAxis]);
    const NumberedAxis timepoints = numberedAxis(numbers[TimeAxis]);
    std::map<std::pair<double, double>, NumberedAxis> ownSlices;
    if (countsOn)
        for (const auto& [field, own] : slicesByField)
            if ((ownSlices[field] = numberedAxis(own)).length() != slices.length())
                throw Error(QString("channel %1 at timepoint %2 has %3 files where %4 are expected; restore the "
                                    "missing ones, or open only the complete channels and timepoints")
                                .arg(field.second)
                                .arg(field.first)
                                .arg(own.size())
                                .arg(slices.length())
                                .toStdString());

    FileGrid grid{{slices.length(), std::ssize(numbers[ChannelAxis]), timepoints.length()}};
    const std::vector<double> channels(numbers[ChannelAxis].begin(), numbers[ChannelAxis].end());
    for (const SliceFile& file : files)
        grid.places.push_back({(countsOn ? ownSlices[fieldOf(file)] : slices).placeOf.at(file.numbers[SliceAxis]),
                               std::ranges::lower_bound(channels, file.numbers[ChannelAxis]) - channels.begin(),
                               timepoints.placeOf.at(file.numbers[TimeAxis])});

    if (!series.isNumbered && files.size() > 1)
        warnings.emplace_back("its files are not plainly numbered, so they are stacked in the order of their names");
    for (const auto& [axis, what] : {std::pair(&timepoints, "timepoints"), {&slices, "slices"}}) {
        if (!axis->firstGap || (axis == &slices && !series.isNumbered)) continue;
        if (axis->isRegular)
            grid.gap = axis->describeGap(what);
        else
            warnings.push_back(axis->describeGap(what) + ", but they are too uneven to be a count; if files are "
                                                         "missing, all that follows them is out of place");
    }
    if (limits::cappedProduct(grid.shape[0] * grid.shape[1], grid.shape[2]) > mostPlacesPerPlane * std::ssize(files))
        throw Error("its names leave most slices of its channels and timepoints without a file; restore the missing "
                    "ones, or open only the complete channels and timepoints");
    return grid;
}

std::string calibrationOf(const Stack& stack) {
    if (stack.curve) return std::string(nameOf(stack.curve->storedType)) + stack.curve->identity;
    return QString::asprintf("%a %a", stack.info.rescale.slope, stack.info.rescale.intercept + 0.0).toStdString();
}

void requireAlike(const Stack& first, const Stack& other, const QStringList& paths) {
    const auto describe = [](const Stack& stack) {
        return stack.info.format + ", " + std::to_string(stack.planes.size()) + " of " + stack.layout.describe();
    };
    const std::string wayOut = "; move the odd one away, or export them again";
    if (first.layout != other.layout || first.shape() != other.shape() || first.decode != other.decode)
        throw Error(someNames(paths) + " do not fit together (" + describe(first) + " against " + describe(other) +
                    ")" + wayOut);
    if (calibrationOf(first) != calibrationOf(other))
        throw Error(someNames(paths) + " have different calibrations of their values" + wayOut);
}

/// Each channel as its first file describes it. The word in the file's name stands in for a name that tells it apart.
void describeJoinedChannels(const NamedSeries& series, const FileGrid& grid, const StacksByPath& stacks, Stack& whole) {
    const int each = whole.info.channels / static_cast<int>(grid.shape[ChannelAxis]);
    std::vector<ChannelDescription> channels(whole.info.channels);
    std::vector<std::string> words(channels.size());
    std::vector<bool> isMet(channels.size());
    bool isDescribed = grid.shape[ChannelAxis] > 1;
    for (std::size_t index = 0; index < series.files.size(); ++index) {
        const Semantics& own = stacks.at(series.files[index].path).info.semantics;
        if (own.content != whole.info.semantics.content) whole.info.semantics.content = Content::Unknown;
        isDescribed |= !own.channels.empty();
        for (int channel = 0; channel < each; ++channel) {
            const auto at = static_cast<std::size_t>(grid.places[index][ChannelAxis] * each + channel);
            if (!isMet[at]) {
                isMet[at] = true;
                channels[at] = own.channel(channel);
                const QString& word = series.files[index].channelWord;
                words[at] = (each > 1 ? word + ' ' + QString::number(channel + 1) : word).toStdString();
            }
            // A range that each slice has for itself says nothing of the volume.
            if (channels[at].displayRange != own.channel(channel).displayRange) channels[at].displayRange.reset();
        }
    }
    std::map<std::string, int> uses;
    for (const ChannelDescription& channel : channels) ++uses[channel.name];
    for (std::size_t at = 0; at < channels.size() && grid.shape[ChannelAxis] > 1; ++at)
        if (channels[at].name.empty() || uses[channels[at].name] > 1) channels[at].name = words[at];
    if (isDescribed) whole.info.semantics.channels = std::move(channels);
}

/// Micro-Manager's folders of single images have their channels' order, and all else, in a file beside them.
std::optional<AcquisitionSettings> orderLikeAcquisition(const SharedStore& store, NamedSeries& series,
                                                        std::vector<AcquiredChannel>& channels) {
    if (!acquiredChannelOf(series.files.front().path)) return std::nullopt;
    std::optional<AcquisitionSettings> settings = acquisitionSettingsBeside({store, series.files.front().path});
    if (!settings) return std::nullopt;
    const QStringList names = settings->channelNames();
    std::map<double, AcquiredChannel> byNumber;
    for (SliceFile& file : series.files) {
        const AcquiredChannel channel = acquiredChannelOf(file.path).value_or(AcquiredChannel{});
        // Those that are listed come first.
        if (const qsizetype place = names.indexOf(channel.name); place >= 0)
            file.numbers[ChannelAxis] = static_cast<double>(place - names.size());
        byNumber[file.numbers[ChannelAxis]] = channel;
    }
    for (const auto& [number, channel] : byNumber) channels.push_back(channel);
    return settings;
}

} // namespace

std::optional<Stack> planFile(const StorePath& path) {
    InputFile file(path, FileRole::Data);
    if (beginsLikeTiff(file))
        return belongsToTiffSet(path) ? std::nullopt : std::optional(planTiff(path, FileRole::Data, {}));
    if (std::optional<Stack> picture = planPicture(path, FileRole::Data)) return picture;
    throw file.size() == 0 ? file.truncated("it is empty") : file.damaged("it is no TIFF, PNG, BMP or JPEG picture");
}

StacksByPath planFiles(const SharedStore& store, const QStringList& paths, const Progress& progress) {
    StacksByPath stacks;
    for (const QString& path : paths) stacks[path];
    const auto plan = [&](std::size_t index) {
        const QString& path = paths[static_cast<qsizetype>(index)];
        std::optional<Stack> stack = planFile({store, path});
        if (!stack) throw Error(someNames({path}) + " belongs to a set of its own; open that file instead");
        stacks.at(path) = std::move(*stack);
    };
    forEachInParallel(paths.size(), plan, progress);

    // Indices mean the same only in pictures that share a palette.
    QStringList indexed = paths;
    indexed.removeIf([&](const QString& path) { return !holdsPictureIndices(stacks.at(path)); });
    const auto tableOf = [&](const QString& path) -> const LabelTable& {
        return *stacks.at(path).info.semantics.channels[0].labels;
    };
    if (indexed.size() < paths.size() ||
        std::ranges::adjacent_find(indexed, std::not_equal_to(), tableOf) != indexed.end())
        for (const QString& path : indexed)
            if (std::optional<Stack> colours = planPicture({store, path}, FileRole::Data, false))
                stacks.at(path) = std::move(*colours);
    return stacks;
}

bool isVolumeOfItsOwn(const Stack& stack) {
    return stack.info.size.z > 1 || stack.info.timepoints > 1;
}

std::string kindOf(const Stack& stack) {
    const VolumeInfo& info = stack.info;
    // One slice's spacing is often rounded otherwise than the next one's.
    const glm::dvec3 spacing = isVolumeOfItsOwn(stack) ? info.spacing() : glm::dvec3(0);
    return stack.layout.describe() + ' ' + calibrationOf(stack) +
           QString::asprintf(" %d %d %d %d %d %.4g %.4g %.4g", info.size.z, info.channels, info.timepoints,
                             stack.layout.isColour, info.semantics.content == Content::Labels, spacing.x, spacing.y,
                             spacing.z)
               .toStdString();
}

Stack joined(const SharedStore& store, NamedSeries series, const StacksByPath& stacks) {
    Notices warnings;
    dropPreviews(series, stacks, warnings);
    std::vector<AcquiredChannel> acquired;
    const std::optional<AcquisitionSettings> settings = orderLikeAcquisition(store, series, acquired);
    const FileGrid grid = gridOfFiles(series, warnings);
    const QString& firstPath = series.files.front().path;
    const Stack& first = stacks.at(firstPath);
    Stack whole = first;
    Notices& all = whole.info.warnings;
    all.insert(all.end(), warnings.begin(), warnings.end());
    if (series.files.size() == 1) return whole;
    if (first.strides || (isVolumeOfItsOwn(first) && grid.shape[SliceAxis] > 1 && !series.namesSlices))
        throw Error("its files are volumes of their own; open one of them");

    const StackIndex each = first.shape();
    whole.reshape({grid.shape[0] * each[0], grid.shape[1] * each[1], grid.shape[2] * each[2]});
    whole.info.isColour &= first.info.isColour;
    whole.whyPlanesAreMissing = grid.gap.empty() ? "some of its channels or timepoints lack files" : grid.gap;
    bool spacingDiffers = false;
    std::set<std::string> said;
    for (const Notice& warning : all) said.insert(warning.text);
    for (std::size_t file = 0; file < series.files.size(); ++file) {
        const QString& path = series.files[file].path;
        const Stack& part = stacks.at(path);
        requireAlike(first, part, {firstPath, path});
        spacingDiffers |= part.info.spacing() != first.info.spacing() || part.info.unit != first.info.unit;
        for (const Notice& warning : part.info.warnings)
            if (said.insert(warning.text).second) all.push_back(warning.about(someNames({path})));
        for (std::int64_t plane = 0; plane < std::ssize(part.planes); ++plane) {
            StackIndex index{plane % each[0], plane / each[0] % each[1], plane / each[0] / each[1]};
            for (const StackAxis axis : {SliceAxis, ChannelAxis, TimeAxis})
                index[axis] += each[axis] * grid.places[file][axis];
            whole.at(index) = part.planes[plane];
        }
    }
    if (spacingDiffers) all.emplace_back("its files differ in spacing, and that of the first is used");
    describeJoinedChannels(series, grid, stacks, whole);
    if (settings) describeAcquisition(*settings, acquired, whole);
    return whole;
}

} // namespace voxray
