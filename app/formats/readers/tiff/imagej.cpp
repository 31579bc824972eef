#include "app/formats/readers/tiff/imagej.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/readers/tiff/imagej_curves.hpp"
#include "app/formats/readers/tiff/page_order.hpp"
#include "app/formats/readers/tiff/time_stamps.hpp"
#include "app/formats/text.hpp"

#include <QHash>
#include <QRegularExpression>
#include <QSet>

namespace voxray {
namespace {

/// The "key=value" lines of ImageJ, which it reads as Java properties.
class Properties {
public:
    explicit Properties(const QByteArray& description) {
        static const QRegularExpression lineEnd("[\r\n]"), escape(R"(\\u([0-9a-fA-F]{4}))");
        for (const QString& line : textOf(description).split(lineEnd)) {
            if (!line.contains('=') || line.trimmed().startsWith('#')) continue;
            QString value = line.section('=', 1).trimmed().left(longestValue);
            for (auto match = escape.match(value); match.hasMatch(); match = escape.match(value))
                value.replace(match.capturedStart(), match.capturedLength(),
                              QChar(match.captured(1).toUShort(nullptr, 16)));
            values_[keyword(line.section('=', 0, 0))] = value;
        }
    }

    bool has(const QString& key) const { return values_.contains(key); }
    QString text(const QString& key) const { return values_.value(key); }

