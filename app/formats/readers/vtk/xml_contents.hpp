#pragma once

#include "app/formats/readers/vtk/vtk_arrays.hpp"

namespace voxray {

enum class XmlEncoding { Text, Base64, Raw };
enum class XmlCompressor { None, Zlib, Lz4, Lzma };

/// What holds for all binary arrays of a file.
struct XmlPacking {
    bool bigEndian = false;
    int lengthBytes = 4; ///< of each number in an array's header
    XmlCompressor compressor = XmlCompressor::None;
};

struct XmlArray : VtkArray {
    XmlEncoding encoding = XmlEncoding::Text;
    bool isAppended = false;
    std::int64_t start = 0;
    std::int64_t end = 0; ///< at the latest
};

/// A box of the grid, with arrays of its own.
struct XmlPiece {
    VtkGrid grid;
    std::vector<XmlArray> arrays; ///< those of numbers
};

struct XmlContents {
    XmlPacking packing;
    VtkGrid grid;
    std::vector<XmlPiece> pieces;
};

/// All but the values of a .vti file. It has at least one piece.
XmlContents readXmlContents(const StorePath& path, const Progress& progress);

} // namespace voxray
