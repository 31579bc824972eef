#include "app/formats/readers/vtk/legacy_contents.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/readers/vtk/legacy_scanner.hpp"
#include "app/formats/text.hpp"

#include <QUrl>

#include <map>

namespace voxray {
namespace {

class LegacyParser {
public:
    LegacyParser(const StorePath& path, const Progress& progress) : path_(path), file_(path), text_(file_, progress) {}

    LegacyContents parse() {
        readPreamble();
        while (const std::optional<HeaderField> field = text_.nextField()) {
            const QString key = keyword(field->name);
            if (key == "pointdata" || key == "celldata") {
                beginSection(*field, key == "celldata");
            } else if (key == "field") {
                readFieldArrays(*field);
            } else if (!(isOfCells_.has_value() ? readAttribute(key, *field) : readGeometry(key, *field))) {
                throw unexpected(*field);
            }
        }
        return std::move(contents_);
    }

private:
    void readPreamble() {
        // The version's line passes for a comment. The title is free text, and may be blank.
        const auto isEncoding = [](const HeaderField& line) {
            return line.value.isEmpty() && (keyword(line.name) == "ascii" || keyword(line.name) == "binary");
        };
        HeaderField encoding = text_.requireField();
        HeaderField field = text_.requireField();
        if (!isEncoding(encoding) || isEncoding(field)) encoding = std::exchange(field, text_.requireField());
        if (!isEncoding(encoding)) throw encoding.wrong("stands where ASCII or BINARY is needed");
        isBinary_ = keyword(encoding.name) == "binary";
        if (keyword(field.name) != "dataset") throw field.wrong("stands where DATASET is needed");
        const QString kind = keyword(field.value);
        if (kind != "structuredpoints" && kind != "rectilineargrid") throw notVtkImage(field.value);
    }

    bool readGeometry(const QString& key, const HeaderField& field) {
        VtkGrid& grid = contents_.grid;
        if (key == "dimensions") {
            grid.points = field.size();
        } else if (key == "extent") {
            grid.setExtent(field);
        } else if (key == "spacing" || key == "aspectratio") {
            grid.spacing = field.vector();
        } else if (key == "origin") {
            grid.origin = field.vector();
        } else if (key == "direction") {
            grid.setDirections(field);
        } else if (key == "xcoordinates" || key == "ycoordinates" || key == "zcoordinates") {
            readCoordinates(field, key.front().unicode() - 'x');
        } else {
            return false;
        }
        if (!geometry_.try_emplace(key, field.value).second && geometry_[key] != field.value)
            throw field.wrong("contradicts an earlier line", "remove one of them");
        return true;
    }

    /// Simulations often write an even grid as a rectilinear one.
    void readCoordinates(const HeaderField& field, int axis) {
        const QStringList words = field.words(2);
        const int count = contents_.grid.points[axis];
        if (field.integer(words[0], 1) != count) throw field.wrong("does not match DIMENSIONS");
        const LegacyArray array = passArray(field, field.name, words[1], 1, count);
        if (array.storage == LegacyStorage::Bits) throw field.unsupported("use float or double");
        VolumeInfo info{.type = array.type, .size = {count, 1, 1}};
        const Array numbers = readVoxels(info, storageOf(array, path_), {});
        withElementType(array.type, [&]<class T>(T) {
            const std::span<const T> stored = numbers.read<T>();
            const auto place = [&](int index) { return static_cast<double>(realValue(stored[index])); };
            const double step = count > 1 ? (place(count - 1) - place(0)) / (count - 1) : 1;
            for (int index = 0; index < count; ++index)
                if (!(std::abs(place(0) + index * step - place(index)) <= 0.02 * std::abs(step)))
                    throw notVtkImage("RECTILINEAR_GRID with uneven coordinates");
            contents_.grid.spacing[axis] = step;
            contents_.grid.origin[axis] = place(0) - contents_.grid.first[axis] * step;
        });
    }

    void beginSection(const HeaderField& field, bool cells) {
        if (!geometry_.contains("dimensions") && !geometry_.contains("extent"))
            throw field.wrong("comes before any DIMENSIONS", "add that line");
        const std::int64_t count = contents_.grid.countOf(cells);
        if (field.integer(field.words(1).front(), 0) != count)
            throw field.wrong("is " + inQuotes(field.value) + " where DIMENSIONS give " + std::to_string(count));
        isOfCells_ = cells;
    }

