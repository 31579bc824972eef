#pragma once

#include <QByteArray>

#include <span>

namespace voxray {

/// One frame with a checksum, which `unpackZstd` takes.
QByteArray packZstd(std::span<const std::byte> bytes);

} // namespace voxray
