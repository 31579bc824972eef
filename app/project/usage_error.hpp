#pragma once

#include "compute/error.hpp"

#include <QString>

namespace voxray {

/// The user asked for something that cannot be meant.
class UsageError : public Error {
public:
    explicit UsageError(const QString& cause, Remedy remedy = Remedy::None) : Error(cause.toStdString(), remedy) {}

protected:
    UsageError(const QString& subject, const Notice& cause) : Error(cause.about(subject.toStdString())) {}
};

/// The message begins with the name of the setting whose value does not fit.
class SettingError : public UsageError {
public:
    SettingError(const QString& setting, const Notice& cause) : UsageError(setting, cause) {}
};

} // namespace voxray
