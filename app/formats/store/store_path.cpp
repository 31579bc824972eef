#include "app/formats/store/store_path.hpp"

#include <QDir>
#include <QRegularExpression>

namespace voxray {

QString StorePath::name() const {
    return QFileInfo(key).fileName();
}

StorePath StorePath::parent() const {
    return withKey(QFileInfo(key).path());
}

StorePath StorePath::operator/(const QString& relativeKey) const {
    // To Qt, a colon begins the path of a resource.
    if (key.isEmpty() || (QDir::isAbsolutePath(relativeKey) && !relativeKey.startsWith(':')))
        return withKey(relativeKey);
    return withKey(key.endsWith('/') ? key + relativeKey : key + '/' + relativeKey);
}

FileState StorePath::state() const {
    store->throwIfCancelled();
    return store->stateOf(key);
}

std::unique_ptr<RangeReader> StorePath::open() const {
    store->throwIfCancelled();
    return store->open(key);
}

bool StorePath::list(const Store::EntryVisitor& visit) const {
    store->throwIfCancelled();
    return store->list(key, [&](const FolderEntry& entry) {
        store->throwIfCancelled();
        return visit(entry);
    });
}

QStringList StorePath::filesNamed(const QStringList& patterns) const {
    QList<QRegularExpression> wildcards;
    for (const QString& pattern : patterns) wildcards += QRegularExpression::fromWildcard(pattern);
    QStringList names;
    list([&](const FolderEntry& entry) {
        const auto matches = [&](const QRegularExpression& wildcard) { return entry.name.contains(wildcard); };
        if (entry.kind == EntryKind::File && !entry.isHidden() && std::ranges::any_of(wildcards, matches))
            names += entry.name;
        return true;
    });
    names.sort(Qt::CaseInsensitive);
    return names;
}

QStringList keysOf(const QList<StorePath>& paths) {
    QStringList keys;
    for (const StorePath& path : paths) keys += path.key;
    return keys;
}

} // namespace voxray
