#include "app/project/sources/input_files.hpp"

#include "app/formats/overwriting.hpp"
#include "app/formats/peek.hpp"
#include "app/formats/streaming/file_stamp.hpp"
#include "app/formats/write_volume.hpp"
#include "app/project/files/picture_file.hpp"
#include "app/project/scans/scan_geometry.hpp"
#include "app/project/scans/scan_search.hpp"
#include "app/project/scene_file/fingerprints.hpp"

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
    if (source.scan) requireScanSpared({source.paths, *source.scan}, source.options, outputs);
}

} // namespace

std::vector<const Source*> sourcesOf(const Project& project) {
    std::vector<const Source*> sources;
    for (const Layer& layer : project.layers) listSource(*layer.source, sources);
    for (const Keyframe& keyframe : project.keyframes)
        for (const Shared<Layer>& layer : keyframe.layers) listSource(*layer->source, sources);
    return sources;
}

void requireSpared(const Project& project, const QStringList& outputs) {
    for (const Source* source : sourcesOf(project)) requireSourceSpared(*source, outputs);
}

void requireScanSpared(const ScanFiles& files, const OpenOptions& input, const QStringList& outputs) {
    const ScanFiles found =
        files.projections.size() == 1 ? findScan(files.projections.front()).value_or(ScanFiles()) : ScanFiles();
    const QString& given = files.settings.geometry.file;
    const QString geometry = given.isEmpty() ? found.settings.geometry.file : given;
    QStringList others;
    for (const ScanFiles* scan : {&files, &found})
        for (const auto& [setting, path] : filesOf(scan->settings))
            if (setting->type == SettingType::VolumeFile) others.append(path);
    requireSpared(files.projections + found.projections + others + QStringList{geometry}, outputs);

    // Only opening them tells which files a folder or a header stands for, so that waits until one is at risk.
    const auto mayBePictures = [](const QString& output) {
        return QFileInfo::exists(output) && (namesPicture(output) || writerFor(output) != nullptr);
    };
    if (std::ranges::none_of(outputs, mayBePictures)) return;
    QStringList projections = found.settings.geometry.file.isEmpty() ? files.projections : found.projections;
    if (projections.isEmpty() && QFileInfo::exists(geometry))
        projections = geometryFileOf({.file = geometry})->projections;
    if (!projections.isEmpty()) requireSpared(filesOfPictures(projections, input), outputs);
    for (const QString& path : others) requireSpared(filesOfPictures({path}, {}), outputs);
}

bool wouldRewrite(const QStringList& paths, const VolumeInfo& opened, const QString& output) {
    const auto isOutput = [&](const QString& path) { return isSameFile(path, output); };
    return std::ranges::any_of(paths, isOutput) && isStoredOnlyAt(opened, output);
}

void requireSafeToSave(const Project& project, const Source& source, const VolumeInfo& written, const QString& path) {
    for (const Source* other : sourcesOf(project)) {
        if (other == &source && !source.scan && wouldRewrite(source.paths, source.volume.info, path)) {
            requireRewrittenWhole(written, path);
        } else {
            requireSourceSpared(*other, {path});
        }
    }
}

} // namespace voxray
