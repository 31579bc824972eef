#include "app/formats/readers/tiff/micro_manager.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/readers/slices/gaps.hpp"
#include "app/formats/readers/tiff/micro_manager_index.hpp"
#include "app/formats/readers/tiff/micro_manager_settings.hpp"
#include "app/formats/readers/tiff/tiff_pages.hpp"
#include "app/formats/series.hpp"
#include "app/formats/streaming/streamed_volume.hpp"
#include "app/formats/text.hpp"

#include <QRegularExpression>

namespace voxray {
namespace {

/// Such as "run_MMStack_Pos0_1.ome.tif": the acquisition, the stage position, and a count of files of 4 GB. The file
/// itself is among them.
QList<StorePath> acquisitionFilesLike(const StorePath& path, bool ofItsPosition) {
    static const QRegularExpression form(R"(^(.*(?:MMStack|NDTiffStack))(.*?)(?:_\d+)?(?:\.ome)?\.tiff?$)");

    const QRegularExpressionMatch own = form.match(path.name());
    QList<StorePath> paths{path};
    if (!own.hasMatch()) return paths;
    const QString start = own.captured(1) + (ofItsPosition ? own.captured(2) : QString());
    for (const QString& name : path.parent().filesNamed({"*.tif", "*.tiff"}))
        if (name.startsWith(start) && name != path.name() && name.contains(form)) paths += path.parent() / name;
    std::ranges::sort(paths, {}, [](const StorePath& one) { return std::pair(one.name().size(), one.name()); });
    return paths;
}

using ImagesByPosition = std::map<StagePosition, std::vector<IndexedImage>>;

ImagesByPosition imagesOfAcquisition(const StorePath& path, const AcquisitionHeader& header,
                                     const OpenOptions& options) {
    // The file of one stage position is not to show another position under its name.
    const bool meansOwn = !options.series && options.picked.contains(path.key);
    ImagesByPosition all;
    std::vector<IndexedImage> images = header.isNdTiff ? imagesInNdTiffIndex(path) : std::vector<IndexedImage>();
    const bool isIndexed = !images.empty();
    for (const StorePath& file : isIndexed ? QList<StorePath>() : acquisitionFilesLike(path, meansOwn)) {
        const std::optional<AcquisitionHeader> other = file == path ? header : acquisitionHeaderOf(file);
        const auto agreesIn = [&](const char* key) { return other->summary[key] == header.summary[key]; };
        if (other && std::ranges::all_of(std::array{"UUID", "StartTime", "DateAndTime"}, agreesIn))
            std::ranges::move(imagesInFile(file, *other), std::back_inserter(images));
    }
    for (IndexedImage& image : images) all[image.position].push_back(std::move(image));
    if (meansOwn && !isIndexed)
        std::erase_if(
            all, [&](const auto& entry) { return std::ranges::count(entry.second, path, &IndexedImage::path) == 0; });
    return all;
}

/// The pages that an index points to. Each file is scanned once.
class IndexedPages {
public:
    IndexedPages(StorePath opened, FileRole role) : opened_(std::move(opened)), role_(role) {}

