#include "app/formats/readers/zarr/zarr_channels.hpp"

#include "app/formats/annotations.hpp"
#include "app/formats/readers/zarr/zarr_extension.hpp"

#include <QJsonArray>

namespace voxray {
namespace {

/// From 0 to the largest integer, or to 1.
ValueRange fullBrightnessOf(ElementType type) {
    return withElementType(type, []<class T>(T) {
        if constexpr (std::is_integral_v<T>) return ValueRange{0, static_cast<double>(std::numeric_limits<T>::max())};
        return ValueRange{0, 1};
    });
}

/// OME-Zarr has no colour type, but these channels show as one.
std::vector<ChannelDescription> channelsOfColour(const VolumeInfo& info) {
    const ValueRange full = fullBrightnessOf(info.type);
    std::vector<ChannelDescription> channels{{"Red", glm::dvec3(1, 0, 0), full},
                                             {"Green", glm::dvec3(0, 1, 0), full},
                                             {"Blue", glm::dvec3(0, 0, 1), full},
                                             {"Alpha", glm::dvec3(1), full}};
    channels.resize(info.channels);
    return channels;
}

/// Stains are often named after their colours too, but then have more bits, or windows of their own.
bool looksLikeColour(const std::vector<ChannelDescription>& channels, const VolumeInfo& info) {
    const auto isAlike = [](const ChannelDescription& stated, const ChannelDescription& usual) {
        return QString::fromStdString(stated.name).compare(usual.name.c_str(), Qt::CaseInsensitive) == 0 &&
               (!stated.colour || stated.colour == usual.colour || usual.name == "Alpha") &&
               (!stated.displayRange || stated.displayRange == usual.displayRange) && !stated.isInverted;
    };
    return info.type == ElementType::UInt8 && std::ranges::equal(channels, channelsOfColour(info), isAlike);
}

ChannelDescription channelOfOmero(const QJsonValue& entry, const QJsonValue& placeholder) {
    const auto stated = [&](const QString& key) { return entry[key] == placeholder[key] ? QJsonValue() : entry[key]; };
    ChannelDescription channel{.name = entry["label"].toString().toStdString(),
                               .colour = colourOfHexText(stated("color").toString()),
                               .isInverted = entry["inverted"].toBool()};
    const QJsonValue window = stated("window");
    const double start = window["start"].toDouble(NAN), end = window["end"].toDouble(NAN);
    if (start < end || end < start) channel.displayRange = ValueRange{std::min(start, end), std::max(start, end)};
    if (end < start) channel.isInverted = !channel.isInverted;
    return channel;
}

bool saysAnythingForOmero(const ChannelDescription& channel) {
    return !channel.name.empty() || channel.colour || channel.displayRange || channel.isInverted;
}

QJsonObject omeroWindowOf(const ValueRange& shown, ValueRange values, ElementType type) {
    values.include(shown);
    if (isInteger(type) && sizeInBytes(type) <= 2) values.include(fullBrightnessOf(type));
    return {{"min", values.low}, {"max", values.high}, {"start", shown.low}, {"end", shown.high}};
}

} // namespace

void applyOmero(const ZarrNode& group, VolumeInfo& info) {
    const QJsonValue omero = group.ome().value("omero");
    const QJsonObject extension = zarrExtensionOf(group);
    const QJsonArray entries = omero["channels"].toArray();
    if (entries.isEmpty()) return;
    if (entries.size() != info.channels) {
        // A label image may well have been given its image's.
        if (info.semantics.content != Content::Labels)
            info.warnings.push_back("its channels' names and colours are ignored, since \"omero\" describes " +
                                    std::to_string(entries.size()) + " where there are " +
                                    std::to_string(info.channels));
        return;
    }
    std::vector<ChannelDescription> channels;
    for (qsizetype index = 0; index < entries.size(); ++index)
        channels.push_back(channelOfOmero(entries[index], extension["placeholders"][index]));
    // Bio-Formats gives a grey image the colour 808080, which is not meant to dim it.
    if (info.channels == 1 && omero["rdefs"]["model"] == "greyscale") channels.front().colour.reset();
    info.isColour = (info.channels == 3 || info.channels == 4) &&
                    (extension.isEmpty() ? looksLikeColour(channels, info) : extension["colour"].toBool());
    if (!info.isColour && std::ranges::any_of(channels, saysAnythingForOmero))
        info.semantics.channels = std::move(channels);
}

void addOmero(const VolumeInfo& info, const std::function<ValueRange(int channel)>& valuesIn, QJsonObject& attributes,
              QJsonObject& extension) {
    const std::vector<ChannelDescription> channels = info.isColour ? channelsOfColour(info) : info.semantics.channels;
    if (std::ranges::none_of(channels, saysAnythingForOmero)) return;
    QJsonArray entries, placeholders;
    bool hasPlaceholders = false;
    for (int index = 0; const ChannelDescription& channel : channels) {
        const ValueRange values = valuesIn(index);
        const bool hasWindow = channel.displayRange && std::isfinite(channel.displayRange->width());
        const ValueRange shown = hasWindow            ? *channel.displayRange
                                 : values.width() > 0 ? values
                                                      : fullBrightnessOf(info.type);
        QJsonObject entry{{"color", hexOfColour(channel.colour.value_or(glm::dvec3(1))).toUpper()},
                          {"window", omeroWindowOf(shown, values, info.type)},
                          {"inverted", channel.isInverted},
                          {"active", !info.isColour || index < 3}};
        if (!channel.name.empty()) entry["label"] = QString::fromStdString(channel.name);
        QJsonObject placeholder;
        if (!channel.colour) placeholder["color"] = entry.value("color");
        if (!hasWindow) placeholder["window"] = entry.value("window");
        hasPlaceholders |= !placeholder.isEmpty();
        entries.append(entry);
        placeholders.append(placeholder);
        ++index;
    }
    attributes["omero"] = QJsonObject{{"channels", entries}, {"rdefs", QJsonObject{{"model", "color"}}}};
    if (info.isColour) extension["colour"] = true;
    if (hasPlaceholders) extension["placeholders"] = placeholders;
}

} // namespace voxray
