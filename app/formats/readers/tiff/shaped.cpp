#include "app/formats/readers/tiff/shaped.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/readers/tiff/imagej.hpp"
#include "app/formats/readers/tiff/page_order.hpp"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace voxray {
namespace {

/// An array in C order that tifffile cut into pages.
struct ShapedArray {
    QJsonObject json;
    QList<std::int64_t> lengths; ///< from the fastest
    QString letters;             ///< of the same axes; Q where unknown
    qsizetype axesInPage = 0;
    std::int64_t planes = 1;
};

std::optional<ShapedArray> shapedArrayOf(const TiffPage& page) {
    if (!page.description.startsWith('{') || page.description.size() > limits::textHeaderBytes) return std::nullopt;
    ShapedArray array{QJsonDocument::fromJson(page.description).object()};
    const QJsonArray shape = array.json["shape"].toArray();
    constexpr qsizetype mostAxes = 32;
    if (shape.isEmpty() || shape.size() > mostAxes) return std::nullopt;
    const QString letters = array.json.value("axes").toString().toUpper();
    for (qsizetype axis = shape.size() - 1; axis >= 0; --axis) {
        array.lengths += shape[axis].toInteger();
        array.letters += letters.size() == shape.size() ? letters[axis] : u'Q';
    }

    const std::int64_t pageElements = page.layout.bytes() / static_cast<std::int64_t>(sizeInBytes(page.layout.type));
    std::int64_t elements = 1;
    for (const std::int64_t length : array.lengths) {
        if (length < 1) return std::nullopt;
        array.axesInPage += elements < pageElements ? 1 : 0;
        std::int64_t& product = elements < pageElements ? elements : array.planes;
        product = limits::cappedProduct(product, length);
    }
    return elements == pageElements ? std::optional(array) : std::nullopt;
}

std::vector<PageAxis> pageAxesOf(const ShapedArray& array, Notices& warnings) {
    std::vector<PageAxis> axes;
    std::vector<std::size_t> unnamed;
    std::array<bool, 3> isTaken{};
    for (qsizetype axis = array.axesInPage; axis < array.lengths.size(); ++axis) {
        if (array.lengths[axis] == 1) continue;
        const std::optional<StackAxis> meaning = axisOfLetter(array.letters[axis]);
        if (meaning)
            isTaken[*meaning] = true;
        else
            unnamed.push_back(axes.size());
        axes.push_back({meaning.value_or(TimeAxis), array.lengths[axis]});
    }
    if (unnamed.size() > (isTaken[SliceAxis] ? 0 : 1)) {
        warnings.emplace_back("its description does not name its axes, so a short one is taken as channels, the "
                              "fastest other as slices, and the rest as time");
        const auto shortest = std::ranges::min_element(unnamed, {}, [&](std::size_t at) { return axes[at].length; });
        if (!isTaken[ChannelAxis] && (axes[*shortest].length <= 4 || unnamed.size() > 2)) {
            axes[*shortest].meaning = ChannelAxis;
            unnamed.erase(shortest);
        }
    }
    if (!isTaken[SliceAxis] && !unnamed.empty()) axes[unnamed.front()].meaning = SliceAxis;
    return axes;
}

/// With axes such as ZYXC, tifffile still makes pages of the last two. The elements are then all in place, at strides.
void useStrides(const ShapedArray& array, Stack& stack) {
    VolumeInfo& info = stack.info;
    VoxelStrides& strides = stack.strides.emplace();
    info.size = glm::ivec3(1);
    info.channels = 1;
    const QString known = "XYZCT";
    const std::array lengths{&info.size.x, &info.size.y, &info.size.z, &info.channels, &info.timepoints};
    const std::array steps{&strides.x, &strides.y, &strides.z, &strides.channel, &strides.timepoint};
    std::size_t step = 1;
    for (qsizetype axis = 0; axis < array.lengths.size(); step *= array.lengths[axis++]) {
        if (array.lengths[axis] == 1) continue;
        const qsizetype at = known.indexOf(array.letters[axis] == 'S' ? u'C' : array.letters[axis]);
        if (at < 0 || *lengths[at] > 1)
            throw Error("its axes are in an order that cannot be read; save it with the axes TZCYX");
        const std::int64_t limit = at < 3 ? limits::axisLength : at == 3 ? limits::channels : limits::timepoints;
        *lengths[at] =
            limits::checkedCount(array.lengths[axis], limit, "entries along " + known.mid(at, 1).toStdString());
        *steps[at] = step;
    }
}

/// People pass ImageJ's and OME's keys to tifffile even when they ask for neither format.
QByteArray calibrationLines(const QJsonObject& json) {
    QByteArray lines;
    for (const auto& [key, own] : {std::pair("unit", "unit"),
                                   {"spacing", "spacing"},
                                   {"vunit", "vunit"},
                                   {"TimeIncrement", "finterval"},
                                   {"TimeIncrementUnit", "tunit"},
                                   {"finterval", "finterval"},
                                   {"tunit", "tunit"}}) {
        const QJsonValue value = json[key];
        if (QByteArray(own).endsWith("unit") ? value.isString() : value.isDouble())
            lines += own + ('=' + value.toVariant().toString().simplified().toUtf8()) + '\n';
    }
    return lines;
}

void describeShapedChannels(const QJsonValue& json, VolumeInfo& info) {
    QStringList names = json["Channel"]["Name"].toVariant().toStringList();
    if (names.isEmpty()) names = json["Labels"].toVariant().toStringList();
    std::vector<ChannelDescription> channels;
    for (const QString& name : names) channels.push_back({name.toStdString()});
    if (const ValueRange range{json["min"].toDouble(), json["max"].toDouble()};
        info.channels == 1 && range.low < range.high) {
        channels.resize(1);
        channels.front().displayRange = range;
    }
    setChannelDescriptions(info, std::move(channels));
}

} // namespace

std::optional<std::int64_t> shapedPlaneCount(const TiffPage& page) {
    const std::optional<ShapedArray> array = shapedArrayOf(page);
    return array ? std::optional(array->planes) : std::nullopt;
}

Stack shapedStack(const TiffPages& pages) {
    const ShapedArray array = *shapedArrayOf(pages.front());
    Stack stack = stackLike(pages.front(), "tiff");
    const QString ofPage = array.letters.left(array.axesInPage);
    // tifffile stores any axis of three or four before y as the planes of a colour.
    const bool samplesAreNoChannels = stack.layout.samples > 1 && (ofPage == "XYZ" || ofPage == "XYT");
    const bool pagesAreSlices = stack.layout.samples > 1 || !array.letters.contains('X') ||
                                !array.letters.contains('Y') || QString("XY").contains(ofPage) ||
                                array.letters.startsWith("XY");
    if (array.planes == 1 && pages.size() > 1) {
        arrange(stack, pages, {{SliceAxis, std::ssize(pages)}}); // slices that were written one by one
    } else if (!pagesAreSlices || samplesAreNoChannels) {
        arrange(stack, pages, {{SliceAxis, array.planes}});
        useStrides(array, stack);
    } else if (array.json["truncated"].toBool() || !arrangeIfExtracted(stack, pages, array.planes)) {
        arrange(stack, pages, pageAxesOf(array, stack.info.warnings));
    }
    if (samplesAreNoChannels || ofPage == "XYC" || (ofPage == "CXY" && stack.layout.type != ElementType::UInt8))
        stack.info.isColour = false;
    calibrateLikeImageJ(calibrationLines(array.json), pages.front(), stack);
    describeShapedChannels(array.json, stack.info);
    return stack;
}

} // namespace voxray