    bool readAttribute(const QString& key, const HeaderField& field) {
        static const std::map<QString, int> fixedComponents = {{"vectors", 3},  {"normals", 3},   {"tensors", 9},
                                                               {"tensors6", 6}, {"globalids", 1}, {"pedigreeids", 1},
                                                               {"edgeflags", 1}};
        const std::int64_t tuples = contents_.grid.countOf(*isOfCells_);
        const auto componentsIn = [&](const QString& word) { return field.integer(word, 1); };
        if (key == "scalars") {
            const QStringList words = field.words(field.words().size() > 2 ? 3 : 2);
            text_.skipLineOf("LOOKUP_TABLE");
            keep(passArray(field, words[0], words[1], componentsIn(words.value(2, "1")), tuples), true);
        } else if (key == "colorscalars") {
            const QStringList words = field.words(2);
            LegacyArray array = passArray(field, words[0], "unsigned_char", componentsIn(words[1]), tuples);
            if (!isBinary_) array.storage = LegacyStorage::Fractions;
            keep(std::move(array), true);
        } else if (key == "lookuptable") {
            const QStringList words = field.words(2);
            passArray(field, words[0], "unsigned_char", 4, field.integer(words[1], 0));
        } else if (key == "texturecoordinates") {
            const QStringList words = field.words(3);
            keep(passArray(field, words[0], words[2], componentsIn(words[1]), tuples));
        } else if (fixedComponents.contains(key)) {
            passOrKeep(field, field.words(2)[0], field.words(2)[1], fixedComponents.at(key), tuples);
        } else {
            return false;
        }
        return true;
    }

    void readFieldArrays(const HeaderField& list) {
        for (std::int64_t left = list.integer(list.words(2)[1], 0); left > 0; --left) {
            const HeaderField field = text_.requireField();
            if (field.name == "NULL_ARRAY") continue;
            const QStringList words = field.words(3);
            passOrKeep(field, field.name, words[2], field.integer(words[0], 1), field.integer(words[1], 0));
        }
    }

    void passOrKeep(const HeaderField& field, const QString& name, const QString& type, std::int64_t components,
                    std::int64_t tuples) {
        if (keyword(type).endsWith("string")) {
            text_.skipStrings(limits::cappedProduct(tuples, components), isBinary_, name);
            text_.readMetadata(components);
            return;
        }
        LegacyArray array = passArray(field, name, type, components, tuples);
        if (isOfCells_.has_value() && tuples == contents_.grid.countOf(*isOfCells_)) keep(std::move(array));
    }

    void keep(LegacyArray array, bool isActive = false) {
        array.isOfCells = *isOfCells_;
        array.isActive = isActive;
        contents_.arrays.push_back(std::move(array));
    }

    LegacyArray passArray(const HeaderField& field, const QString& name, const QString& type, std::int64_t components,
                          std::int64_t tuples) {
        const std::int64_t count = limits::cappedProduct(tuples, components);
        LegacyArray array{{QUrl::fromPercentEncoding(name.toUtf8()), typeOf(field, keyword(type), count), components}};
        array.start = file_.position();
        if (!isBinary_) {
            array.storage = LegacyStorage::Text;
            text_.skipNumbers(count, array.name);
        } else if (keyword(type) == "bit") {
            array.storage = LegacyStorage::Bits;
            text_.skipBytes((count + 7) / 8, array.name);
        } else {
            text_.skipBytes(limits::cappedProduct(count, static_cast<std::int64_t>(sizeInBytes(array.type))),
                            array.name);
        }
        array.end = file_.position();
        lastArray_ = array.name;
        array.componentNames = text_.readMetadata(components);
        return array;
    }

    ElementType typeOf(const HeaderField& field, QString name, std::int64_t count) {
        if (name == "bit") return ElementType::UInt8;
        if (name == "vtkidtype") return ElementType::Int32;
        if (name == "long" || name == "unsignedlong") name.replace("long", hasShortLongs(count) ? "int" : "longlong");
        const std::optional<ElementType> type = elementTypeFromName(name.remove("vtktype"));
        if (!type) throw field.unsupported("use a type such as unsigned_char, short or float");
        return *type;
    }

    /// A long has the width that it had for the writer, which on Windows is 4 bytes. A line end must bear that out.
    bool hasShortLongs(std::int64_t count) {
        const std::int64_t start = file_.position();
        const std::int64_t narrow = limits::cappedProduct(count, 4);
        if (!isBinary_ || file_.bytesLeft() / 2 >= narrow) return false;
        file_.seek(start + narrow);
        const bool endsThere = file_.peek(1) == "\n";
        file_.seek(start);
        return endsThere;
    }

    Error unexpected(const HeaderField& field) const {
        if (!lastArray_) return field.wrong("is no keyword that belongs there", "correct or remove that line");
        return Error{"its array " + inQuotes(*lastArray_) + " is followed by " + inQuotes(field.name.left(20)) +
                     " instead of a keyword; correct its size or type" +
                     (isBinary_ ? ", or copy the file again" : ", or write decimals with a point")};
    }

    StorePath path_;
    InputFile file_;
    LegacyScanner text_;
    bool isBinary_ = false;
    std::map<QString, QString> geometry_; ///< the lines seen so far
    std::optional<bool> isOfCells_;       ///< not set before the first section of data
    std::optional<QString> lastArray_;
    LegacyContents contents_;
};

} // namespace

LegacyContents readLegacyContents(const StorePath& path, const Progress& progress) {
    return LegacyParser(path, progress).parse();
}

StoredVoxels storageOf(const LegacyArray& array, const StorePath& path) {
    return {.paths = {path},
            .start = array.start,
            .end = array.end,
            .encoding = array.storage == LegacyStorage::Text ? Encoding::Decimal : Encoding::Raw,
            .bigEndian = true};
}

} // namespace voxray
