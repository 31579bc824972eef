#include "app/gui/widgets/histogram.hpp"

#include <cmath>

namespace voxray {

QPolygonF histogramOf(const Field& field, const ValueRange& axis, const QRectF& plot) {
    // Bins of whole stored steps, or integers would make a comb.
    const double step = isInteger(field.volume.info.type) ? std::abs(field.volume.info.rescale.slope) : 0,
                 wanted = axis.width() / 100;
    const double binWidth = step > 0 ? std::ceil(wanted / step) * step : wanted;
    const double first =
        field.summary.range.low - step / 2 + std::floor((axis.low - field.summary.range.low) / binWidth) * binWidth;
    const auto rankOf = [&](double value) {
        return static_cast<double>(std::ranges::lower_bound(field.summary.sample, value) -
                                   field.summary.sample.begin());
    };
    QPolygonF outline{plot.bottomLeft()};
    for (int bin = 0; bin <= 101; ++bin) {
        const double from = first + bin * binWidth, to = from + binWidth;
        const double height =
            std::log1p(rankOf(to) - rankOf(from)) / std::log1p(std::max(field.summary.sample.size(), std::size_t{1}));
        for (const double value : {from, to})
            outline.append({plot.left() + plot.width() * std::clamp((value - axis.low) / axis.width(), 0.0, 1.0),
                            plot.bottom() - plot.height() * height});
    }
    outline.append(plot.bottomRight());
    return outline;
}

} // namespace voxray
