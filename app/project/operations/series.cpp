#include "app/project/operations/series.hpp"

#include "app/formats/headers/header.hpp"
#include "app/formats/peek.hpp"
#include "compute/volume/probe.hpp"

namespace voxray {
namespace {

ValueRange windowOfThumbnail(std::vector<double> values, const std::optional<ValueRange>& stated) {
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    if (values.empty()) return {0, 1};
    std::ranges::sort(values);
    // A stated range may be all that the type holds, or be meant for other slices.
    if (stated && stated->width() > 0 && stated->high > values.front() && stated->at(0.25) < values.back())
        return *stated;
    const std::size_t tail = values.size() / 200;
    const ValueRange bulk{values[tail], values[values.size() - 1 - tail]};
    return bulk.width() > 0 ? bulk : ValueRange{values.front(), values.back()};
}

} // namespace

std::vector<SeriesChoice> seriesIn(const QStringList& paths, OpenOptions options) {
    options.mayAsk = true;
    options.series.reset();
    try {
        const VolumeInfo info = peekAtVolume(paths, options);
        SeriesChoice only{QString("%1, %2×%3×%4")
                              .arg(QString::fromStdString(info.format))
                              .arg(info.size.x)
                              .arg(info.size.y)
                              .arg(info.size.z),
                          paths};
        if (const QStringList files = headerFilesOf(info); info.format == "dicom" && !files.isEmpty())
            describeDicomSeries(only, {options.store, files[files.size() / 2]});
        return {only};
    } catch (const SeriesChoiceNeeded& question) {
        return question.choices;
    }
}

QImage thumbnailOf(const SeriesChoice& series, int side, const Progress& progress) {
    const bool hasSlice = !series.middleSlice.isEmpty();
    const Volume volume =
        openVolume(hasSlice ? QStringList{series.middleSlice} : series.paths, {.progress = stage(progress, 0, 0.5),
                                                                               .series = hasSlice ? 1 : series.series,
                                                                               .allowance = {.memoryBytes = 64 << 20}});
    const VolumeInfo& info = volume.info;
    const glm::dvec2 extent = glm::dvec3(info.size) * info.spacing();
    // Four samples to a pixel keep noise from speckling it.
    const glm::ivec2 size = glm::max(glm::ivec2(extent / std::max(extent.x, extent.y) * (2.0 * side)), 2);
    std::vector<glm::ivec3> voxels;
    for (int y = 0; y < size.y; ++y)
        for (int x = 0; x < size.x; ++x)
            voxels.emplace_back(glm::ivec2((glm::dvec2(x, y) + 0.5) / glm::dvec2(size) * glm::dvec2(info.size)),
                                info.size.z / 2);

    std::vector<double> values;
    const int channels = info.isColour && info.channels >= 3 ? 3 : 1;
    for (int channel = 0; channel < channels; ++channel)
        std::ranges::copy(
            valuesOfVoxels({volume, {channel, 0}}, voxels, partOf(stage(progress, 0.5, 1), channel, channels)),
            std::back_inserter(values));
    const ChannelDescription stated = info.semantics.channel(0);
    const ValueRange window = windowOfThumbnail(values, stated.displayRange);
    QImage picture(size.x, size.y, QImage::Format_RGB32);
    for (std::size_t pixel = 0; pixel < voxels.size(); ++pixel) {
        const auto level = [&](int channel) {
            const double share = (values[channel % channels * voxels.size() + pixel] - window.low) / window.width();
            return std::isnan(share)
                       ? 0
                       : static_cast<int>(255 * std::clamp(stated.isInverted ? 1 - share : share, 0.0, 1.0));
        };
        picture.setPixel(static_cast<int>(pixel % size.x), static_cast<int>(pixel / size.x),
                         qRgb(level(0), level(1), level(2)));
    }
    return picture.scaled(size.x / 2, size.y / 2, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

} // namespace voxray
