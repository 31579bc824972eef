#include "app/formats/readers/tiff/scanimage.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/readers/slices/palette.hpp"
#include "app/formats/readers/tiff/time_stamps.hpp"
#include "app/formats/text.hpp"

#include <QHash>
#include <QRegularExpression>

#include <glm/geometric.hpp>
#include <tiff.h>

namespace voxray {
namespace {

/// Lines of MATLAB such as "SI.hChannels.channelSave = [1;2]". Each version has its own names, so a setting is asked
/// for by all of them, the newest first.
class ScanImageSettings {
public:
    using Keys = std::initializer_list<const char*>;

    explicit ScanImageSettings(const QByteArray& text) {
        static const QRegularExpression line(R"((*ANYCRLF)^\h*+(?:scanimage\.)?(?:SI\d?\.)?([\w.]++)\h*+=(.*)$)",
                                             QRegularExpression::MultilineOption);
        for (const QRegularExpressionMatch& match : line.globalMatch(textOf(text.left(limits::textHeaderBytes))))
            values_[match.captured(1)] = match.captured(2).trimmed();
    }

    QString text(Keys keys) const {
        for (const char* const key : keys)
            if (QString value = values_.value(key); !value.isEmpty() && value != "[]") return value;
        return {};
    }

    /// Those of an array or of a cell of arrays, in the order written.
    std::vector<double> numbers(Keys keys) const {
        static const QRegularExpression separator(R"([\s,;\[\]{}']+)");
        std::vector<double> all;
        for (const QString& word : text(keys).split(separator, Qt::SkipEmptyParts))
            if (const std::optional<double> value = parseNumber<double>(word.toStdString());
                value && std::isfinite(*value))
                all.push_back(*value);
        return all;
    }

    double number(Keys keys) const {
        const std::vector<double> all = numbers(keys);
        return all.empty() ? 0 : all.front();
    }

    std::int64_t count(Keys keys, double least = 1) const {
        return static_cast<std::int64_t>(std::clamp<double>(number(keys), least, limits::planes));
    }

    bool isOn(Keys keys) const { return text(keys) == "true" || number(keys) != 0; }

    /// Those of a cell of texts.
    QStringList words(Keys keys) const {
        static const QRegularExpression quoted("'((?:[^']|'')*+)'");
        QStringList all;
        for (const QRegularExpressionMatch& match : quoted.globalMatch(text(keys)))
            all += match.captured(1).replace("''", "'");
        return all;
    }

private:
    QHash<QString, QString> values_;
};

/// Since 2016 the settings follow a BigTIFF's header, and are repeated as the Software tag.
QByteArray scanImageText(const TiffPage& page, RawTags& tags) {
    constexpr std::int64_t magicAt = 16, lengthAt = 24, textAt = 32;
    const bool hasHeader = page.plane.directory > textAt && tags.numberAt<quint16>(2) == TIFF_VERSION_BIG &&
                           tags.numberAt<quint32>(magicAt) == 0x07030301;
    const QByteArray unvarying = hasHeader
                                     ? QByteArray(tags.bytesAt(textAt, tags.numberAt<quint32>(lengthAt)).constData())
                                     : tags.textOf(TIFFTAG_SOFTWARE);
    return unvarying + '\n' + page.description;
}

/// Their numbers, from 1.
std::vector<double> savedChannelsOf(const ScanImageSettings& settings) {
    std::vector<double> saved = settings.numbers({"hChannels.channelSave", "channelsSave"});
    if (!saved.empty()) return saved;
    constexpr int mostOfVersion3 = 4;
    for (int number = 1; number <= mostOfVersion3; ++number)
        if (settings.isOn({qPrintable(QString("state.acq.savingChannel%1").arg(number))})) saved.push_back(number);
    if (!saved.empty()) return saved;
    for (int number = 1; number <= mostOfVersion3 && number <= settings.number({"state.acq.numberOfChannelsSave"});
         ++number)
        saved.push_back(number);
    return saved;
}

/// A frame is a page for each channel. A volume is each slice's frames, and then those of the focus flying back.
struct FrameOrder {
    std::int64_t slices = 1;
    std::int64_t repeats = 1;
    std::int64_t flyback = 0;
    std::int64_t averaged = 1; ///< scans in a stored frame
    bool isFast = false;       ///< whether volumes follow each other without a pause

