#include "app/formats/bytes/binary_header.hpp"
#include "app/formats/bytes/stored_voxels.hpp"
#include "app/formats/format.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/readers/arrays/array_axes.hpp"
#include "app/formats/text.hpp"
#include "app/formats/text_header.hpp"

#include <QRegularExpression>

namespace voxray {
namespace {

struct NpyHeader {
    QString dictionary; ///< in Python's notation
    std::int64_t length = 0;
};

NpyHeader readNpyHeader(InputFile& file, const BinaryHeader& start) {
    const int version = start.at<quint8>(6);
    const std::int64_t lead = version == 1 ? 10 : 12;
    if (start.bytes.size() < lead) throw file.truncated("it ends within the header");
    if (version < 1 || version > 3)
        throw Error("it is in version " + std::to_string(version) +
                    " of NumPy's format, which cannot be read; save it again with numpy.save");
    const std::int64_t length = lead + (version == 1 ? start.at<quint16>(8) : start.at<quint32>(8));
    if (length > limits::textHeaderBytes) throw headerTooLong();
    std::string text(length, '\0');
    if (decoder(file, compressionOf(file))->read(std::as_writable_bytes(std::span(text))) < text.size())
        throw file.truncated("it ends within the header");
    return {QString::fromStdString(text.substr(lead)), length};
}

/// A string, a word, the inside of a tuple, or the bracket that opens a list.
HeaderField npyEntry(const NpyHeader& header, const QString& key, const InputFile& file) {
    const QRegularExpression entry("['\"]" + key + R"re(['"]\s*+:\s*+(?|['"]([^'"]*+)['"]|\(([^()]*+)\)|(\w++|\[)))re");
    const QRegularExpressionMatch match = entry.match(header.dictionary);
    if (!match.hasMatch()) throw file.damaged("its header has no " + inQuotes(key));
    return {key, match.captured(1)};
}

struct NpyType {
    ElementType element;
    bool isHalf = false;
    bool bigEndian = false;
};

NpyType npyType(const QString& code) {
    static const QRegularExpression form(R"(^([<>|=]?)([buifc])(\d{1,2})$)");
    const QRegularExpressionMatch parts = form.match(code);
    const QString name = parts.captured(2).replace('b', 'u') + QString::number(8 * parts.captured(3).toInt());
    const std::optional<ElementType> type = name == "f16" ? ElementType::Float32 : elementTypeFromName(name);
    if (!type)
        throw Error("its elements are " + (code == "[" ? "records" : "of type " + inQuotes(code)) +
                    ", which cannot be read; save an array of plain numbers, such as float32");
    return {*type, name == "f16", parts.captured(1) == ">"};
}

/// Slowest first, as they are stored.
Extents npyShape(const HeaderField& field, bool isFortran, VolumeInfo& info) {
    // Python 2 wrote an L after each length.
    const HeaderField lengths{field.name, QString(field.value).remove('L').replace(',', ' ')};
    Extents shape;
    for (const QString& word : lengths.words()) shape.push_back(lengths.integer(word, 0));
    if (shape.size() > mostAxes) std::erase(shape, 1);
    if (shape.size() < 2 || shape.size() > mostAxes)
        throw Error("its array has the shape " + inQuotes('(' + field.value + ')') + "; save one with 2 to " +
                    std::to_string(mostAxes) + " axes");
    if (!isFortran) return shape;
    info.warnings.emplace_back("its array is in Fortran order, so its first index is taken as x; if it is the last, "
                               "the picture is mirrored, so save numpy.ascontiguousarray of it");
    return {shape.rbegin(), shape.rend()};
}

std::optional<Volume> readNpy(const StorePath& path, const OpenOptions& options) {
    const BinaryHeader start{firstBytes(path)};
    if (start.bytes.startsWith("PK") && path.key.endsWith(".npz", Qt::CaseInsensitive))
        throw Error("it is an archive of NumPy arrays; unzip it, and open one of the .npy files");
    if (!start.bytes.startsWith("\x93NUMPY")) return std::nullopt;
    InputFile file(path);
    const NpyHeader header = readNpyHeader(file, start);
    const NpyType type = npyType(npyEntry(header, "descr", file).value);
    const QString isFortran = npyEntry(header, "fortran_order", file).value;
    if (isFortran != "True" && isFortran != "False") throw file.damaged("its fortran_order is neither True nor False");

    VolumeInfo info{.format = "npy", .type = type.element};
    const Extents shape = npyShape(npyEntry(header, "shape", file), isFortran == "True", info);
    const std::vector<AxisRole> roles = assignAxes(shape, {}, info);
    info.isColour = roles.back() == AxisRole::Channel && isColourByCustom(info);

    const StoredVoxels stored{
        .paths = {path}, .skippedBytes = header.length, .bigEndian = type.bigEndian, .isHalfFloat = type.isHalf};
    return storedVolume(std::move(info), stored, stridesOf(shape, roles), options);
}

} // namespace

Format npyFormat() {
    return {"NumPy", {"*.npy", "*.npy.gz"}, readNpy};
}

} // namespace voxray
