#include "app/project/scans/geometry_file.hpp"
#include "compute/error.hpp"

#include <QFile>
#include <QTemporaryDir>

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const QTemporaryDir folder;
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
    return 0;
}
