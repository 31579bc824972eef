#include "app/formats/readers/mgh_trailer.hpp"

#include "app/formats/text.hpp"
#include "app/formats/time_step.hpp"

#include <QDataStream>

#include <glm/common.hpp>

namespace voxray {
namespace {

template <class T = qint32> T nextInMgh(QDataStream& stream) {
    T value{};
    stream >> value;
    return value;
}

/// A length, and that many bytes, of which the last may be zero.
std::string nextMghString(QDataStream& stream) {
    const qint32 length = nextInMgh(stream);
    if (length < 0 || length > stream.device()->bytesAvailable()) {
        stream.setStatus(QDataStream::ReadCorruptData);
        return {};
    }
    return printable(std::string(stream.device()->read(length).constData()));
}

/// Version 1 begins with its count and numbers the entries in order. Version 2 begins with -2, and gives each its id.
std::optional<LabelTable> mghColourTable(QDataStream& stream) {
    qint32 count = nextInMgh(stream);
    const bool hasIds = count == -2;
    if (count <= 0 && !hasIds) return std::nullopt;
    if (hasIds) nextInMgh(stream); // the largest id
    nextMghString(stream);         // the file that it came from
    if (hasIds) count = nextInMgh(stream);
    LabelTable table;
    for (qint32 index = 0; index < count && stream.status() == QDataStream::Ok; ++index) {
        LabelDescription& label = table[hasIds ? nextInMgh(stream) : index];
        label.name = nextMghString(stream);
        const glm::ivec3 rgb{nextInMgh(stream), nextInMgh(stream), nextInMgh(stream)};
        label.colour = glm::dvec3(glm::clamp(rgb, 0, 255)) / 255.0;
        stream.device()->skip(4); // its transparency
    }
    return stream.status() == QDataStream::Ok ? std::optional(table) : std::nullopt;
}

} // namespace

void describeMghTrailer(const QByteArray& trailer, VolumeInfo& info) {
    QDataStream stream(trailer);
    stream.setFloatingPointPrecision(QDataStream::SinglePrecision);
    describeTimeStep(decimalOfFloat(nextInMgh<float>(stream)), "ms", info);
    stream.skipRawData(16); // the flip angle, echo and inversion times, and field of view

    // The oldest tags state no length, or a short one.
    constexpr qint32 colourTable = 1, realRas = 2, surfaceGeometry = 20, oldTransform = 30;
    for (qint32 tag = nextInMgh(stream); tag != colourTable; tag = nextInMgh(stream)) {
        if (tag == 0 || tag == surfaceGeometry) return;
        const qint64 length = tag == realRas ? 4 : tag == oldTransform ? nextInMgh(stream) : nextInMgh<qint64>(stream);
        if (length < 0 || stream.device()->skip(length) != length) return;
    }
    std::optional<LabelTable> table = mghColourTable(stream);
    if (!table) {
        info.warnings.emplace_back("its colour table is damaged, so its labels have no names");
        return;
    }
    info.semantics.content = Content::Labels;
    info.semantics.channels = {{.labels = std::make_shared<const LabelTable>(std::move(*table))}};
}

} // namespace voxray
