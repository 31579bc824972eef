#include "app/formats/scans/stored_scan.hpp"
#include "app/formats/write_volume.hpp"
#include "app/project/scans/geometry_file.hpp"
#include "compute/error.hpp"
#include "compute/volume/memory_source.hpp"

#include <QFile>
#include <QTemporaryDir>

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const QTemporaryDir folder;
    // A SkyScan's log is read further where it has pictures.
    static const bool hasPictures = std::ranges::all_of(std::array{"v0000.tif", "v0001.tif"}, [](const char* name) {
        const voxray::VolumeInfo picture{.size = {4, 3, 1}};
        voxray::writeVolume(voxray::volumeInMemory(picture, {picture.type, {picture.voxelCount()}}),
                            folder.filePath(name));
        return QFile::exists(folder.filePath(name));
    });
    if (!hasPictures) std::abort();
    for (const char* name : {"v.txt", "v.xtekct"}) {
        QFile file(folder.filePath(name));
        if (!file.open(QIODevice::WriteOnly)) continue;
        file.write(data, static_cast<qint64>(size));
        file.close();
        try {
            voxray::viewsFor(voxray::readScanGeometry(file.fileName()), std::nullopt);
        } catch (const voxray::Error&) { // a refusal is a right answer
        }
    }
    for (const char* name : {"v.log", "v.txrm"}) {
        QFile::remove(folder.filePath(name));
        QFile::copy(folder.filePath("v.txt"), folder.filePath(name));
        try {
            if (const std::optional<voxray::StoredScan> scan = voxray::openStoredScan(folder.filePath(name), {}))
                scan->projections.source->read({.size = {scan->projections.info.size.x, 1, 1}});
        } catch (const voxray::Error&) {
        }
    }
    return 0;
}
