#include "app/project/sources/structure_grids.hpp"

#include "app/formats/readers/dicom/structure_pairing.hpp"
#include "app/formats/streaming/file_stamp.hpp"

namespace voxray {
namespace {

/// Empty unless it was read from DICOM files that hold labels, or that do not.
QStringList dicomFilesOf(const Source& source, bool ofLabels) {
    const VolumeInfo& info = source.volume.info;
    const bool fits = info.format == "dicom" && (info.semantics.content == Content::Labels) == ofLabels;
    return fits && !source.paths.isEmpty() ? pathsIn(info.files) : QStringList();
}

} // namespace

Sources withStructuresOnTheirSeries(Sources sources, std::span<const Layer> layers, const Progress& progress) {
    Sources images = sources;
    for (const Layer& layer : layers) images.push_back(layer.source);
    for (std::shared_ptr<const Source>& source : sources)
        for (const std::shared_ptr<const Source>& image : images) {
            const QStringList own = dicomFilesOf(*source, true);
            if (own.size() != 1) break;
            const QStringList slices = dicomFilesOf(*image, false);
            if (slices.isEmpty() || !areStructuresOf(onFileSystem(own.front()), onFileSystem(slices.front()))) continue;
            OpenOptions options = watched(source->options, progress);
            options.series.reset();
            const auto paired = openSource({own.front(), slices.front()}, options);
            if (dicomFilesOf(*paired, true).size() > 1) source = paired;
        }
    return sources;
}

} // namespace voxray
