#include "app/formats/readers/tiff/ome_tiff.hpp"

#include "app/formats/bytes/file_search.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/readers/slices/palette.hpp"
#include "app/formats/readers/tiff/ome_xml.hpp"
#include "app/formats/readers/tiff/raw_tags.hpp"
#include "app/formats/readers/tiff/tiff.hpp"
#include "app/formats/readers/tiff/tiff_pages.hpp"
#include "app/formats/series.hpp"
#include "app/formats/streaming/streamed_volume.hpp"
#include "app/formats/text.hpp"

#include <QDir>

#include <map>
#include <set>

namespace voxray {
namespace {

OmeDocument documentOf(const StorePath& path, FileRole role) {
    InputFile file(path, role);
    const bool isTiff = beginsLikeTiff(file);
    const QByteArray xml = isTiff ? descriptionOfTiff(path, role) : file.read(limits::omeXmlBytes + 1);
    if (xml.size() > limits::omeXmlBytes)
        throw Error("its OME-XML is over the limit of " + std::to_string(limits::omeXmlBytes) +
                    " bytes; export a part of the image");
    if (!beginsLikeOmeXml(xml)) throw file.damaged("it holds no OME-XML");
    return parseOmeXml(xml, isTiff ? path.name() : QString());
}

/// The files that one document names, each scanned once.
class OmeFiles {
public:
    OmeFiles(StorePath path, FileRole role) : path_(std::move(path)), role_(role) {}

    /// Moves on to the file that holds the description.
    OmeDocument document() {
        OmeDocument own = documentOf(path_, role_);
        if (own.metadataFile.isEmpty()) return own;
        path_ = pathOf(own.metadataFile);
        role_ = FileRole::Data;
        return documentOf(path_, FileRole::Header);
    }

    const StorePath& describingFile() const { return path_; }

    const TiffPages& pages(const QString& fileName, const Progress& progress) {
        const StorePath path = fileName.isEmpty() ? path_ : pathOf(fileName);
        TiffPages& pages = pagesByPath_[path.key];
        if (!pages.empty()) return pages;
        if (InputFile file(path, FileRole::Data); fileName.isEmpty() && !beginsLikeTiff(file))
            throw Error("its OME-XML names no TIFF files for its pixels; export the image as OME-TIFF");
        pages = pagesOf(path, fileName.isEmpty() ? role_ : FileRole::Data, progress);
        for (TiffPage& page : pages) page.description.clear(); // every file may repeat the whole document
        return pages;
    }

private:
    /// A set that has moved may still name the folders that it was written to.
    StorePath pathOf(QString fileName) {
        const StorePath folder = path_.parent();
        fileName.replace('\\', '/');
        if (const std::optional<StorePath> found = search_.find(folder / fileName))
            return found->withKey(QDir::cleanPath(found->key));
        const StorePath beside = folder / QFileInfo(fileName).fileName();
        return search_.find(beside).value_or(beside);
    }

