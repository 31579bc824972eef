#include "app/scene/input_files.hpp"

#include "app/files/picture_file.hpp"
#include "app/formats/overwriting.hpp"
#include "app/formats/peek.hpp"
#include "app/formats/streaming/file_stamp.hpp"
#include "app/formats/write_volume.hpp"
#include "app/scans/opened_scan.hpp"
#include "app/scans/scan_geometry.hpp"
#include "app/scans/scan_search.hpp"
#include "app/scene/fingerprints.hpp"

#include <QFileInfo>

namespace voxray {
namespace {

/// The paths, and the files that they stand for as a folder or a header.
QStringList filesOfPictures(const QStringList& paths, const OpenOptions& options) {
    try {
        return paths + pathsIn(peekAtVolume(paths, optionsForScanPictures(options)).files);
    } catch (const Error&) {
        return paths; // whoever reads them next says what is wrong
    }
}

void requireSourceSpared(const Source& source, const QStringList& outputs) {
    requireSpared(source.paths + pathsIn(source.volume.info.files), outputs);
    if (!source.scanFlags) return;
    Options scan = optionsOfScan(source.paths, *source.scanFlags);
    scan.input = source.options;
    requireScanSpared(scan, outputs);
}

} // namespace

std::vector<const Source*> sourcesOf(const Scene& scene) {
    std::vector<const Source*> sources;
    const auto list = [&](const Scene& one) {
        for (const Layer& layer : one.layers) listSource(*layer.source, sources);
    };
    list(scene);
    std::ranges::for_each(scene.keyframes, list);
    return sources;
}

void requireSpared(const Scene& scene, const QStringList& outputs) {
    for (const Source* source : sourcesOf(scene)) requireSourceSpared(*source, outputs);
}

void requireScanSpared(const Options& options, const QStringList& outputs) {
    const ScanFiles found =
        options.files.size() == 1 ? findScan(options.files.front()).value_or(ScanFiles()) : ScanFiles();
    const QString geometry = options.geometry.file.isEmpty() ? found.flags["geometry"] : options.geometry.file;
    QStringList others{options.scan.flat, options.scan.dark, options.scan.like, found.flags["flat"],
                       found.flags["dark"]};
    others.removeAll(QString());
    requireSpared(options.files + found.projections + others + QStringList{geometry}, outputs);

    // Only opening them tells which files a folder or a header stands for, so that waits until one is at risk.
    const auto mayBePictures = [](const QString& output) {
        return QFileInfo::exists(output) && (namesPicture(output) || writerFor(output) != nullptr);
    };
    if (std::ranges::none_of(outputs, mayBePictures)) return;
    QStringList projections = found.flags.isEmpty() ? options.files : found.projections;
    if (projections.isEmpty() && QFileInfo::exists(geometry))
        projections = geometryFileOf({.file = geometry})->projections;
    if (!projections.isEmpty()) requireSpared(filesOfPictures(projections, options.input), outputs);
    for (const QString& path : others) requireSpared(filesOfPictures({path}, {}), outputs);
}

bool wouldRewrite(const QStringList& paths, const VolumeInfo& opened, const QString& output) {
    const auto isOutput = [&](const QString& path) { return isSameFile(path, output); };
    return std::ranges::any_of(paths, isOutput) && isStoredOnlyAt(opened, output);
}

void requireSafeToSave(const Scene& scene, const Source& source, const VolumeInfo& written, const QString& path) {
    for (const Source* other : sourcesOf(scene)) {
        if (other == &source && !source.scanFlags && wouldRewrite(source.paths, source.volume.info, path)) {
            requireRewrittenWhole(written, path);
        } else {
            requireSourceSpared(*other, {path});
        }
    }
}

} // namespace voxray
