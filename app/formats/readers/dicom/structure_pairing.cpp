#include "app/formats/readers/dicom/structure_pairing.hpp"

#include "app/formats/readers/dicom/structure_labels.hpp"
#include "app/formats/readers/dicom/survey.hpp"

namespace voxray {

std::optional<Volume> readStructuresOnSeries(const QStringList& paths, const OpenOptions& options) {
    using namespace dicom;
    if (paths.size() != 2 || !isDicomFile({options.store, paths.front()})) return std::nullopt;
    const Survey first = survey(options.store, {paths.front()}, {});
    if (first.structureSets.empty()) return std::nullopt;
    const StorePath series{options.store, paths.back()};
    if (!series.isFolder() && !isDicomFile(series)) return std::nullopt;
    const Survey found = surveyAround(series, stage(options.progress, 0, 0.3));
    return readStructureSet(first.structureSets.front(), stacksOf(found.images),
                            watched(options, stage(options.progress, 0.3, 1)));
}

bool areStructuresOf(const StorePath& structures, const StorePath& slice) {
    const dicom::Survey found = dicom::survey(structures.store, {structures.key, slice.key}, {});
    if (found.structureSets.size() != 1 || found.images.size() != 1) return false;
    const dicom::StructureSetFile& file = found.structureSets.front();
    return file.sourceSeries.contains(found.images.front().seriesUid) ||
           file.framesOfReference.contains(found.images.front().frameOfReferenceUid);
}

} // namespace voxray
