#include "app/formats/readers/tiff/fluoview.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/readers/tiff/page_order.hpp"
#include "app/formats/readers/tiff/time_stamps.hpp"
#include "app/formats/text.hpp"

#include <QHash>

namespace voxray {
namespace {

struct FluoViewAxis {
    QString name; ///< in capitals
    std::int64_t length = 0;
    double step = 0;
    QString unit;
};

/// From the fastest.
std::vector<FluoViewAxis> fluoViewAxesAt(std::int64_t header, RawTags& tags) {
    constexpr std::int64_t firstAt = 284, bytesEach = 100, mostAxes = 10;
    std::vector<FluoViewAxis> axes;
    for (std::int64_t at = header + firstAt; at < header + firstAt + mostAxes * bytesEach; at += bytesEach) {
        const auto text = [&](int offset, int length) {
            return QString::fromLatin1(tags.bytesAt(at + offset, length).constData()).trimmed();
        };
        const double step = std::abs(std::bit_cast<double>(tags.numberAt<quint64>(at + 28)));
        axes.push_back(
            {text(0, 16).toUpper(), tags.numberAt<qint32>(at + 16), std::isnormal(step) ? step : 0, text(36, 64)});
    }
    return axes;
}

} // namespace

std::optional<Stack> fluoViewStack(const TiffPages& pages, RawTags& tags) {
    static const QHash<QString, StackAxis> meanings{
        {"Z", SliceAxis}, {"CH", ChannelAxis}, {"WAVELENGTH", ChannelAxis}, {"T", TimeAxis}, {"TIME", TimeAxis}};
    constexpr int headerTag = 34361;
    const std::optional<RawTags::Entry> entry = tags.entry(headerTag);
    if (!entry) return std::nullopt;
    const std::vector<FluoViewAxis> axes = fluoViewAxesAt(entry->valuesAt, tags);

    Stack stack = stackLike(pages.front(), "fluoview-tiff");
    VolumeInfo& info = stack.info;
    std::vector<PageAxis> ofPages;
    std::array<FluoViewAxis, 3> named;
    std::int64_t planes = 1;
    for (const FluoViewAxis& axis : std::span(axes).subspan(2)) {
        if (axis.length < 2) continue;
        ofPages.push_back({meanings.value(axis.name, TimeAxis), axis.length});
        planes = limits::cappedProduct(planes, axis.length);
        if (meanings.contains(axis.name))
            named[meanings[axis.name]] = axis;
        else
            info.warnings.push_back("its axis " + inQuotes(axis.name) + " is taken as time");
    }
    if (!arrangeIfExtracted(stack, pages, planes)) arrange(stack, pages, ofPages);
    if (info.timepoints == named[TimeAxis].length) stateTimeStep(info, named[TimeAxis].step, named[TimeAxis].unit);

    if (axes[0].name != "X" || axes[0].step == 0) return stack;
    const LengthUnit unit = lengthUnit(axes[0].unit);
    const auto stepOf = [&](const FluoViewAxis& axis) {
        return axis.step > 0 ? inUnit(axis.step, lengthUnit(axis.unit), unit, info.warnings) : axes[0].step;
    };
    setSpacing(info, {axes[0].step, stepOf(axes[1]), stepOf(named[SliceAxis])});
    info.unit = unit.symbol;
    stack.lacksSliceSpacing = named[SliceAxis].step == 0;
    return stack;
}

} // namespace voxray
