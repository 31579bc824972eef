#include "app/formats/readers/tiff/time_stamps.hpp"

#include "app/formats/annotations.hpp"
#include "app/formats/text.hpp"

namespace voxray {

void stateTimeStep(VolumeInfo& info, double step, const QString& unit) {
    if (info.timepoints == 1 || !(step > 0)) return;
    const std::optional<double> seconds = secondsInUnit(unit);
    if (!seconds)
        info.warnings.push_back("its time step is in " + inQuotes(unit) +
                                ", which is no unit of time, so it is left out");
    else if (std::isnormal(step * *seconds))
        info.timeStep = step * *seconds;
}

void measureTimeStep(VolumeInfo& info, const TimeStamps& stamps) {
    if (stamps.size() < 2 ||
        !std::ranges::all_of(stamps, [](const auto& stamp) { return std::isfinite(stamp.second); }))
        return;
    const auto stepBetween = [](const auto& a, const auto& b) {
        return (b.second - a.second) / static_cast<double>(b.first - a.first);
    };
    std::vector<double> steps;
    for (auto stamp = std::next(stamps.begin()); stamp != stamps.end(); ++stamp)
        steps.push_back(stepBetween(*std::prev(stamp), *stamp));
    std::ranges::sort(steps);
    const double median = steps[(steps.size() - 1) / 2];
    const bool isEven = steps.front() >= 0.5 * median && steps.back() <= 1.5 * median;
    stateTimeStep(info, isEven ? stepBetween(*stamps.begin(), *stamps.rbegin()) : median);
    if (!isEven && median > 0)
        info.warnings.push_back(QString("its timepoints are from %1 to %2 s apart, and the median is taken as the step")
                                    .arg(steps.front())
                                    .arg(steps.back())
                                    .toStdString());
}

} // namespace voxray
