#include "app/project/scene_file/painting_json.hpp"
#include "compute/error.hpp"

#include <QJsonDocument>

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    try {
        const QJsonObject object = QJsonDocument::fromJson({data, static_cast<qsizetype>(size)}).object();
        const voxray::Volume ids = voxray::paintingFromJson(object, {}, {.memoryBytes = 1 << 22})->volume;
        ids.source->read({.size = ids.info.size});
    } catch (const voxray::Error&) { // a refusal is a right answer
    }
    return 0;
}
