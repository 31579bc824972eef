#pragma once

#include "compute/error.hpp"

#include <QString>

namespace voxray {

/// Returns what `work` does. An `Error` of its goes on as "SUBJECT: cause".
template <class Work> auto blaming(const QString& subject, Work work) {
    try {
        return work();
    } catch (const Error& error) {
        throw Error(error.notice().about(subject.toStdString()));
    }
}

/// The same for a key of a JSON file.
template <class Work> auto underKey(const QString& key, Work work) {
    return blaming('"' + key + '"', work);
}

} // namespace voxray
