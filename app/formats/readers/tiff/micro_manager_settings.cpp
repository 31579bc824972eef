#include "app/formats/readers/tiff/micro_manager_settings.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/readers/slices/palette.hpp"
#include "app/formats/readers/tiff/tiff_pages.hpp"

#include <QJsonArray>
#include <QRegularExpression>

#include <glm/common.hpp>

namespace voxray {
namespace {

std::optional<glm::dvec3> colourOfJavaInt(const QJsonValue& json) {
    const std::int64_t rgb = json.toInteger() & 0xffffff;
    return rgb == 0 ? std::nullopt : std::optional(colourOfRgbNumber(rgb));
}

/// All that a camera can give is what stands there until a range is chosen.
std::optional<ValueRange> chosenRangeOf(const QJsonValue& low, const QJsonValue& high) {
    const ValueRange range{acquisitionNumber(low), acquisitionNumber(high)};
    if (!(range.low < range.high) || range.high > 0x1p32) return std::nullopt;
    int exponent = 0;
    const bool isWhole = range.low == 0 && (std::frexp(range.high + 1, &exponent) == 0.5 || range.high == 65536);
    return isWhole ? std::nullopt : std::optional(range);
}

/// Version 2 has a property map, 1.4 a list, and NDTiff an object for each name.
ChannelDescription displayedChannel(const QJsonDocument& display, qsizetype index, const QString& name) {
    const auto entryOf = [&](const QJsonArray& list, const auto& nameOf) -> QJsonValue {
        for (const auto& entry : list)
            if (!name.isEmpty() && nameOf(entry).toString() == name) return entry;
        return list.at(index);
    };
    if (const QJsonValue list = display["map"]["ChannelSettings"]["array"]; list.isArray()) {
        const QJsonValue entry =
            entryOf(list.toArray(), [](const QJsonValue& one) { return one["Channel"]["scalar"]; });
        const QJsonValue rgb = entry["Color"]["scalar"]["Components"], scaling = entry["ComponentSettings"]["array"][0];
        ChannelDescription channel{.displayRange =
                                       chosenRangeOf(scaling["ScalingMin"]["scalar"], scaling["ScalingMax"]["scalar"])};
        if (rgb.isArray())
            channel.colour = glm::clamp(glm::dvec3(rgb[0].toDouble(), rgb[1].toDouble(), rgb[2].toDouble()), 0.0, 1.0);
        return channel;
    }
    const QJsonValue entry =
        display.isArray() ? entryOf(display.array(), [](const QJsonValue& one) { return one["Name"]; }) : display[name];
    return {.colour = colourOfJavaInt(entry["Color"]), .displayRange = chosenRangeOf(entry["Min"], entry["Max"])};
}

void calibrateAcquisition(const AcquisitionSettings& settings, Stack& stack) {
    VolumeInfo& info = stack.info;
    const QJsonObject &summary = settings.summary, &image = settings.firstImage;
    double pixel = acquisitionNumber(image["PixelSizeUm"]);
    if (pixel <= 0) pixel = acquisitionNumber(summary["PixelSize_um"]);
    double depth = info.size.z > 1 ? std::abs(acquisitionNumber(summary["z-step_um"])) : 0;
    for (const char* const key : {"ZPosition_um_Intended", "ZPositionUm"})
        if (depth == 0 && info.size.z > 1 && image.contains(key) && settings.lastSlice.contains(key))
            depth = std::abs(acquisitionNumber(settings.lastSlice[key]) - acquisitionNumber(image[key])) /
                    (info.size.z - 1);
    if (pixel <= 0 && depth == 0) return;
    setMicrometres(stack, pixel > 0 ? std::optional(glm::dvec2(pixel)) : std::nullopt, depth);
    for (int axis = 0; axis < 3; ++axis)
        info.worldFromVoxel[3][axis] = acquisitionNumber(image["XYZ"[axis] + QString("PositionUm")]);
}

} // namespace

QStringList AcquisitionSettings::channelNames() const {
    return summary["ChNames"].toVariant().toStringList();
}

double acquisitionNumber(const QJsonValue& json) {
    const double number = json.isString() ? json.toString().toDouble() : json.toDouble();
    return std::isfinite(number) ? number : 0;
}

QJsonDocument displaySettingsBeside(const StorePath& path) {
    const StorePath folder = path.absolute().parent();
    const QString above = folder.name() == "Full resolution" ? "../" : "";
    for (const QString& name : {QString("DisplaySettings.json"), above + "display_settings.txt"})
        if ((folder / name).isFile())
            return QJsonDocument::fromJson(InputFile(folder / name, FileRole::Header).read(limits::textHeaderBytes));
    return {};
}

std::optional<AcquisitionSettings> acquisitionSettingsBeside(const StorePath& path) {
    const StorePath notes = path.parent() / "metadata.txt";
    if (!notes.isFile()) return std::nullopt;
    // It goes on for every image, and lacks its end if the acquisition was cut short. So only its start is taken.
    const QByteArray text = InputFile(notes, FileRole::Header).read(limits::textHeaderBytes);
    const auto objectAfter = [&](const char* key) {
        const qsizetype at = text.indexOf(key);
        if (at < 0) return QJsonObject();
        const QByteArray rest = text.mid(text.indexOf('{', at));
        QJsonParseError error;
        const QJsonDocument whole = QJsonDocument::fromJson(rest, &error);
        return (error.error == QJsonParseError::GarbageAtEnd ? QJsonDocument::fromJson(rest.left(error.offset)) : whole)
            .object();
    };
    AcquisitionSettings settings{objectAfter("\"Summary\""), objectAfter("\"Metadata-"), displaySettingsBeside(path)};
    if (settings.firstImage.isEmpty()) settings.firstImage = objectAfter("\"FrameKey-");
    return settings.summary.isEmpty() ? std::nullopt : std::optional(settings);
}

std::optional<AcquiredChannel> acquiredChannelOf(const QString& path) {
    static const QRegularExpression form(
        R"((?:^|/)img_(?:channel(\d+)_position\d+_time\d+_z|\d{9}_([^/]*)_)\d{3,}\.tif$)");
    const QRegularExpressionMatch match = form.match(path);
    if (!match.hasMatch()) return std::nullopt;
    return AcquiredChannel{match.capturedLength(1) > 0 ? match.captured(1).toInt() : -1, match.captured(2)};
}

void describeAcquisition(const AcquisitionSettings& settings, const std::vector<AcquiredChannel>& channels,
                         Stack& stack) {
    VolumeInfo& info = stack.info;
    const QJsonObject& summary = settings.summary;
    calibrateAcquisition(settings, stack);
    // The interval is only what was asked for: a microscope that cannot keep up takes longer. A late start
    // makes it seem a little shorter.
    const double interval = acquisitionNumber(summary["Interval_ms"]) / 1000;
    measureTimeStep(info, settings.stamps);
    if (!info.timeStep || (*info.timeStep > 0.8 * interval && *info.timeStep < 1.05 * interval))
        stateTimeStep(info, interval);

    const QStringList names = settings.channelNames();
    std::vector<ChannelDescription> descriptions;
    for (auto [index, name] : channels) {
        if (index < 0) index = names.indexOf(name);
        if (name.isEmpty()) name = names.value(index);
        ChannelDescription& channel = descriptions.emplace_back(displayedChannel(settings.display, index, name));
        channel.name = name.isEmpty() ? info.semantics.channel(static_cast<int>(descriptions.size()) - 1).name
                                      : name.toStdString();
        if (!channel.colour) channel.colour = colourOfJavaInt(summary["ChColors"][index]);
        if (!channel.displayRange)
            channel.displayRange = chosenRangeOf(summary["ChContrastMin"][index], summary["ChContrastMax"][index]);
    }
    setChannelDescriptions(info, std::move(descriptions));
}

} // namespace voxray
