#pragma once

#include <QDataStream>
#include <QIODevice>

#include <vector>

namespace voxray {

inline QDataStream& operator<<(QDataStream& stream, const std::vector<std::int64_t>& numbers) {
    return stream << QList<qint64>(numbers.begin(), numbers.end());
}

inline QDataStream& operator>>(QDataStream& stream, std::vector<std::int64_t>& numbers) {
    QList<qint64> list;
    stream >> list;
    numbers.assign(list.begin(), list.end());
    return stream;
}

template <class... Values> QByteArray serialised(const Values&... values) {
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    (stream << ... << values);
    return bytes;
}

template <class... Values> void deserialise(const QByteArray& bytes, Values&... values) {
    QDataStream stream(bytes);
    (stream >> ... >> values);
}

} // namespace voxray
