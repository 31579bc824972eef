#pragma once

#include "compute/filters/cleanup.hpp"

#include <QJsonArray>

namespace voxray {

/// A row for each: a word for its kind, and then its numbers.
QJsonArray jsonOfCleanups(const std::vector<Cleanup>& cleanups);

/// Throws `UsageError` with what was expected.
std::vector<Cleanup> cleanupsFromJson(const QJsonValue& value);

} // namespace voxray
