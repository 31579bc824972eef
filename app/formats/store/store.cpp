#include "app/formats/store/store.hpp"

#include <QDir>

namespace voxray {

QString Store::absoluteKey(const QString& key) const {
    return QDir::cleanPath(key.startsWith('/') ? key : '/' + key);
}

QString Store::canonicalKey(const QString& key) const {
    return stateOf(key).exists() ? absoluteKey(key) : QString();
}

void Store::throwIfCancelled() const {
    if (isCancelled_) throw Cancelled();
}

} // namespace voxray
