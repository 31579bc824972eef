#pragma once

#include "app/formats/readers/vtk/xml_contents.hpp"

namespace voxray {

/// The values of one array of a .vti file, in order and in the host's byte order.
class XmlValues {
public:
    /// Checks that the array claims `bytes` bytes, and that the file could hold them.
    XmlValues(const StorePath& path, const XmlPacking& packing, const XmlArray& array, std::int64_t bytes);

    /// Fills `into` with whole elements, or throws `Error`.
    void read(std::span<std::byte> into);
    /// After the last value. Throws `Error` if more follow, or a checksum fails.
    void finish();

private:
    std::int64_t readLength();
    void readBlockLengths();
    std::size_t readBlocks(std::span<std::byte> into);
    void finishBlock();
    Error endsEarly() const;
    Error wrongLength(std::int64_t stated) const;

    InputFile file_;
    XmlPacking packing_;
    XmlArray array_;
    std::int64_t bytes_;
    std::unique_ptr<ByteStream> decoded_; ///< but perhaps still compressed

    std::int64_t blockBytes_ = 0; ///< of each but the last, once unpacked
    std::vector<std::int64_t> packedLengths_;
    std::int64_t blocksBegun_ = 0;
    std::int64_t leftInBlock_ = 0;
    std::unique_ptr<ByteStream> block_;
};

} // namespace voxray
