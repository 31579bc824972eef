#include "app/formats/readers/tiff/metamorph.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/readers/tiff/page_order.hpp"
#include "app/formats/readers/tiff/time_stamps.hpp"

namespace voxray {
namespace {

constexpr int uic1Tag = 33628, uic2Tag = 33629;

double stkFraction(quint32 numerator, quint32 denominator) {
    return denominator == 0 ? 0 : static_cast<qint32>(numerator) / static_cast<double>(denominator);
}

/// UIC1 is pairs of a property's number and its value, or the place of that.
void calibrateLikeMetaMorph(RawTags& tags, double depth, Stack& stack) {
    enum Property { IsCalibrated = 3, PixelWidth, PixelHeight, Unit };
    const RawTags::Entry entry = tags.entry(uic1Tag).value_or(RawTags::Entry{});
    const std::vector<quint32> pairs = tags.numbersAt<quint32>(entry.valuesAt, entry.count > 1 ? 2 * entry.count : 0);
    std::map<quint32, quint32> values;
    for (std::size_t at = 0; at < pairs.size(); at += 2) values[pairs[at]] = pairs[at + 1];
    if (values[IsCalibrated] == 0 || values[PixelWidth] == 0 || values[PixelHeight] == 0) return;

    const auto fractionAt = [&](std::int64_t at) {
        return stkFraction(tags.numberAt<quint32>(at), tags.numberAt<quint32>(at + 4));
    };
    const glm::dvec2 pixel(fractionAt(values[PixelWidth]), fractionAt(values[PixelHeight]));
    if (pixel.x <= 0 || pixel.y <= 0) return;
    const std::int64_t unitAt = values[Unit];
    stack.info.unit =
        unitAt == 0
            ? ""
            : lengthUnit(QString::fromLatin1(tags.bytesAt(unitAt + 4, tags.numberAt<quint32>(unitAt)).constData()))
                  .symbol;
    setSpacing(stack.info, {pixel, depth > 0 ? depth : pixel.x});
    stack.lacksSliceSpacing = depth == 0;
}

} // namespace

std::optional<Stack> metaMorphStack(const TiffPages& pages, RawTags& tags) {
    const std::optional<RawTags::Entry> entry = tags.entry(uic2Tag);
    if (!entry) return std::nullopt;
    // For each plane: its distance from the next as a fraction, the day and millisecond it was taken, and two more.
    constexpr std::int64_t wordsEach = 6;
    const std::int64_t count = limits::checkedCount(entry->count, limits::planes, "planes");
    const std::vector<quint32> words = tags.numbersAt<quint32>(entry->valuesAt, wordsEach * count);
    const double depth = std::abs(stkFraction(words[0], words[1]));
    TimeStamps stamps;
    for (std::int64_t plane = 0; plane < count; ++plane) {
        const auto since = [&](std::int64_t word) {
            return static_cast<double>(words[plane * wordsEach + word]) - words[word];
        };
        stamps[plane] = 86'400 * since(2) + since(3) / 1000;
    }
    const auto isNoLater = [](const auto& a, const auto& b) { return b.second <= a.second; };
    const bool isTime = count > 1 && depth == 0 && std::ranges::adjacent_find(stamps, isNoLater) == stamps.end();

    // All planes follow the first, and the tags follow them.
    TiffPages described = pages;
    TiffPage& first = described.front();
    if (pages.size() == 1 && count > 1) {
        if (first.storedBytes == 0)
            throw Error("its MetaMorph planes are compressed, which cannot be read; save them uncompressed");
        first.roomForPlanes = (tags.file().size() - first.pixelsAt) / first.storedBytes - 1;
    }
    Stack stack = stackLike(first, "metamorph-stk");
    arrange(stack, described, {{isTime ? TimeAxis : SliceAxis, count == 1 ? std::ssize(pages) : count}});
    if (isTime) measureTimeStep(stack.info, stamps);
    calibrateLikeMetaMorph(tags, depth, stack);
    return stack;
}

} // namespace voxray
