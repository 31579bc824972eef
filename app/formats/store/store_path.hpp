#pragma once

#include "app/formats/store/store.hpp"

#include <QStringList>

namespace voxray {

/// A file or a folder in a store, which need not exist.
struct StorePath {
    SharedStore store;
    QString key;

    bool operator==(const StorePath&) const = default;

    // These go by the key alone.

    QString name() const;
    StorePath parent() const;
    /// An absolute key stays as it is.
    StorePath operator/(const QString& relativeKey) const;
    /// Another in the same store.
    StorePath withKey(QString other) const { return {store, std::move(other)}; }

    // These ask the store, and throw `Cancelled` if that is.

    FileState state() const;
    bool exists() const { return state().exists(); }
    bool isFile() const { return state().kind == EntryKind::File; }
    bool isFolder() const { return state().kind == EntryKind::Folder; }
    StorePath absolute() const { return withKey(store->absoluteKey(key)); }
    StorePath canonical() const { return withKey(store->canonicalKey(key)); }
    std::unique_ptr<RangeReader> open() const;
    bool list(const Store::EntryVisitor& visit) const;
    /// The names of a folder's files that are not hidden and match a wildcard, sorted without regard to case.
    QStringList filesNamed(const QStringList& patterns) const;
};

QStringList keysOf(const QList<StorePath>& paths);

} // namespace voxray
