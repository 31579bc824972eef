#include "app/project/scans/scan_search.hpp"

#include "app/formats/open_volume.hpp"
#include "app/formats/scans/stored_scan.hpp"
#include "app/project/scans/geometry_file.hpp"

#include <QDir>
#include <QRegularExpression>

namespace voxray {
namespace {

bool isNamedLike(const QFileInfo& entry, const QString& pattern) {
    return entry.fileName().contains(QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption));
}

QStringList pathsOfEntries(const QFileInfoList& entries) {
    QStringList paths;
    for (const QFileInfo& entry : entries) paths.append(entry.absoluteFilePath());
    return paths;
}

QString geometryIn(const QDir& folder) {
    // A scanner's own file says most. Plain matrices need nothing of the projections' header.
    for (const char* pattern : {"*.xtekct", "*.txt", "*.csv", "*.tsv", "*.xml"})
        for (const QString& path : pathsOfEntries(folder.entryInfoList({pattern}, QDir::Files, QDir::Name).mid(0, 20)))
            if (holdsScanGeometry(path)) return path;
    return {};
}

QStringList projectionsAmong(const QFileInfoList& entries, const QString& stem) {
    QFileInfoList numbered;
    for (const QFileInfo& entry : entries)
        if (entry.isFile() && isNamedLike(entry, R"(\d\.(tiff?|png|bmp|jpe?g)$)")) numbered.append(entry);
    for (const QFileInfo& entry : entries)
        if (entry.baseName() == stem) return {entry.absoluteFilePath()};
    if (numbered.size() >= 3) return pathsOfEntries(numbered);
    for (const QFileInfo& entry : entries)
        if (isNamedLike(entry, "proj|^raw$|view|radio|sino") || entries.size() == 1) return {entry.absoluteFilePath()};
    return {};
}

/// The path itself, or the one scan in a folder that holds no other volume than its pictures.
std::optional<ScanFiles> storedScanAt(const QString& path) {
    QFileInfoList entries{QFileInfo(path)};
    if (QFileInfo(path).isDir()) {
        entries = QDir(path).entryInfoList(volumeFilePatterns(), QDir::Files);
        const auto isWhole = [](const QFileInfo& entry) { return isNamedLike(entry, R"(\.(h5|hdf5|nxs?|txrm)$)"); };
        if (!std::ranges::all_of(entries, isWhole)) entries = QDir(path).entryInfoList({"*.log"}, QDir::Files);
        if (entries.size() > 20) return std::nullopt;
    }
    QStringList scans = pathsOfEntries(entries);
    scans.removeIf([](const QString& file) { return !holdsStoredScan(file); });
    // A reconstruction's log repeats the scan's.
    if (scans.size() > 1)
        scans.removeIf([](const QString& file) { return file.endsWith("_rec.log", Qt::CaseInsensitive); });
    if (scans.size() != 1) return std::nullopt;
    return ScanFiles{scans};
}

} // namespace

std::optional<ScanFiles> findScan(const QString& path) {
    const QString geometry = QFileInfo(path).isDir() ? geometryIn(path) : holdsScanGeometry(path) ? path : QString();
    if (geometry.isEmpty()) return storedScanAt(path);
    const QFileInfo file(geometry);
    ScanFiles found{.settings = {.geometry = {.file = file.absoluteFilePath()}}};
    if (isNamedLike(file, "\\.xtekct$")) return found;

    QFileInfoList entries =
        file.dir().entryInfoList(volumeFilePatterns(), QDir::Files | QDir::AllDirs | QDir::NoDotAndDotDot, QDir::Name);
    // A header stands for its data file.
    if (std::ranges::any_of(entries, [](const QFileInfo& entry) { return isNamedLike(entry, "\\.(mhd|nhdr|hdr)$"); }))
        entries.removeIf([](const QFileInfo& entry) { return isNamedLike(entry, "\\.(raw|img)(\\.gz)?$"); });
    // Whole words, since an airway or a flatworm may be what was scanned.
    const QString ending = "(s|field|ref|current|frame|image|img|scan)?s?(?![a-z])";
    for (const auto& [picture, pattern] : {std::pair(&Calibration::flat, "^(flat|white|bright|gain|air)" + ending),
                                           std::pair(&Calibration::dark, "^dark" + ending)}) {
        const auto isOfKind = [pattern = pattern](const QFileInfo& entry) { return isNamedLike(entry, pattern); };
        if (const auto first = std::ranges::find_if(entries, isOfKind); first != entries.end())
            found.settings.calibration.*picture = first->absoluteFilePath();
        entries.removeIf(isOfKind);
    }
    found.projections = projectionsAmong(entries, file.baseName());
    return found;
}

std::optional<ScanFiles> withFoundFiles(ScanFiles given) {
    GeometryOptions& geometry = given.settings.geometry;
    if (given.projections.size() != 1 || !geometry.file.isEmpty() || geometry.isCircular()) return std::nullopt;
    const std::optional<ScanFiles> found = findScan(given.projections.front());
    if (!found || (found->settings.geometry.file.isEmpty() && !QFileInfo(given.projections.front()).isDir()))
        return std::nullopt;
    given.projections = found->projections;
    geometry.file = found->settings.geometry.file;
    Calibration& calibration = given.settings.calibration;
    if (calibration.flat.isEmpty() && !calibration.whiteLevel) calibration.flat = found->settings.calibration.flat;
    if (calibration.dark.isEmpty() && calibration.whiteLevel != 0) calibration.dark = found->settings.calibration.dark;
    return given;
}

} // namespace voxray
