#pragma once

#include "app/formats/readers/arrays/array_axes.hpp"

// What the attributes of a plain array customarily say besides its spacing.
namespace voxray {

/// Of a number, a list of them, or a text that spells some. None unless all are finite.
std::vector<double> numbersOfAttribute(const QJsonValue& value);

/// The mean step between coordinates, without pauses and other exceptions. Warns that `what` are uneven if there are
/// any. Nothing if they do not advance.
std::optional<double> usualStepOf(const std::vector<double>& coordinates, const std::string& what, Notices& warnings);

/// The attributes that the functions below heed.
QStringList meaningAttributes();

/// Empty for a length under "unit" or "units", which may as well be the spacing's.
std::string statedUnitOfValue(const QJsonObject& attributes);

/// In seconds, if one of the axes is time.
std::optional<double> statedTimeStep(const QJsonObject& attributes, const std::vector<AxisRole>& roles);

} // namespace voxray
