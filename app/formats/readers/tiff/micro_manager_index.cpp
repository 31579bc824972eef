#include "app/formats/readers/tiff/micro_manager_index.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/readers/tiff/micro_manager_settings.hpp"
#include "app/formats/readers/tiff/raw_tags.hpp"
#include "app/formats/readers/tiff/tiff_pages.hpp"

#include <QFileInfo>

namespace voxray {
namespace {

/// Micro-Manager writes its own numbers in the file's byte order, as TIFF does.
class MarkedBlocks {
public:
    explicit MarkedBlocks(const StorePath& path) : file_(path, FileRole::Data), isBigEndian_(file_.peek(1) == "M") {}

    /// 0 past the end.
    quint32 wordAt(std::int64_t position) {
        file_.seek(position);
        return wordIn(file_.read(4).leftJustified(4, '\0').data());
    }

    quint32 wordIn(const char* bytes) const {
        return isBigEndian_ ? qFromBigEndian<quint32>(bytes) : qFromLittleEndian<quint32>(bytes);
    }

    /// A mark, a count, and so many items. Empty if the mark is not there.
    QByteArray blockAt(std::int64_t position, quint32 mark, std::int64_t bytesEach = 1) {
        if (wordAt(position) != mark) return {};
        const std::int64_t length = wordAt(position + 4) * bytesEach;
        if (length > file_.bytesLeft()) throw file_.truncated("it ends within Micro-Manager's description");
        return file_.read(length);
    }

private:
    InputFile file_;
    bool isBigEndian_;
};

constexpr std::size_t indexMapWords = 5;

QJsonDocument jsonBeforeZero(const QByteArray& bytes) {
    return QJsonDocument::fromJson(bytes.constData());
}

/// `axes` are such as {"channel": "DAPI", "z": -2, "time": 0, "position": 3}.
IndexedImage imageAtAxes(const QJsonObject& axes) {
    const QJsonValue channel = axes["channel"];
    IndexedImage image{.channel = channel.isString() ? -1 : channel.toInt(), .channelName = channel.toString()};
    for (auto axis = axes.begin(); axis != axes.end(); ++axis)
        if (axis.key() == (axes.contains("z") ? "z" : "Z") && axis->isDouble())
            image.slice = axis->toDouble();
        else if (axis.key() == "time" && axis->isDouble())
            image.time = axis->toDouble();
        else if (axis.key() != "channel")
            image.position.emplace_back(axis.key(), axis->toDouble(), axis->toString());
    return image;
}

IndexedImage imageAtIndices(double channel, double slice, double frame, double position) {
    return imageAtAxes({{"channel", channel}, {"z", slice}, {"time", frame}, {"position", position}});
}

} // namespace

std::optional<AcquisitionHeader> acquisitionHeaderOf(const StorePath& path) {
    constexpr quint32 stackMark = 54773648, ndTiffMark = 483729, summaryMark = 2355492, indexMapMark = 3453623,
                      displayMark = 347834724;
    MarkedBlocks file(path);
    const quint32 mark = file.wordAt(8);
    if (mark != stackMark && mark != ndTiffMark) return std::nullopt;
    AcquisitionHeader header{.isNdTiff = mark == ndTiffMark};
    // NDTiff's version is one number, and from 3 on two.
    const std::int64_t summaryAt = !header.isNdTiff ? 32 : file.wordAt(16) == summaryMark ? 16 : 20;
    header.summary = jsonBeforeZero(file.blockAt(summaryAt, summaryMark)).object();
    if (header.isNdTiff) return header;
    header.display = jsonBeforeZero(file.blockAt(file.wordAt(20), displayMark));
    const QByteArray map = file.blockAt(file.wordAt(12), indexMapMark, indexMapWords * sizeof(quint32));
    for (qsizetype at = 0; at < map.size(); at += sizeof(quint32))
        header.indexMap.push_back(file.wordIn(map.data() + at));
    return header;
}

std::vector<IndexedImage> imagesInFile(const StorePath& path, const AcquisitionHeader& header) {
    std::vector<IndexedImage> images;
    const auto add = [&](IndexedImage image, std::uint64_t directory) {
        image.path = path;
        image.offset = static_cast<std::int64_t>(directory);
        images.push_back(std::move(image));
    };
    const std::vector<quint32>& map = header.indexMap;
    const auto signedAt = [&](std::size_t at) { return static_cast<qint32>(map[at]); };
    for (std::size_t at = 0; at < map.size() && map[at + 4] != 0; at += indexMapWords)
        add(imageAtIndices(signedAt(at), signedAt(at + 1), signedAt(at + 2), signedAt(at + 3)), map[at + 4]);
    if (!images.empty()) return images;

    for (const TiffPage& page : pagesOf(path, FileRole::Data, {})) {
        const QJsonObject notes = imageNotesOf(page.plane);
        const auto index = [&](const char* key) { return acquisitionNumber(notes[key]); };
        if (notes["Axes"].isObject())
            add(imageAtAxes(notes["Axes"].toObject()), page.plane.directory);
        else if (notes.contains("FrameIndex"))
            add(imageAtIndices(index("ChannelIndex"), index("SliceIndex"), index("FrameIndex"), index("PositionIndex")),
                page.plane.directory);
        else
            return {};
    }
    return images;
}

StorePath ndTiffIndexBeside(const StorePath& path) {
    return path.parent() / "NDTiff.index";
}

std::vector<IndexedImage> imagesInNdTiffIndex(const StorePath& path) {
    if (!ndTiffIndexBeside(path).exists()) return {};
    InputFile file(ndTiffIndexBeside(path), FileRole::Header);
    const auto bytes = [&](std::int64_t count) {
        if (count > file.bytesLeft()) throw file.truncated("it ends within an entry");
        return file.read(count);
    };
    const auto word = [&] { return qFromLittleEndian<quint32>(bytes(4).data()); };
    QHash<QByteArray, StorePath> pathsByName{{path.name().toUtf8(), path}};
    std::vector<IndexedImage> images;
    // An index that was not closed goes on in zeros.
    for (quint32 length = 0; file.bytesLeft() > 0 && (length = word()) > 0;) {
        const QJsonDocument axes = QJsonDocument::fromJson(bytes(length));
        if (!axes.isObject()) throw file.damaged("an entry has no axes");
        IndexedImage& image = images.emplace_back(imageAtAxes(axes.object()));
        const QByteArray name = bytes(word());
        StorePath& known = pathsByName[name];
        if (known.key.isEmpty()) known = path.parent() / QFileInfo(QString::fromUtf8(name)).fileName();
        image.path = known;
        image.offset = word();
        image.pointsAtPixels = true;
        bytes(7 * std::int64_t{sizeof(quint32)}); // size, type, compression and notes, which its page gives too
    }
    if (std::ranges::count(images, path, &IndexedImage::path) == 0) images.clear();
    return images;
}

QJsonObject imageNotesOf(const Plane& plane) {
    constexpr int notesTag = 51123;
    return QJsonDocument::fromJson(RawTags(plane).textOf(notesTag)).object();
}

} // namespace voxray
