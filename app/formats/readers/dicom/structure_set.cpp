#include "app/formats/readers/dicom/structure_set.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/readers/dicom/frame_attributes.hpp"
#include "app/formats/text.hpp"

#include <glm/common.hpp>

namespace voxray::dicom {
namespace {

double roiNumberOf(const DataSet& item, Tag tag) {
    const std::optional<double> number = item.number(tag);
    if (!number) throw damaged("one of its structures has no number");
    return *number;
}

std::vector<glm::dvec3> pointsOfContour(const DataSet& item, std::int64_t& pointsSoFar) {
    const std::vector<double> numbers = item.numbers(Tag::ContourData);
    if (numbers.size() % 3 != 0) throw damaged("a contour's coordinates do not come in threes");
    if (numbers.empty() && item.hint(Tag::NumberOfContourPoints).value_or(0) > 0)
        throw damaged("a contour's points are missing or cannot be read");
    if ((pointsSoFar += std::ssize(numbers) / 3) > limits::contourPoints)
        throw Error("has over " + std::to_string(limits::contourPoints) + " points; export fewer structures");
    std::vector<glm::dvec3> points;
    for (std::size_t first = 0; first < numbers.size(); first += 3) {
        points.emplace_back(numbers[first], numbers[first + 1], numbers[first + 2]);
        if (!(glm::length(points.back()) < farthestMm)) throw damaged("a contour lies impossibly far away");
    }
    return points;
}

} // namespace

bool isStructureSet(const ParsedFile& file) {
    const QString sopClass = "1.2.840.10008.5.1.4.1.1.481.3";
    return file.data().code(Tag::SopClassUid) == sopClass || file.meta().code(Tag::MediaStorageSopClassUid) == sopClass;
}

StructureSetFile describeStructureSet(const StorePath& path, const ParsedFile& file) {
    const DataSet& data = file.data();
    StructureSetFile set{path, data.text(Tag::SeriesDescription, data)};
    for (const DataSet& frame : data.items(Tag::ReferencedFrameOfReferenceSequence)) {
        set.framesOfReference.append(frame.code(Tag::FrameOfReferenceUid));
        for (const DataSet& study : frame.items(Tag::RtReferencedStudySequence))
            for (const DataSet& series : study.items(Tag::RtReferencedSeriesSequence))
                set.sourceSeries.append(series.code(Tag::SeriesInstanceUid));
    }
    set.framesOfReference.append(data.firstItem(Tag::StructureSetRoiSequence).code(Tag::ReferencedFrameOfReferenceUid));
    set.framesOfReference.removeAll(QString());
    set.sourceSeries.removeAll(QString());
    return set;
}

std::vector<Structure> structuresOf(const ParsedFile& file, const Progress& progress) {
    if (file.damage()) throw Error(*file.damage());
    const DataSet& data = file.data();
    if (data.has(Tag::StructureSetRoiSequence) && !data.has(Tag::RoiContourSequence))
        throw Error("ends before its contours; copy or export it again");

    std::map<double, Structure> byNumber;
    for (const DataSet& item : data.items(Tag::StructureSetRoiSequence)) {
        const auto [entry, isNew] = byNumber.try_emplace(roiNumberOf(item, Tag::RoiNumber));
        if (!isNew) throw damaged("two of its structures have the same number");
        entry->second.description.name = printable(item.text(Tag::RoiName, data).toStdString());
        entry->second.frameOfReference = item.code(Tag::ReferencedFrameOfReferenceUid);
    }
    std::int64_t points = 0;
    const std::vector<DataSet> items = data.items(Tag::RoiContourSequence);
    for (std::size_t index = 0; index < items.size(); ++index) {
        Structure& structure = byNumber[roiNumberOf(items[index], Tag::ReferencedRoiNumber)];
        if (const std::vector<double> rgb = items[index].hints(Tag::RoiDisplayColor); rgb.size() == 3)
            structure.description.colour = glm::clamp(glm::dvec3(rgb[0], rgb[1], rgb[2]) / 255.0, 0.0, 1.0);
        for (const DataSet& item : items[index].items(Tag::ContourSequence)) {
            report(progress, static_cast<double>(index) / static_cast<double>(items.size()));
            const QString type = item.code(Tag::ContourGeometricType).toUpper();
            if (!type.startsWith("CLOSED")) continue;
            Contour contour{pointsOfContour(item, points), type.endsWith("XOR")};
            if (!contour.points.empty()) structure.contours.push_back(std::move(contour));
        }
    }

    constexpr int highest = 65535;
    if (byNumber.size() > highest) throw Error("has over 65,535 structures; export fewer of them");
    const bool keepsNumbers = std::ranges::all_of(byNumber, [](const auto& entry) {
        return entry.first >= 1 && entry.first <= highest && entry.first == std::floor(entry.first);
    });
    std::vector<Structure> structures;
    for (auto& [number, structure] : byNumber) {
        structure.label = keepsNumbers ? static_cast<int>(number) : static_cast<int>(structures.size()) + 1;
        structures.push_back(std::move(structure));
    }
    return structures;
}

} // namespace voxray::dicom