    template <class T> T number(const QString& key, T fallback) const {
        if (!has(key)) return fallback;
        const std::optional<T> value = parseNumber<T>(text(key).toStdString());
        if (value && std::isfinite(*value)) return *value;
        throw Error("its description gives " + inQuotes(text(key)) + " for " + inQuotes(key) +
                    ", which is not a number of that kind; correct it, with a point for decimals");
    }

private:
    static constexpr qsizetype longestValue = 200;
    QHash<QString, QString> values_;
};

/// With a unit named, the resolution tags count pixels for each of that unit.
void calibrateSpace(const Properties& properties, const TiffPage& page, Stack& stack) {
    VolumeInfo& info = stack.info;
    if (!properties.has("unit") && !properties.has("spacing")) return;
    const LengthUnit unit = lengthUnit(properties.text("unit"));
    glm::dvec3 spacing = info.spacing();
    if (properties.has("unit")) {
        spacing = {pixelSizeOf(page), 1};
        // A file that is calibrated in µm may still count its pixels by the centimetre, as ImageJ knows.
        if (page.millimetresPerUnit == 10 && page.pixelsPerUnit && unit.metres && unit.symbol != "cm") {
            spacing *= glm::dvec3(glm::dvec2(0.01 / *unit.metres), 1);
            if (unit.symbol != "µm")
                info.warnings.push_back("its description is in " + unit.symbol +
                                        ", but its resolution is per cm and was read so; check the spacing");
        }
        info.unit = unit.symbol;
    } else if (!info.unit.empty()) { // the spacing is then in the unit of the tags
        spacing = {pixelSizeOf(page), 1};
        info.unit = page.millimetresPerUnit == 10 ? "cm" : "inch";
    }
    const double depth = std::abs(properties.number("spacing", 0.0));
    spacing.z = depth > 0 ? depth : 1;
    // ImageJ leaves out a spacing of 1, but a single slice has none to leave out.
    stack.lacksSliceSpacing = depth == 0 && !info.unit.empty() && (info.size.z == 1 || !properties.has("images"));

    for (const auto& [axis, key] : {std::pair(1, "yunit"), {2, "zunit"}})
        if (properties.has(key))
            spacing[axis] = inUnit(spacing[axis], lengthUnit(properties.text(key)), unit, info.warnings);
    setSpacing(info, spacing);
    const glm::dvec4 originInVoxels(properties.number("xorigin", 0.0), properties.number("yorigin", 0.0),
                                    properties.number("zorigin", 0.0), 0);
    info.worldFromVoxel[3] -= info.worldFromVoxel * originInVoxels;
}

void calibrateTime(const Properties& properties, VolumeInfo& info) {
    stateTimeStep(info, properties.number("finterval", 0.0), properties.has("tunit") ? properties.text("tunit") : "s");
}

/// ImageJ moves signed samples into the unsigned range, and its calibration and display ranges speak of those.
constexpr double imageJSignedShift = 32768;

/// Function 0 is a straight line, which is also how ImageJ keeps signed 16-bit values.
void calibrateValues(const Properties& properties, bool isWhiteAtZero, Stack& stack) {
    constexpr int noFunction = 20;
    VolumeInfo& info = stack.info;
    if (info.isColour) return;
    if (const int function = properties.number("cf", noFunction);
        sizeInBytes(info.type) <= 2 && function != noFunction) {
        const double shift = info.type == ElementType::Int16 ? imageJSignedShift : 0;
        const double least = properties.text("zeroclip") == "true" ? 0 : -std::numeric_limits<double>::infinity();
        std::array<double, 5> coefficients{};
        QString identity = QString(" %1 %2 %3").arg(function).arg(least).arg(isWhiteAtZero);
        for (std::size_t index = 0; index < coefficients.size(); ++index)
            identity +=
                QString::asprintf(" %a", coefficients[index] = properties.number(QString("c%1").arg(index), 0.0));
        if (const Rescale line{coefficients[1], coefficients[0]}; function == 0 && line.slope != 0) {
            info.rescale = {line.slope, line.valueOf(shift)};
        } else if (const auto curve = imageJCurve(function, coefficients, isWhiteAtZero)) {
            stack.applyCurve([=](double stored) { return std::max(curve(stored + shift), least); },
                             identity.toStdString());
        } else {
            info.warnings.emplace_back("its calibration of values is of no known kind, so the stored values are shown");
            return;
        }
    }
    if (keyword(properties.text("vunit")) != "grayvalue") info.semantics.unit = properties.text("vunit").toStdString();
}

/// Pages are often labelled with the files that they came from, or with their indices. A name is a label that all pages
/// of one channel share, and no other has. `pagesEach` of them follow each other.
QStringList channelNamesIn(const QStringList& labels, const Stack& stack, std::int64_t pagesEach) {
    static const QRegularExpression indices(R"(^[czt]:\d+/\d+)");
    const qsizetype channels = stack.info.channels;
    if (labels.size() == channels)
        pagesEach = 1;
    else if (labels.size() != std::ssize(stack.planes))
        return {};
    if (labels.size() < 2) return {};
    QStringList names(channels);
    for (qsizetype page = labels.size() - 1; page >= 0; --page) {
        const QString label = labels[page].section('\n', 0, 0).trimmed();
        QString& name = names[page / pagesEach % channels];
        if (label.isEmpty()) continue;
        if ((!name.isEmpty() && name != label) || label.contains(indices)) return {};
        name = label;
    }
    const QStringList given = names.filter(QRegularExpression("."));
    return QSet(given.begin(), given.end()).size() == given.size() ? names : QStringList();
}

void describeLikeImageJ(const Properties& properties, ImageJMetadata metadata, std::int64_t pagesEach, Stack& stack) {
    VolumeInfo& info = stack.info;
    // Of several channels, "min" and "max" are only those of the one last seen.
    if (metadata.ranges.empty() && info.channels == 1 && properties.has("max"))
        metadata.ranges = {{properties.number("min", 0.0), properties.number("max", 0.0)}};
    const QStringList names = channelNamesIn(metadata.labels, stack, pagesEach);
    std::vector<ChannelDescription> channels(info.channels);
    for (std::size_t at = 0; at < channels.size(); ++at) {
        ChannelDescription& channel = channels[at];
        channel.name = names.value(static_cast<qsizetype>(at)).toStdString();
        if (at < metadata.ranges.size() && std::isnormal(metadata.ranges[at].width()) &&
            !metadata.ranges[at].isEmpty()) {
            const auto [low, high] = metadata.ranges[at];
            // Other programs give signed values as they are, and no calibration.
            const bool isShifted = (stack.curve ? stack.curve->storedType : info.type) == ElementType::Int16 &&
                                   (properties.has("cf") || high >= imageJSignedShift);
            ValueRange range;
            for (const double end : {low, high}) {
                const double stored = end - (isShifted ? imageJSignedShift : 0);
                range.include(stack.curve ? stack.curve->valueOf(stored) : info.rescale.valueOf(stored));
            }
            if (std::isnormal(range.width())) channel.displayRange = range;
        }
        if (at < metadata.luts.size())
            describeByPalette(metadata.luts[at], info.type, channel);
        else if (stack.layout.isColour && stack.layout.samples == info.channels && at < 3)
            channel.colour = glm::dmat3(1)[static_cast<int>(at)];
    }
    setChannelDescriptions(info, std::move(channels));
}

} // namespace

bool isImageJDescription(const QByteArray& description) {
    static const QRegularExpression start(R"(^(\s*#[^\r\n]*)*+\s*(ImageJ|SCIFIO)\s*=)",
                                          QRegularExpression::CaseInsensitiveOption);
    return description.size() <= limits::textHeaderBytes && textOf(description.left(1024)).contains(start);
}

Stack imageJStack(const TiffPages& pages, const ImageJMetadata& metadata, bool isWhiteAtZero) {
    const Properties properties(pages.front().description);
    Stack stack = stackLike(pages.front(), "imagej-tiff");
    const auto count = [&](const char* key) { return std::max(properties.number(key, 1), 1); };
    std::int64_t images = properties.has("images") ? count("images") : std::ssize(pages);
    StackIndex shape{count("slices"), count("channels"), count("frames")};
    // Other programs store a composite's three channels as the samples of a pixel.
    const int samples = stack.layout.samples;
    const bool samplesAreChannels =
        samples > 1 && shape[ChannelAxis] == samples &&
        (images == std::ssize(pages) * samples || images == shape[SliceAxis] * shape[TimeAxis]);
    if (samplesAreChannels) {
        shape[ChannelAxis] = 1;
        if (images == std::ssize(pages) * samples) images = std::ssize(pages);
    }
    std::int64_t pagesEach = 1;
    if (!arrangeIfExtracted(stack, pages, images)) {
        QString order = properties.text("order").toUpper();
        if (!std::ranges::is_permutation(order, QStringView(u"CZT"))) order = "CZT";
        std::vector<PageAxis> axes;
        for (const QChar letter : order) axes.push_back({*axisOfLetter(letter), shape[*axisOfLetter(letter)]});
        if (const std::int64_t product = limits::cappedProduct(shape[0] * shape[1], shape[2]); product != images) {
            if (product > 1)
                stack.info.warnings.emplace_back("its channels, slices and frames do not make up its number of "
                                                 "images, so each image is taken as a slice");
            axes = {{SliceAxis, images}};
        }
        arrange(stack, pages, axes);
        for (auto axis = axes.begin(); axis != axes.end() && axis->meaning != ChannelAxis; ++axis)
            pagesEach *= axis->length;
    }
    // ImageJ's only true colours have 8 bits.
    if (samplesAreChannels || stack.layout.type != ElementType::UInt8) stack.info.isColour = false;
    calibrateSpace(properties, pages.front(), stack);
    calibrateTime(properties, stack.info);
    calibrateValues(properties, isWhiteAtZero, stack);
    describeLikeImageJ(properties, metadata, pagesEach, stack);
    return stack;
}

void calibrateLikeImageJ(const QByteArray& lines, const TiffPage& page, Stack& stack) {
    const Properties properties(lines);
    calibrateSpace(properties, page, stack);
    calibrateTime(properties, stack.info);
    calibrateValues(properties, false, stack);
}

} // namespace voxray
