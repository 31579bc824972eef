#pragma once

#include "compute/notice.hpp"

#include <QString>

#include <exception>

namespace voxray {

/// With its remedy as the window's menus and rows.
QString inWindowTerms(const Notice& notice);
/// A line for each.
QString inWindowTerms(const Notices& notices);
QString inWindowTerms(const std::exception& failure);

} // namespace voxray
