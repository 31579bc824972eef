#include "app/formats/readers/dicom/segments.hpp"

#include "app/formats/readers/dicom/cielab.hpp"
#include "app/formats/readers/dicom/tables.hpp"
#include "app/formats/text.hpp"

namespace voxray::dicom {
namespace {

constexpr int highestSegment = 65535;

int segmentNumberFrom(std::optional<double> number) {
    if (!number || *number < 0 || *number > highestSegment) throw damaged("a segment or its frame has no valid number");
    return static_cast<int>(*number);
}

std::map<int, LabelDescription> descriptionsByNumber(const DataSet& data) {
    const std::vector<Table> palette = data.has(Tag::RedPaletteData) ? paletteOf(data, false) : std::vector<Table>();
    std::map<int, LabelDescription> descriptions;
    for (const DataSet& item : data.items(Tag::SegmentSequence)) {
        const int number = segmentNumberFrom(item.number(Tag::SegmentNumber));
        QString name = item.text(Tag::SegmentLabel, data);
        if (name.isEmpty()) name = item.firstItem(Tag::SegmentedPropertyTypeCodeSequence).text(Tag::CodeMeaning, data);
        LabelDescription& description = descriptions[number] = {printable(name.toStdString())};
        const auto entry = [&](const Table& table) { return table.at(number) / (table.isDeep ? 65535.0 : 255.0); };
        if (!palette.empty())
            description.colour = {entry(palette[0]), entry(palette[1]), entry(palette[2])};
        else if (const std::vector<double> lab = item.hints(Tag::RecommendedDisplayCielabValue); lab.size() == 3)
            description.colour = srgbOfCielab({lab[0], lab[1], lab[2]});
    }
    return descriptions;
}

} // namespace

int Segments::segmentOf(const FrameAttributes& frame) const {
    if (type == SegmentationType::LabelMap) return 0;
    const std::optional<double> number = frame.number(Tag::SegmentIdentificationSequence, Tag::ReferencedSegmentNumber);
    if (!number && descriptions.size() <= 1)
        return descriptions.empty() ? 1 : static_cast<int>(descriptions.begin()->first.nearestDouble());
    return labelOf(segmentNumberFrom(number));
}

bool isSegmentation(const DataSet& data) {
    const QString sopClass = data.code(Tag::SopClassUid);
    return sopClass == "1.2.840.10008.5.1.4.1.1.66.4" || sopClass == "1.2.840.10008.5.1.4.1.1.66.7" ||
           data.has(Tag::SegmentationType);
}

Segments segmentsOf(const DataSet& data) {
    Segments segments;
    const std::map<int, LabelDescription> described = descriptionsByNumber(data);
    const QString type = data.code(Tag::SegmentationType);
    if (type == "LABELMAP" || data.code(Tag::SopClassUid).endsWith(".66.7")) {
        segments.type = SegmentationType::LabelMap;
        segments.background = segmentNumberFrom(data.hint(Tag::PixelPaddingValue).value_or(0));
        const auto zero = described.find(0);
        if (zero != described.end() && QString::fromStdString(zero->second.name).toLower() != "background")
            segments.labelOfZero = segments.background;
    } else {
        if (type == "FRACTIONAL") segments.type = SegmentationType::Fractional;
        const double whole = data.hint(Tag::MaximumFractionalValue).value_or(0);
        if (whole >= 1 && whole <= 65535) segments.wholeFraction = static_cast<int>(whole);
        segments.labelOfZero = described.empty() ? 1 : std::min(described.rbegin()->first + 1, highestSegment);
    }
    for (const auto& [number, description] : described)
        if (const int label = segments.labelOf(number); label != 0) segments.descriptions[label] = description;
    for (const DataSet& item : data.items(Tag::ReferencedSeriesSequence))
        if (item.has(Tag::SeriesInstanceUid)) segments.sourceSeries.append(item.code(Tag::SeriesInstanceUid));
    return segments;
}

} // namespace voxray::dicom