    StorePath path_;
    FileRole role_;
    FileSearch search_;
    std::map<QString, TiffPages> pagesByPath_;
};

Error inconsistent(const std::string& fault) {
    return Error{"its OME-XML " + fault + "; export the image again"};
}

/// The only image that has planes in the file, if there is one.
const OmeImage* imageStoredIn(const StorePath& path, const OmeDocument& document, bool holdsDocument) {
    const QString name = path.name();
    const auto isThere = [&](const OmeTiffData& run) {
        return run.fileName.isEmpty() ? holdsDocument
                                      : run.fileName.section('/', -1).compare(name, Qt::CaseInsensitive) == 0;
    };
    const auto hasPlanesThere = [&](const OmeImage& image) {
        return image.runs.empty() || std::ranges::any_of(image.runs, isThere);
    };
    if (std::ranges::count_if(document.images, hasPlanesThere) != 1) return nullptr;
    return &*std::ranges::find_if(document.images, hasPlanesThere);
}

const OmeImage& chosenImage(const OmeDocument& document, const StorePath& path, const OpenOptions& options,
                            Notices& warnings) {
    std::multimap<double, const OmeImage*, std::greater<>> bySize;
    for (const OmeImage& image : document.images) {
        double voxels = static_cast<double>(image.size.x) * image.size.y;
        for (const std::int64_t length : image.lengths) voxels *= static_cast<double>(length);
        bySize.emplace(voxels, &image);
    }
    QStringList labels;
    for (const auto& [voxels, image] : bySize) {
        constexpr qsizetype longestName = 60;
        const QString name = image->name.isEmpty() ? QString("image %1").arg(image - document.images.data() + 1)
                                                   : printable(image->name.left(longestName).toStdString()).c_str();
        labels += name + QString(", %1×%2×%3").arg(image->size.x).arg(image->size.y).arg(image->lengths[SliceAxis]);
    }
    const auto chosen = static_cast<std::ptrdiff_t>(chooseSeries(labels, {path.key}, options, warnings));
    return *std::next(bySize.begin(), chosen)->second;
}

/// An empty stack of the image's shape.
Stack stackFor(const OmeImage& image, const TiffPage& page) {
    const PixelLayout& layout = page.layout;
    StackIndex shape = image.lengths;
    if (shape[ChannelAxis] == 1) shape[ChannelAxis] = layout.samples; // some writers count RGB as one
    if (layout.size != image.size || shape[ChannelAxis] % layout.samples != 0)
        throw inconsistent("does not describe its pages of " + layout.describe());
    shape[ChannelAxis] /= layout.samples;

    Stack stack = stackLike(page, "ome-tiff");
    stack.reshape(shape);
    if (const std::optional<ElementType> type = elementTypeFromName(image.type); type && type != layout.type)
        stack.info.warnings.push_back("its OME-XML gives the type " + inQuotes(image.type) + ", but its pages are " +
                                      std::string(nameOf(layout.type)) + " and were read as that");
    return stack;
}

void placeRun(const OmeImage& image, const OmeTiffData& run, const TiffPages& pages, Stack& stack) {
    const StackIndex shape = stack.shape();
    StackIndex index = run.firstPlane;
    for (const StackAxis axis : image.order)
        if (index[axis] >= shape[axis]) throw inconsistent("puts a page outside the image");
    for (std::int64_t done = 0; done < run.pageCount.value_or(std::ssize(pages)); ++done) {
        if (run.firstPage + done >= std::ssize(pages)) throw inconsistent("names more pages than there are");
        const TiffPage& page = pages[run.firstPage + done];
        if (page.layout != stack.layout) throw inconsistent("puts pages of different sizes or types into one image");
        if (!stack.at(index).isMissing()) throw inconsistent("gives two pages for one plane");
        stack.at(index) = page.plane;

        // Counts on as an odometer does.
        const auto advances = [&](StackAxis axis) { return (index[axis] = (index[axis] + 1) % shape[axis]) != 0; };
        if (!advances(image.order[0]) && !advances(image.order[1]) && !advances(image.order[2])) return;
    }
}

/// A page that stood for many planes would let a small file claim any amount of memory.
void requireOwnPages(const std::vector<Plane>& planes) {
    if (const auto missing = std::ranges::count_if(planes, &Plane::isMissing); missing > 0)
        throw Error(std::to_string(missing) + " of the " + std::to_string(planes.size()) +
                    " planes that its OME-XML promises are missing; copy or export the image again");
    std::set<std::pair<std::uint64_t, QString>> used;
    for (const Plane& plane : planes)
        if (!used.emplace(plane.directory, plane.path.key).second) throw inconsistent("gives one page for two planes");
}

void calibrate(const OmeImage& image, Stack& stack) {
    VolumeInfo& info = stack.info;
    const auto first = std::ranges::find_if(image.spacing, [](const auto& edge) { return edge.has_value(); });
    const LengthUnit unit = first == image.spacing.end() ? LengthUnit() : (*first)->unit;
    glm::dvec3 spacing(1);
    for (int axis = 0; axis < 3; ++axis) {
        if (const std::optional<OmeLength>& edge = image.spacing[axis])
            spacing[axis] = inUnit(std::abs(edge->value), edge->unit, unit, info.warnings);
        const std::optional<OmeLength>& place = image.position[axis];
        if (place && (place->unit.symbol == unit.symbol || (place->unit.metres && unit.metres)))
            info.worldFromVoxel[3][axis] = inUnit(place->value, place->unit, unit, info.warnings);
    }
    // Some programs give only each plane's position.
    const std::optional<OmeLength>&top = image.position[2], &bottom = image.lastSlicePosition;
    const bool showsDepth = !image.spacing[2] && info.size.z > 1 && unit.metres && top && bottom && top->unit.metres &&
                            top->unit.symbol == bottom->unit.symbol && top->value != bottom->value;
    if (showsDepth)
        spacing.z = inUnit(std::abs(bottom->value - top->value) / (info.size.z - 1), top->unit, unit, info.warnings);
    if (image.spacing[0] && !image.spacing[1]) spacing.y = spacing.x;
    setSpacing(info, spacing);
    info.unit = unit.symbol;
    stack.lacksSliceSpacing = image.spacing[0] && !image.spacing[2] && !showsDepth;

    stateTimeStep(info, image.timeIncrement, image.timeIncrementUnit);
    if (!info.timeStep) measureTimeStep(info, image.timeStamps);
    setChannelDescriptions(info, image.channels);
}

} // namespace

std::optional<Stack> planOmeTiff(const StorePath& path, FileRole role, const OpenOptions& options) {
    OmeFiles files(path, role);
    const OmeDocument document = files.document();
    if (document.images.empty()) return std::nullopt;
    Notices warnings;
    // The file of one stage position is not to show another position under its name.
    const bool meansOwnImage = !options.series && options.picked.contains(path.key);
    const OmeImage* const own = meansOwnImage ? imageStoredIn(path, document, files.describingFile() == path) : nullptr;
    const OmeImage& image = own != nullptr ? *own : chosenImage(document, path, options, warnings);
    if (image.runs.empty() && &image != &document.images.front()) throw inconsistent("gives no pages for this image");

    std::optional<Stack> stack;
    const std::vector<OmeTiffData> runs = image.runs.empty() ? std::vector<OmeTiffData>(1) : image.runs;
    for (std::size_t done = 0; const OmeTiffData& run : runs) {
        const TiffPages& pages = files.pages(run.fileName, partOf(options.progress, done++, runs.size()));
        if (run.pageCount == 0) continue;
        if (run.firstPage >= std::ssize(pages)) throw inconsistent("names more pages than there are");
        if (!stack) stack = stackFor(image, pages[run.firstPage]);
        placeRun(image, run, pages, *stack);
    }
    if (!stack) throw inconsistent("gives no pages for this image");
    requireOwnPages(stack->planes);
    calibrate(image, *stack);
    noteFiles(stack->info, {files.describingFile().key});
    stack->info.warnings.insert(stack->info.warnings.end(), warnings.begin(), warnings.end());
    return stack;
}

} // namespace voxray
