#include "app/formats/label_table.hpp"
#include "app/formats/text.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    voxray::parseLabelTable(voxray::textOf(QByteArray(data, static_cast<qsizetype>(size))));
    return 0;
}