    std::int64_t framesInVolume() const { return slices * repeats + flyback; }
};

FrameOrder frameOrderOf(const ScanImageSettings& settings) {
    FrameOrder order;
    const std::int64_t scans =
        settings.count({"hStackManager.framesPerSlice", "acqNumFrames", "state.acq.numberOfFrames"});
    order.averaged = settings.count(
        {"hScan2D.logAverageFactor", "loggingAverageFactor", "acqNumAveragedFrames", "state.acq.numAvgFramesSave"});
    if (settings.isOn({"state.acq.averaging"}) && settings.text({"state.acq.numAvgFramesSave"}).isEmpty())
        order.averaged = scans;
    // The stack's settings stay when it is switched off.
    if (!settings.text({"hStackManager.enable"}).isEmpty() && !settings.isOn({"hStackManager.enable"})) return order;

    order.slices = settings.count(
        {"hStackManager.actualNumSlices", "hStackManager.numSlices", "stackNumSlices", "state.acq.numberOfZSlices"});
    const QString mode = settings.text({"hStackManager.stackMode"});
    order.isFast = mode.isEmpty() ? settings.isOn({"hFastZ.enable", "fastZEnable"}) : mode.contains("fast");
    if (!order.isFast) {
        if (order.slices > 1) order.repeats = std::max<std::int64_t>(scans / order.averaged, 1);
    } else if (const std::int64_t all = settings.count({"hStackManager.numFramesPerVolumeWithFlyback"}, 0); all > 0) {
        const std::int64_t useful = std::max(settings.count({"hStackManager.numFramesPerVolume"}), order.slices);
        order.repeats = std::max<std::int64_t>(useful / order.slices / order.averaged, 1);
        order.flyback = std::max<std::int64_t>(all - useful, 0);
    } else if (const ScanImageSettings::Keys discards{"hFastZ.discardFlybackFrames", "fastZDiscardFlybackFrames"};
               settings.text(discards).isEmpty() || settings.isOn(discards)) {
        order.flyback = settings.count({"hFastZ.numDiscardFlybackFrames", "fastZNumDiscardFrames"}, 0);
    }
    return order;
}

void calibrateLikeScanImage(const ScanImageSettings& settings, const TiffPage& page, Stack& stack) {
    VolumeInfo& info = stack.info;
    std::optional<glm::dvec2> pixel;
    if (info.unit == "mm") pixel = 1000.0 * glm::dvec2(info.spacing());
    if (settings.isOn({"hRoiManager.mroiEnable"})) {
        info.warnings.emplace_back(
            "it was scanned as regions of interest, which lie one below the other in each slice");
    } else if (const std::vector<double> corners = settings.numbers({"hRoiManager.imagingFovUm"});
               corners.size() == 8) {
        const auto corner = [&](std::size_t index) { return glm::dvec2(corners[2 * index], corners[2 * index + 1]); };
        const glm::dvec2 field(glm::distance(corner(0), corner(1)), glm::distance(corner(1), corner(2)));
        if (field.x > 0 && field.y > 0) pixel = field / glm::dvec2(page.layout.size);
    }

    double depth = std::abs(settings.number({"hStackManager.actualStackZStepSize", "hStackManager.stackZStepSize",
                                             "stackZStepSize", "state.acq.zStepSize"}));
    // The depths themselves count for more, since a stack may be given by its ends or by a list.
    std::vector<double> depths = settings.numbers({"hStackManager.zs"});
    depths.erase(std::unique(depths.begin(), depths.end()), depths.end());
    if (info.size.z > 1 && std::ssize(depths) >= info.size.z) {
        const double step = (depths[info.size.z - 1] - depths.front()) / (info.size.z - 1);
        bool isEven = true;
        for (int z = 0; z < info.size.z; ++z)
            isEven &= std::abs(depths[z] - depths.front() - z * step) <= 0.25 * std::abs(step);
        if (!isEven) info.warnings.emplace_back("its slices are not evenly spaced, and are shown as if they were");
        if (std::abs(std::abs(step) - depth) > 1e-3 * depth) depth = std::abs(step);
    }
    if (info.size.z == 1) depth = 0;
    if (pixel || depth > 0) setMicrometres(stack, pixel, depth);
}

void describeSavedChannels(const ScanImageSettings& settings, const std::vector<double>& saved, VolumeInfo& info) {
    static const QHash<QString, glm::dvec3> colourOfWord{
        {"red", {1, 0, 0}}, {"green", {0, 1, 0}}, {"blue", {0, 0, 1}}, {"gray", {1, 1, 1}}};
    const QStringList names = settings.words({"hChannels.channelName"});
    const QStringList colours = settings.words({"hChannels.channelMergeColor", "channelsMergeColor"});
    const std::vector<double> ends = settings.numbers({"hChannels.channelLUT", "channelsLUT"});
    std::vector<ChannelDescription> channels;
    for (const double number : saved) {
        const auto index = static_cast<qsizetype>(std::clamp<double>(number, 1, limits::channels)) - 1;
        ChannelDescription& channel = channels.emplace_back();
        channel.name = names.value(index, QString("Channel %1").arg(index + 1)).toStdString();
        if (colourOfWord.contains(colours.value(index))) channel.colour = colourOfWord[colours[index]];
        if (2 * index + 1 < std::ssize(ends) && ends[2 * index] < ends[2 * index + 1])
            channel.displayRange = {ends[2 * index], ends[2 * index + 1]};
    }
    setChannelDescriptions(info, std::move(channels));
}

} // namespace

std::optional<Stack> scanImageStack(const TiffPages& pages, RawTags& tags) {
    const QByteArray text = scanImageText(pages.front(), tags);
    if (!text.contains("SI") && !text.contains("state.acq")) return std::nullopt;
    const ScanImageSettings settings(text);
    const std::vector<double> saved = savedChannelsOf(settings);
    const std::int64_t channels = std::ssize(saved);
    if (channels == 0 || channels > std::ssize(pages) || pages.front().layout.samples > 1) return std::nullopt;

    Stack stack = stackLike(pages.front(), "scanimage-tiff");
    FrameOrder order = frameOrderOf(settings);
    const std::int64_t frames = std::ssize(pages) / channels, perVolume = order.framesInVolume();
    // A long recording goes on in further files, which may begin within a volume.
    const auto scansBefore = static_cast<std::int64_t>(
        std::clamp(settings.number({"frameNumberAcquisition", "frameNumbers"}) - 1, 0.0, 1e15));
    const std::int64_t skipped = order.isFast ? (perVolume - scansBefore / order.averaged % perVolume) % perVolume : 0;
    std::int64_t volumes = (frames - skipped + order.flyback) / perVolume;
    if (volumes < 1) {
        if (skipped > 0 || frames < order.repeats)
            throw Error(
                "it holds only the middle or the start of a ScanImage volume; open another file of the recording");
        stack.info.warnings.push_back("it ends after " + std::to_string(frames / order.repeats) + " of its " +
                                      std::to_string(order.slices) + " slices");
        order.slices = frames / order.repeats;
        order.flyback = 0;
        volumes = 1;
    }
    if (const std::int64_t spare =
            std::max(std::ssize(pages) - (skipped + volumes * order.framesInVolume()) * channels, std::int64_t{0}) +
            skipped * channels;
        spare > 0)
        stack.info.warnings.push_back(std::to_string(spare) + " of its " + std::to_string(pages.size()) +
                                      " pages make no whole volume, and were left out");

    stack.reshape({order.slices, channels, volumes * order.repeats});
    TimeStamps stamps;
    for (std::int64_t time = 0; time < stack.info.timepoints; ++time) {
        const std::int64_t frame = skipped + time / order.repeats * order.framesInVolume() + time % order.repeats;
        for (std::int64_t z = 0; z < order.slices; ++z)
            for (std::int64_t channel = 0; channel < channels; ++channel)
                stack.at({z, channel, time}) = pages[(frame + z * order.repeats) * channels + channel].plane;
        const QByteArray& own = pages[frame * channels].description;
        for (const char* const key : {"frameTimestamps_sec", "Frame Timestamp(s)"})
            if (const qsizetype at = own.indexOf(key); at >= 0) {
                const QByteArray line = own.mid(at, 100).replace('\r', '\n').split('\n').front();
                stamps[time] = line.split('=').back().trimmed().toDouble();
            }
    }
    measureTimeStep(stack.info, stamps);
    if (!stack.info.timeStep) {
        const double frameRate = settings.number({"hRoiManager.scanFrameRate", "scanFrameRate", "state.acq.frameRate"});
        const double volumeRate = settings.number({"hRoiManager.scanVolumeRate"});
        const bool stepsByVolume = order.repeats == 1 && perVolume > 1;
        if (stepsByVolume && volumeRate > 0)
            stateTimeStep(stack.info, 1 / volumeRate);
        else if (frameRate > 0 && (!stepsByVolume || order.isFast))
            stateTimeStep(stack.info,
                          static_cast<double>(order.averaged * (stepsByVolume ? perVolume : 1)) / frameRate);
    }
    calibrateLikeScanImage(settings, pages.front(), stack);
    describeSavedChannels(settings, saved, stack.info);
    return stack;
}

} // namespace voxray
