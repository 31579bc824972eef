#pragma once

#include "compute/volume/memory_source.hpp"
#include "tests/app/formats/support.hpp"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <zstd.h>

namespace voxray::zarr_test {

using Packer = std::function<QByteArray(const QByteArray&)>;

inline QByteArray asItIs(const QByteArray& bytes) {
    return bytes;
}

template <class T> QByteArray littleEndian(std::initializer_list<T> numbers) {
    QByteArray bytes(std::ssize(numbers) * qsizetype{sizeof(T)}, '\0');
    qToLittleEndian<T>(numbers.begin(), std::ssize(numbers), bytes.data());
    return bytes;
}

inline QByteArray withZstd(const QByteArray& bytes) {
    QByteArray out(bytes.size() + 100, '\0');
    return out.left(qsizetype(ZSTD_compress(out.data(), out.size(), bytes.data(), bytes.size(), 1)));
}

inline QByteArray withCrc32c(const QByteArray& bytes) {
    quint32 crc = ~0U;
    for (const char byte : bytes) {
        crc ^= quint8(byte);
        for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0x82f63b78;
    }
    return bytes + littleEndian({~crc});
}

/// Of the array of 3×4×5 in which each value is its own place: the chunk of 2×2×3 at that position.
inline QByteArray rampChunk(int z, int y, int x) {
    QByteArray bytes;
    for (int row = 0; row < 4; ++row)
        bytes += ramp<quint16>(3, false, (2 * z + row / 2) * 20 + (2 * y + row % 2) * 5 + 3 * x);
    return bytes;
}

/// Takes ' for ". Of two equal keys the later counts, so that a test can append its changes.
inline QJsonObject object(QByteArray members) {
    return QJsonDocument::fromJson('{' + members.replace('\'', '"') + '}').object();
}

inline const QByteArray array2 = "'zarr_format':2, 'shape':[3,4,5], 'chunks':[2,2,3], 'dtype':'<u2', 'order':'C', "
                                 "'fill_value':0, 'filters':null, 'compressor':null";
inline const QByteArray littleBytes = "{'name':'bytes', 'configuration':{'endian':'little'}}";

inline QByteArray grid(const QByteArray& shape) {
    return ", 'chunk_grid':{'name':'regular', 'configuration':{'chunk_shape':" + shape + "}}";
}

inline const QByteArray array3 =
    "'zarr_format':3, 'node_type':'array', 'shape':[3,4,5], 'data_type':'uint16', 'fill_value':0, "
    "'chunk_key_encoding':{'name':'default'}, 'codecs':[" +
    littleBytes + ']' + grid("[2,2,3]");

inline QByteArray multiscales(const QByteArray& axes, const QByteArray& transformations, const QByteArray& more = {}) {
    return "'multiscales':[{'axes':[" + axes + "], 'datasets':[{'path':'0', 'coordinateTransformations':[" +
           transformations + "]}]" + more + "}]";
}

inline const QByteArray zyx =
    "{'name':'z', 'type':'space'}, {'name':'y', 'type':'space'}, {'name':'x', 'type':'space'}";
inline const QByteArray unitScale = "{'type':'scale', 'scale':[1,1,1]}";

class Store {
public:
    QString path(const QString& key = {}) const { return QDir::cleanPath(folder_.path("a.zarr/" + key)); }
    Volume open(const OpenOptions& options = {}) const { return openVolume(path(), options); }

    const Store& put(const QString& key, const QByteArray& bytes) const {
        QDir().mkpath(QFileInfo(path(key)).path());
        folder_.write("a.zarr/" + key, bytes);
        return *this;
    }
    const Store& json(const QString& key, const QByteArray& members) const {
        return put(key, QJsonDocument(object(members)).toJson());
    }
    const Store& chunks(const QString& pattern, const Packer& pack = asItIs) const {
        for (int at = 0; at < 8; ++at)
            put(pattern.arg(at / 4).arg(at / 2 % 2).arg(at % 2), pack(rampChunk(at / 4, at / 2 % 2, at % 2)));
        return *this;
    }
    const Store& image(const QByteArray& attributes, const QString& group = {}) const {
        return json(group + ".zattrs", attributes).json(group + "0/.zarray", array2).chunks(group + "0/%1.%2.%3");
    }

    /// Two shards of 2×4×6, each with its chunks in reverse order. Chunk 1 of the first is left out.
    const Store& shards(bool isIndexFirst) const {
        json("zarr.json", array3 + grid("[2,4,6]") +
                              ", 'fill_value':99, 'codecs':[{'name':'sharding_indexed', "
                              "'configuration':{'chunk_shape':[2,2,3], 'codecs':[" +
                              littleBytes + ", 'zstd'], 'index_codecs':[" + littleBytes + ", {'name':'crc32c'}]" +
                              (isIndexFirst ? ", 'index_location':'start'" : "") + "}}]");
        for (const int z : {0, 1}) {
            QByteArray index, body;
            for (int at = 3; at >= 0; --at) {
                const QByteArray chunk = withZstd(rampChunk(z, at / 2, at % 2));
                const quint64 offset = body.size() + (isIndexFirst ? 4 * 16 + 4 : 0);
                index.prepend(z == 0 && at == 1 ? QByteArray(16, '\xff')
                                                : littleEndian({offset, quint64(chunk.size())}));
                body += chunk;
            }
            put(QString("c/%1/0/0").arg(z), isIndexFirst ? withCrc32c(index) + body : body + withCrc32c(index));
        }
        return *this;
    }

    QByteArray get(const QString& key) const { return bytesAt(path(key)); }
    QStringList siblings() const {
        return QDir(folder_.path({})).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
    }

private:
    Folder folder_;
};

/// Each value is its own place.
inline Volume rampVolume(VolumeInfo info) {
    info.type = ElementType::Float32;
    Array voxels(info.type, {info.voxelCount() * info.channels * info.timepoints});
    float next = 0;
    for (float& voxel : voxels.edit<float>()) voxel = next++;
    return volumeInMemory(std::move(info), std::move(voxels));
}

} // namespace voxray::zarr_test
