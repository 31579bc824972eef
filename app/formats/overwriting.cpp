#include "app/formats/overwriting.hpp"

#include "app/formats/peek.hpp"
#include "app/formats/readers/zarr/zarr_nodes.hpp"
#include "app/formats/streaming/file_stamp.hpp"
#include "app/formats/text.hpp"
#include "app/formats/writers/file_system.hpp"

#include <QDir>
#include <QRegularExpression>
#include <QSet>

#include <filesystem>

namespace voxray {
namespace {

Error refusalToOverwrite(const QString& output, const std::string& cause) {
    return Error{printable(output.toStdString() + ": not written, since " + cause + "; choose another name")};
}

/// The outermost Zarr that a resolved path is part of, or nothing.
QString zarrAround(const QString& path) {
    const QFileInfo entry(path);
    QString zarr, folder = isZarrMetadataName(entry.fileName()) ? entry.path() : path;
    while (folder != zarr && isZarrFolder(onFileSystem(folder))) folder = QFileInfo(zarr = folder).path();
    return zarr;
}

/// Of a file's first series. Throws `Error` if it has others.
VolumeInfo onlySeriesAt(const QString& path) {
    try {
        return peekAtVolume({path}, {.mayAsk = true});
    } catch (const SeriesChoiceNeeded& question) {
        if (std::ranges::count(question.choices, QStringList{path}, &SeriesChoice::paths) > 1)
            throw refusalToOverwrite(path, "the input's other series would be lost");
        return peekAtVolume({path}, {}); // the choice was of its neighbours
    }
}

} // namespace

bool isSameFile(const QString& one, const QString& other) {
    std::error_code ignored;
    return std::filesystem::equivalent(one.toStdU16String(), other.toStdU16String(), ignored);
}

QString zarrImageHolding(const QString& path) {
    const QFileInfo entry(QDir::cleanPath(path)), group(entry.absolutePath());
    const bool isNamedSo = !entry.fileName().contains('.') || entry.suffix().toLower() == "zarr";
    return !path.isEmpty() && isNamedSo && group.fileName() == "labels" && isZarrFolder(onFileSystem(group.path()))
               ? group.path()
               : QString();
}

void requireSpared(const QStringList& inputs, const QStringList& outputs) {
    if (outputs.isEmpty()) return;
    QMultiHash<qint64, QString> inputsBySize; // thousands of frames may meet thousands of slices
    QSet<QString> zarrs, series;
    const auto seriesOf = [](QString path) { return path.remove(QRegularExpression(R"(\d+(?=\.\w+$))")); };
    for (const QString& input : inputs) {
        if (!QFileInfo::exists(input)) continue;
        const QString resolved = resolvedPath(input);
        if (outputs.size() > 1 && seriesOf(resolved) != resolved) series.insert(seriesOf(resolved));
        inputsBySize.insert(QFileInfo(resolved).size(), resolved);
        if (const QString zarr = zarrAround(resolved); !zarr.isEmpty()) zarrs.insert(zarr);
    }
    for (const QString& output : outputs) {
        const QFileInfo entry(resolvedPath(output));
        for (const QString& zarr : zarrs)
            if (entry.filePath().startsWith(zarr + '/') && zarrImageHolding(entry.filePath()).isEmpty())
                throw refusalToOverwrite(output,
                                         "it would lie inside the input " + inQuotes(QFileInfo(zarr).fileName()));
        if (!entry.exists()) continue;
        for (const QString& input : entry.isDir() ? inputsBySize.values() : inputsBySize.values(entry.size()))
            if (isSameFile(input, entry.filePath()) || input.startsWith(entry.filePath() + '/'))
                throw refusalToOverwrite(output, "it would replace the input " + inQuotes(QFileInfo(input).fileName()));
        if (!series.isEmpty() && series.contains(seriesOf(entry.filePath())))
            throw refusalToOverwrite(output, "it would replace another slice of the input's series");
    }
}

bool isStoredOnlyAt(const VolumeInfo& volume, const QString& path) {
    static const QRegularExpression detachedHeader(R"(\.(nhdr|mhd)$)", QRegularExpression::CaseInsensitiveOption);
    const QStringList files = pathsIn(volume.files);
    const auto isThere = [&](const QString& file) { return isSameFile(file, path); };
    if (path.contains(detachedHeader)) return std::ranges::any_of(files, isThere);
    const auto isWithin = [&, folder = resolvedPath(path) + '/'](const QString& file) {
        return isThere(file) || resolvedPath(file).startsWith(folder);
    };
    return !files.isEmpty() && std::ranges::all_of(files, isWithin);
}

void requireRewrittenWhole(const VolumeInfo& written, const QString& path) {
    const VolumeInfo old = onlySeriesAt(path);
    const auto tellsOfUnreadPart = [](const Notice& warning) {
        return warning.text.find("left out") != std::string::npos;
    };
    if (const auto unread = std::ranges::find_if(old.warnings, tellsOfUnreadPart); unread != old.warnings.end())
        throw refusalToOverwrite(path, "a part of the input would be lost (" + unread->text + ")");
    if (written.channels < old.channels) throw refusalToOverwrite(path, "the input's other channels would be lost");
    if (written.timepoints < old.timepoints)
        throw refusalToOverwrite(path, "the input's other timepoints would be lost");
}

} // namespace voxray
