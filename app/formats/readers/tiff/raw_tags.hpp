#pragma once

#include "app/formats/readers/slices/stack.hpp"

#include <QtEndian>

#include <map>

namespace voxray {

/// A page's tags as they lie in the file. libtiff drops or misreads those in which programs keep their own structures.
class RawTags {
public:
    struct Entry {
        std::int64_t count = 0;
        std::int64_t byteCount = 0;
        std::int64_t valuesAt = 0; ///< in the file
        int type = 0;
    };

    /// A directory of 0 stands for the first page.
    explicit RawTags(const Plane& plane);

    const InputFile& file() const { return file_; }
    const std::map<int, Entry>& entries() const { return entries_; }
    std::optional<Entry> entry(int code) const;
    /// Empty if there is no such tag.
    QByteArray bytesOf(int code);
    /// Without the zeros that end it.
    QByteArray textOf(int code);
    /// Throws `Error` if they are not all in the file.
    QByteArray bytesAt(std::int64_t position, std::int64_t count);

    /// The whole numbers that the bytes hold, in the file's byte order.
    template <class T> std::vector<T> numbersIn(const QByteArray& bytes) const {
        std::vector<T> numbers(bytes.size() / sizeof(T));
        for (std::size_t index = 0; index < numbers.size(); ++index) {
            const char* const at = bytes.data() + index * sizeof(T);
            numbers[index] = isBigEndian_ ? qFromBigEndian<T>(at) : qFromLittleEndian<T>(at);
        }
        return numbers;
    }
    template <class T> std::vector<T> numbersAt(std::int64_t position, std::int64_t count) {
        return numbersIn<T>(bytesAt(position, count * std::int64_t{sizeof(T)}));
    }
    template <class T> T numberAt(std::int64_t position) { return numbersAt<T>(position, 1).front(); }

private:
    InputFile file_;
    bool isBigEndian_ = false;
    std::map<int, Entry> entries_;
};

/// Of the first page.
QByteArray descriptionOfTiff(const StorePath& path, FileRole role);

} // namespace voxray
