#include "app/formats/headers/header.hpp"
#include "app/formats/open_volume.hpp"
#include "app/formats/reader_processes.hpp"
#include "compute/volume/statistics.hpp"

#include <QDir>
#include <QTemporaryDir>

#ifndef FUZZED_FILES
#define FUZZED_FILES "v"
#endif

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
    voxray::serveReadersIfAsked(*argc, *argv);
    return 0;
}

// A line of ==== ends one file's contents and begins the next one's.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const QTemporaryDir folder;
    static const QStringList names = QString(FUZZED_FILES).split(' ');
    const QByteArray divider = "\n====\n";
    QByteArray rest(data, static_cast<qsizetype>(size));
    for (const QString& name : names) {
        if (name.endsWith('/')) continue;
        const qsizetype end = rest.contains(divider) ? rest.indexOf(divider) : rest.size();
        QFile file(folder.filePath(name));
        QDir().mkpath(QFileInfo(file).path());
        file.remove();
        if (end > 0 && file.open(QIODevice::WriteOnly)) file.write(rest.left(end));
        rest = rest.mid(end + divider.size());
    }
    try {
        const voxray::Volume volume = voxray::openVolume(QDir::cleanPath(folder.filePath(names.front())));
        // A sparse format can describe a vast volume in a few bytes.
        const double voxels =
            static_cast<double>(volume.info.voxelCount()) * volume.info.channels * volume.info.timepoints;
        if (voxels < 1e6) voxray::measure(volume);
        for (const QString& file : voxray::headerFilesOf(volume.info).mid(0, 2))
            voxray::readHeader({voxray::fileSystemStore(), file}, volume.info.format);
    } catch (const voxray::Error&) { // a refusal is a right answer
    }
    return 0;
}
