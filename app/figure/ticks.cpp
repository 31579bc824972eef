#include "app/figure/ticks.hpp"

#include "app/project/coordinates.hpp"

namespace voxray {

Ticks ticksIn(const ValueRange& range, int most) {
    const double size = std::max(-range.low, range.high);
    if (!std::isnormal(range.width()) || range.width() < size * 1e-14) return {};
    for (double power = std::floor(std::log10(range.width() / most)); power <= 308; ++power) {
        for (const double factor : {1, 2, 5}) {
            const double step = factor * std::pow(10, power), first = std::ceil(range.low / step - 1e-9),
                         count = std::floor(range.high / step + 1e-9) - first + 1;
            if (count > most) continue;
            const bool isPlain = size < 1e7 && (size >= 1e-3 || power >= -5);
            const int decimals =
                static_cast<int>(std::max(isPlain ? -power : std::floor(std::log10(size)) - power, 0.0));
            Ticks ticks;
            for (int index = 0; index < count; ++index) {
                const double value = (first + index) * step;
                ticks.push_back({value, isPlain ? textWithDecimals(value, decimals)
                                                : QString::number(value + 0.0, 'g', decimals + 1).replace('-', u'−')});
            }
            return ticks;
        }
    }
    return {};
}

} // namespace voxray
