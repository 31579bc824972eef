#pragma once

#include "app/formats/store/store_path.hpp"

#include <memory>
#include <optional>
#include <span>

namespace voxray {

bool isCompoundFile(const StorePath& file);

/// Microsoft's container of named streams (OLE), read by libgsf. Names are paths such as "ImageInfo/Angles", in any
/// case. Any thread may use it. Failures throw `Error`.
class CompoundFile {
public:
    explicit CompoundFile(const StorePath& file);
    CompoundFile(const CompoundFile&) = delete;
    CompoundFile& operator=(const CompoundFile&) = delete;
    ~CompoundFile();

    /// In bytes. Nothing if there is no such stream.
    std::optional<std::int64_t> sizeOf(const QString& name) const;

    /// All of `into`, from that offset on.
    void read(const QString& name, std::int64_t offset, std::span<std::byte> into) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace voxray
