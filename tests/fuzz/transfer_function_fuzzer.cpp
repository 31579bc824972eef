#include "app/project/files/transfer_function_file.hpp"
#include "app/project/layers/values.hpp"
#include "compute/error.hpp"
#include "compute/volume/memory_source.hpp"

#include <QFile>
#include <QTemporaryDir>

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const QTemporaryDir folder;
    const voxray::VolumeInfo info{.size = glm::ivec3(2)};
    voxray::Layer layer;
    layer.payload =
        voxray::valuesOf(fieldOf(voxray::volumeInMemory(info, voxray::Array(info.type, {info.voxelCount()}))));
    for (const char* name : {"v.vp", "v.json"}) {
        QFile file(folder.filePath(name));
        file.remove();
        if (!file.open(QIODevice::WriteOnly)) continue;
        file.write(data, static_cast<qint64>(size));
        file.close();
        try {
            voxray::withTransferFile(layer, file.fileName());
        } catch (const voxray::Error&) { // a refusal is a right answer
        }
    }
    return 0;
}
