#include "app/formats/time_step.hpp"

#include "app/formats/annotations.hpp"

#include <charconv>

namespace voxray {

void describeTimeStep(double step, const QString& unit, VolumeInfo& info) {
    if (info.timepoints == 1 || (unit.isEmpty() && step == 1)) return;
    const double seconds = step * (unit.isEmpty() ? 1 : secondsInUnit(unit).value_or(0));
    if (!std::isnormal(seconds) || seconds < 0) return;
    info.timeStep = seconds;
    constexpr double mayBeMilliseconds = 30;
    if (unit.isEmpty() && step > mayBeMilliseconds)
        info.warnings.push_back("its time step of " + QString::number(step).toStdString() +
                                " has no unit, and is taken as seconds");
}

double decimalOfFloat(float value) {
    std::array<char, 32> digits{};
    double decimal = value;
    std::from_chars(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr, decimal);
    return decimal;
}

} // namespace voxray