    const TiffPage& of(const IndexedImage& image) {
        std::map<std::int64_t, TiffPage>& pages = byFile_[image.path.key];
        if (pages.empty())
            for (TiffPage& page : pagesOf(image.path, image.path == opened_ ? role_ : FileRole::Data, {})) {
                page.description.clear();
                pages[image.pointsAtPixels ? page.pixelsAt : static_cast<std::int64_t>(page.plane.directory)] = page;
            }
        const auto page = pages.find(image.offset);
        if (page == pages.end()) throw Error("its index names an image that is not there; copy the acquisition again");
        return page->second;
    }

private:
    StorePath opened_;
    FileRole role_;
    std::map<QString, std::map<std::int64_t, TiffPage>> byFile_;
};

/// Places the images, and notes in the settings what they say themselves.
Stack stackOfImages(const std::vector<IndexedImage>& images, IndexedPages& pages, AcquisitionSettings& settings,
                    const Progress& progress) {
    std::set<double> slices, times;
    std::vector<AcquiredChannel> channels; // by number, or else as their names first appear
    std::map<std::pair<qsizetype, QString>, std::int64_t> placeOfChannel;
    for (const IndexedImage& image : images) {
        slices.insert(image.slice);
        times.insert(image.time);
        if (placeOfChannel.emplace(std::pair(image.channel, image.channelName), 0).second)
            channels.push_back({image.channel, image.channelName});
    }
    std::ranges::stable_sort(channels, {}, &AcquiredChannel::index);
    for (std::int64_t place = 0; const auto& [index, name] : channels) placeOfChannel[{index, name}] = place++;
    const NumberedAxis sliceAxis = numberedAxis(slices), timeAxis = numberedAxis(times);
    const StackIndex shape{sliceAxis.length(), std::ssize(channels), timeAxis.length()};
    if (limits::cappedProduct(shape[0] * shape[1], shape[2]) > mostPlacesPerPlane * std::ssize(images))
        throw Error("most of its channels and timepoints lack most of its slices; export those that belong together");

    Stack stack = stackLike(pages.of(images.front()), "micro-manager-tiff");
    stack.reshape(shape);
    stack.whyPlanesAreMissing = "some of its images were never taken, or their file is missing";
    std::set<const TiffPage*> used;
    for (const IndexedImage& image : images) { // one that was taken again replaces the earlier
        const TiffPage& page = pages.of(image);
        if (page.layout != stack.layout)
            throw Error("its images differ in size or type; export those that belong together");
        if (!used.insert(&page).second)
            throw Error("its index gives one image for two planes; copy the acquisition again");
        stack.at({sliceAxis.placeOf.at(image.slice), placeOfChannel[{image.channel, image.channelName}],
                  timeAxis.placeOf.at(image.time)}) = page.plane;
        report(progress, static_cast<double>(used.size()) / static_cast<double>(images.size()));
    }

    const auto notesOf = [&](StackIndex index) {
        return stack.at(index).isMissing() ? QJsonObject() : imageNotesOf(stack.at(index));
    };
    settings.firstImage = notesOf({});
    settings.lastSlice = notesOf({shape[SliceAxis] - 1, 0, 0});
    constexpr std::int64_t mostStamps = 200;
    for (std::int64_t time = 0; time < shape[TimeAxis]; time += 1 + shape[TimeAxis] / mostStamps)
        if (const QJsonValue elapsed = notesOf({0, 0, time}).value("ElapsedTime-ms"); !elapsed.isUndefined())
            settings.stamps[time] = acquisitionNumber(elapsed) / 1000;
    if (settings.channelNames().isEmpty())
        for (std::int64_t place = 0; AcquiredChannel & channel : channels)
            if (const StackIndex first{0, place++, 0}; channel.name.isEmpty())
                channel.name = notesOf(first).value("Channel").toString();
    describeAcquisition(settings, channels, stack);
    for (const auto& [key, found, what] :
         {std::tuple("Slices", shape[SliceAxis], "slices"), {"Frames", shape[TimeAxis], "timepoints"}})
        if (const double planned = acquisitionNumber(settings.summary.value(key)); planned > static_cast<double>(found))
            stack.info.warnings.push_back(
                QString("it has %1 of the %2 %3 that were planned; it was stopped early, or a file is missing")
                    .arg(found)
                    .arg(planned)
                    .arg(what)
                    .toStdString());
    return stack;
}

} // namespace

bool isFromMicroManager(const StorePath& path) {
    try {
        return acquisitionHeaderOf(path).has_value();
    } catch (const Error&) {
        return false;
    }
}

bool hasMicroManagerSiblings(const StorePath& path) {
    return path.key.contains("Stack") && isFromMicroManager(path) && acquisitionFilesLike(path, false).size() > 1;
}

std::optional<Stack> planMicroManager(const StorePath& path, FileRole role, const OpenOptions& options) {
    const std::optional<AcquisitionHeader> header = acquisitionHeaderOf(path);
    if (!header) return std::nullopt;
    const ImagesByPosition all = imagesOfAcquisition(path, *header, options);
    if (all.empty()) return std::nullopt;
    QStringList labels;
    for (const auto& [position, images] : all) {
        QStringList parts;
        for (const auto& [axis, number, name] : position)
            parts += axis + ' ' + (name.isEmpty() ? QString::number(number) : name);
        labels += printable((parts.isEmpty() ? "all images" : parts.join(", ").left(60)).toStdString()).c_str();
    }
    Notices warnings;
    const auto chosen = static_cast<std::ptrdiff_t>(chooseSeries(labels, {path.key}, options, warnings, "first"));

    AcquisitionSettings settings{.summary = header->summary, .display = displaySettingsBeside(path)};
    if (settings.display.isEmpty()) settings.display = header->display;
    IndexedPages pages(path, role);
    Stack stack = stackOfImages(std::next(all.begin(), chosen)->second, pages, settings, options.progress);
    if (const StorePath index = ndTiffIndexBeside(path); header->isNdTiff && index.exists())
        noteFiles(stack.info, {index.key});
    stack.info.warnings.insert(stack.info.warnings.end(), warnings.begin(), warnings.end());
    return stack;
}

} // namespace voxray
