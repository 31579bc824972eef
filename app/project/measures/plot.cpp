#include "app/project/measures/plot.hpp"

#include "app/project/measures/shapes.hpp"
#include "app/project/measures/values.hpp"
#include "app/project/measures/wording.hpp"
#include "compute/error.hpp"
#include "compute/volume/probe.hpp"

#include <set>

namespace voxray {
namespace {

constexpr int maxProfileSteps = 100'000;
constexpr std::size_t maxCurves = 256;
constexpr std::size_t mostCharts = 4; ///< but for those that units call for

/// With a curve for each channel. Those of one unit share a chart, unless they are to be apart. So do those without,
/// if they are of one volume: an image and a map of z-scores have no common scale.
Plot emptyPlotOf(std::span<const MeasuredChannel> channels, const QString& yName, bool areApart = false) {
    std::set<const Source*> sources;
    for (const MeasuredChannel& channel : channels) sources.insert(channel.source.get());
    Plot plot;
    for (const MeasuredChannel& channel : channels) {
        const auto sharesChart = [&](const MeasuredChannel& other) {
            if (areApart && channels.size() <= mostCharts) return &other == &channel;
            return other.unit() == channel.unit() &&
                   (!channel.unit().isEmpty() || other.source == channel.source || sources.size() > mostCharts);
        };
        const auto first = static_cast<std::size_t>(std::ranges::find_if(channels, sharesChart) - channels.begin());
        const bool isFirst = first == plot.curves.size(),
                   isAlone = channels.size() > 1 && std::ranges::count_if(channels, sharesChart) == 1;
        plot.curves.push_back({channel.name, channel.caption, channel.unit(), channel.colour, plot.curves.size(),
                               isFirst ? static_cast<std::size_t>(plot.yTitles.size()) : plot.curves[first].chart});
        if (isFirst) plot.yTitles.append(titleWithUnit(isAlone ? shortNameOf(channel.caption) : yName, channel.unit()));
    }
    return plot;
}

Plot profileOf(const Project& project, std::size_t index, const Progress& progress) {
    const std::vector<MeasuredChannel> channels = measuredChannelsOf(project);
    if (channels.empty()) throw Error("no visible layer has values to plot");
    const Measure& line = project.annotations.measures[index];
    const auto inVoxels = [](const MeasuredChannel& channel, glm::dvec3 point) {
        return glm::dvec3(glm::inverse(channel.worldFromVoxel) * glm::dvec4(point, 1));
    };
    double voxels = 1;
    for (const MeasuredChannel& channel : channels)
        voxels = std::max(voxels, glm::distance(inVoxels(channel, line[0]), inVoxels(channel, line[1])) - 1e-6);
    if (voxels > maxProfileSteps) throw Error("a profile can be at most 100 000 voxels long; shorten the line");
    const auto steps = static_cast<int>(std::ceil(voxels));

    Plot plot = emptyPlotOf(channels, "Value");
    plot.title = "Profile of " + titleOfMeasure(project.annotations.measures, index);
    plot.xTitle = titleWithUnit("Distance", unitOfLength(project));
    for (int step = 0; step <= steps; ++step) plot.x.push_back(lengthOf(line) * step / steps);
    for (std::size_t curve = 0; curve < channels.size(); ++curve) {
        const glm::dvec3 from = inVoxels(channels[curve], line[0]), to = inVoxels(channels[curve], line[1]);
        std::vector<glm::dvec3> places;
        for (int step = 0; step <= steps; ++step)
            places.push_back(glm::mix(from, to, static_cast<double>(step) / steps));
        plot.curves[curve].values = interpolatedValues(channels[curve].at(project.views.timepoint), places,
                                                       partOf(progress, curve, channels.size()));
    }
    return plot;
}

Plot timeCourseOf(const Project& project, std::span<const std::size_t> indices, const Progress& progress) {
    std::vector<MeasuredChannel> channels = measuredChannelsOf(project);
    std::erase_if(channels, [](const MeasuredChannel& channel) { return channel.info().timepoints == 1; });
    if (channels.empty()) throw Error("no visible layer has values at several timepoints");
    if (indices.size() * channels.size() > maxCurves)
        throw Error("a plot can have at most 256 curves; choose one measure, or hide some layers");
    const std::vector<Measure>& measures = project.annotations.measures;
    const double seconds = project.world.secondsPerTimepoint;
    const bool isOfPoints =
        std::ranges::none_of(indices, [&](std::size_t one) { return isRegion(measures[one].kind); });
    Plot plot = emptyPlotOf(channels, isOfPoints ? "Value" : "Mean", indices.size() > 1);
    plot.title = indices.size() == 1 ? "Time course of " + titleOfMeasure(measures, indices.front()) : "Time courses";
    plot.xTitle = seconds > 0 ? "Time (s)" : "Timepoint";

    const std::vector<Curve> ofChannels = std::exchange(plot.curves, {});
    const bool areApart = plot.yTitles.size() == std::ssize(channels);
    std::vector<std::vector<glm::ivec3>> voxels;
    for (const std::size_t index : indices) {
        for (Curve curve : ofChannels) {
            if (indices.size() > 1) {
                for (QString* words : {&curve.name, &curve.caption})
                    *words = titleOfMeasure(measures, index) + (channels.size() > 1 ? ", " + *words : "");
                if (areApart) curve.nameOfPen = titleOfMeasure(measures, index);
                curve.colour.reset();
                curve.pen = plot.curves.size() / (areApart ? channels.size() : 1);
            }
            plot.curves.push_back(curve);
        }
        for (const MeasuredChannel& channel : channels) voxels.push_back(voxelsOf(measures[index], channel));
    }
    int timepoints = 0;
    for (const MeasuredChannel& channel : channels) timepoints = std::max(timepoints, channel.info().timepoints);
    // Time is the outer loop, so that a streamed series is passed through once.
    for (int timepoint = 0; timepoint < timepoints; ++timepoint) {
        plot.x.push_back(seconds > 0 ? timepoint * seconds : timepoint + 1);
        for (std::size_t curve = 0; curve < plot.curves.size(); ++curve) {
            const MeasuredChannel& channel = channels[curve % channels.size()];
            const Progress part = partOf(partOf(progress, timepoint, timepoints), curve, plot.curves.size());
            const RegionStatistics values =
                timepoint < channel.info().timepoints
                    ? statisticsOfValues(valuesOfVoxels(channel.at(timepoint), voxels[curve], part))
                    : RegionStatistics{};
            plot.curves[curve].values.push_back(values.voxels > 0 ? values.mean : NAN);
        }
    }
    return plot;
}

} // namespace

bool canPlot(PlotKind kind, const Measure& measure) {
    return kind == PlotKind::Profile ? measure.kind == MeasureKind::Distance : hasValues(measure);
}

std::vector<std::size_t> plottableMeasuresOf(const Project& project, PlotKind kind) {
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < project.annotations.measures.size(); ++index)
        if (canPlot(kind, project.annotations.measures[index])) indices.push_back(index);
    return indices;
}

Plot plotOf(const Project& project, PlotKind kind, std::span<const std::size_t> measures, const Progress& progress) {
    return kind == PlotKind::Profile ? profileOf(project, measures.front(), progress)
                                     : timeCourseOf(project, measures, progress);
}

TableRows tableOf(const Plot& plot) {
    TableRows rows{{textCellOf(plot.xTitle)}};
    for (const double x : plot.x) rows.push_back({numberCellOf(x)});
    for (const Curve& curve : plot.curves) {
        rows.front().append(textCellOf(titleWithUnit(curve.name, curve.unit)));
        for (std::size_t sample = 0; sample < plot.x.size(); ++sample)
            rows[sample + 1].append(numberCellOf(curve.values[sample], 15));
    }
    return rows;
}

QString titleWithUnit(const QString& name, const QString& unit) {
    return unit.isEmpty() ? name : name + " (" + unit + ')';
}

} // namespace voxray
