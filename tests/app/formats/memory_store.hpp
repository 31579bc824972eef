#pragma once

#include "app/formats/store/store.hpp"

#include <QDirIterator>
#include <QUuid>

#include <cstring>
#include <map>

namespace voxray {

/// Files that have no local path. A folder is there as long as a file is in it.
class MemoryStore final : public Store {
public:
    /// With what lies in that folder at its root.
    explicit MemoryStore(const QDir& folder) {
        for (QDirIterator paths(folder.path(), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
             paths.hasNext();)
            if (QFile file(paths.next()); file.open(QIODevice::ReadOnly))
                put(folder.relativeFilePath(file.fileName()), file.readAll());
    }

    void put(const QString& key, const QByteArray& bytes) { files_[absoluteKey(key)] = {bytes, ++clock_}; }
    void remove(const QString& key) { files_.erase(absoluteKey(key)); }

    /// Is told the key of each read, and may throw.
    std::function<void(const QString&)> beforeRead = [](const QString&) {};

    FileState stateOf(const QString& key) const override {
        if (const auto file = files_.find(absoluteKey(key)); file != files_.end())
            return {EntryKind::File, file->second.bytes.size(), file->second.written, file->second.written};
        const auto next = files_.lower_bound(prefixOf(key));
        return {next != files_.end() && next->first.startsWith(prefixOf(key)) ? EntryKind::Folder : EntryKind::Absent};
    }

    std::unique_ptr<RangeReader> open(const QString& key) const override {
        return std::make_unique<Reader>(files_.at(absoluteKey(key)).bytes,
                                        std::bind_front(beforeRead, absoluteKey(key)));
    }

    bool list(const QString& folderKey, const EntryVisitor& visit) const override {
        const QString prefix = prefixOf(folderKey);
        QString last;
        for (auto file = files_.lower_bound(prefix); file != files_.end() && file->first.startsWith(prefix); ++file) {
            const QString below = file->first.mid(prefix.size()), name = below.section('/', 0, 0);
            const EntryKind kind = name == below ? EntryKind::File : EntryKind::Folder;
            if (std::exchange(last, name) != name && !visit({name, kind})) break;
        }
        return !last.isEmpty();
    }

    QString addressOf(const QString& key) const override { return address_ + absoluteKey(key); }

private:
    struct File {
        QByteArray bytes;
        FileTime written;
    };

    class Reader final : public RangeReader {
    public:
        Reader(QByteArray bytes, std::function<void()> announce)
            : bytes_(std::move(bytes)), announce_(std::move(announce)) {}

        std::int64_t size() const override { return bytes_.size(); }
        std::size_t read(std::int64_t offset, std::span<std::byte> into) override {
            announce_();
            const QByteArray range = bytes_.mid(offset, std::ssize(into));
            std::memcpy(into.data(), range.constData(), range.size());
            return range.size();
        }

    private:
        QByteArray bytes_;
        std::function<void()> announce_;
    };

    QString prefixOf(const QString& folderKey) const {
        const QString folder = absoluteKey(folderKey);
        return folder.endsWith('/') ? folder : folder + '/';
    }

    QString address_ = "memory:" + QUuid::createUuid().toString();
    std::map<QString, File> files_;
    FileTime clock_{};
};

} // namespace voxray
