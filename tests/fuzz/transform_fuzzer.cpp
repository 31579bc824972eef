#include "app/project/alignment/transform_file.hpp"
#include "compute/error.hpp"

#include <QFile>
#include <QTemporaryDir>

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const QTemporaryDir folder;
    QFile file(folder.filePath("v.tfm"));
    if (!file.open(QIODevice::WriteOnly)) return 0;
    file.write(data, static_cast<qint64>(size));
    file.close();
    try {
        voxray::readFixedFromMoving(file.fileName());
    } catch (const voxray::Error&) { // a refusal is a right answer
    }
    return 0;
}
