#include "app/formats/data_files.hpp"
#include "app/formats/format.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/placement.hpp"
#include "app/formats/series.hpp"
#include "app/formats/text.hpp"

#include <QRegularExpression>

#include <map>

namespace voxray {
namespace {

/// What follows a line such as "{volume1}", by its lines such as "[geometry]".
struct VgiObject {
    QString name;
    std::map<QString, TextHeader> sections;
    std::map<int, TextHeader> files; ///< "[file1]" and so on, each a slab of slices

    const TextHeader& section(const QString& title) const {
        static const TextHeader none;
        const auto found = sections.find(title);
        return found == sections.end() ? none : found->second;
    }
};

bool isVgiHeader(const QString& text) {
    static const QRegularExpression object(R"((?:\A|[\r\n])\h*+\{\h*+volume\h*+\d*+\h*+\})",
                                           QRegularExpression::CaseInsensitiveOption);
    return text.left(text.indexOf(QChar::Null)).contains(object);
}

std::vector<VgiObject> readVgiObjects(const StorePath& path, Notices& warnings) {
    InputFile file(path);
    std::vector<VgiObject> objects;
    TextHeader* section = nullptr;
    qsizetype number = 0;
    for (const QStringView untrimmed : linesOf(wholeHeader(file))) {
        limits::checkedCount(++number, limits::headerFields, "lines");
        const QStringView line = untrimmed.trimmed();
        const auto titleUpTo = [&](char16_t bracket) { return keyword(line.toString().section(bracket, 0, 0)); };
        if (line.startsWith('{')) {
            objects.push_back({titleUpTo(u'}')});
            section = nullptr;
        } else if (line.startsWith('[') && !objects.empty()) {
            const QString title = titleUpTo(u']');
            const int fileNumber = title.startsWith("file") ? title.mid(4).toInt() : 0;
            section = fileNumber > 0 ? &objects.back().files[fileNumber] : &objects.back().sections[title];
        } else if (std::optional<HeaderField> field = parseField(line, number); field && section) {
            section->add(std::move(*field));
        } else if (objects.empty() || objects.back().name.startsWith("volume")) {
            warnOfStrayLine(line, number, warnings);
        }
    }
    return objects;
}

/// A file's section may leave out what it has in common with the whole volume.
const HeaderField& vgiField(const VgiObject& volume, const TextHeader& file, const QString& name) {
    const HeaderField* const own = file.find(name);
    return own ? *own : volume.section("representation").require(name);
}

ElementType vgiType(const VgiObject& volume, const TextHeader& file) {
    static const std::map<QString, QString> prefixes = {
        {"unsignedinteger", "u"}, {"signedinteger", "i"}, {"integer", "i"}, {"float", "f"}, {"double", "f"}};
    const HeaderField& kind = vgiField(volume, file, "Datatype");
    const HeaderField& bits = vgiField(volume, file, "BitsPerElement");
    const auto prefix = prefixes.find(keyword(kind.value));
    if (prefix == prefixes.end()) throw kind.unsupported("use unsigned integer, signed integer or float");
    const auto type = elementTypeFromName(prefix->second + QString::number(bits.integer(bits.value, 1)));
    if (!type) throw bits.unsupported("use 8, 16 or 32 for integers, and 32 for floats");
    return *type;
}

/// A flag for each of x, y and z. The representation has a fourth, for time.
glm::bvec3 vgiMirror(const TextHeader& section) {
    glm::bvec3 isMirrored(false);
    const HeaderField* const field = section.find("Mirror");
    const QStringList flags = field ? field->words() : QStringList();
    for (int axis = 0; axis < 3 && axis < flags.size(); ++axis) isMirrored[axis] = field->number(flags[axis]) != 0;
    return isMirrored;
}

/// All but the path.
DescribedVolume describeVgiFile(const VgiObject& volume, const TextHeader& file) {
    if (const HeaderField* const format = file.find("FileFormat"); format && keyword(format->value) != "raw")
        throw format->unsupported("open the files that it names instead");
    const HeaderField* const order = file.findFirstOf({"Endian", "ByteOrder"});
    return {{.format = "vgi", .type = vgiType(volume, file), .size = vgiField(volume, file, "Size").size()},
            {.role = FileRole::Data,
             .skippedBytes = file.integerOr("SkipHeader", 0, 0),
             .bigEndian = order && order->saysBigEndian()}};
}

DescribedVolume describeVgiSlabs(const VgiObject& volume) {
    DescribedVolume whole = describeVgiFile(volume, volume.files.begin()->second);
    const auto layout = [](const DescribedVolume& slab) {
        return std::tuple(slab.info.type, slab.info.size, slab.stored.skippedBytes, slab.stored.bigEndian);
    };
    for (const auto& [number, file] : volume.files)
        if (layout(describeVgiFile(volume, file)) != layout(whole) ||
            vgiMirror(file) != vgiMirror(volume.files.begin()->second))
            throw Error("its [file" + std::to_string(number) +
                        "] differs from the first in size, type or mirroring; export the volume as one file");
    glm::ivec3& size = whole.info.size;
    size = checkedSize({size.x, size.y, size.z * std::ssize(volume.files)});

    // The representation is what VGStudio makes of the files, perhaps by cropping or skipping voxels.
    const TextHeader& representation = volume.section("representation");
    if (const HeaderField* const stated = representation.find("Size"); stated && stated->size() != size) {
        if (volume.files.size() > 1 || stated->size().z > size.z)
            throw stated->wrong("is not the size of its files together", "correct it, or export the volume again");
        whole.info.warnings.emplace_back("its representation differs in size from its file, which is shown whole; "
                                         "check the spacing");
    }
    return whole;
}

QList<StorePath> vgiDataFiles(const VgiObject& volume, const StorePath& path, Notices& warnings) {
    try {
        QStringList names;
        for (const auto& [number, file] : volume.files)
            names += file.require("Name").value + file.require("Name").comment;
        return findDataFiles(names, path, warnings);
    } catch (const Error&) {
        // People rename the pair, and scanners write the name in their own code page.
        const std::optional<StorePath> beside = fileBeside(path, ".vol");
        if (!beside || volume.files.size() > 1 || volume.name != "volume1") throw;
        warnings.emplace_back("its header names no file that is there, so the .vol file of the same name is used");
        return {*beside};
    }
}

/// From the first primitive that shows this volume, or that names none.
void describeVgiPlacement(const std::vector<VgiObject>& objects, const VgiObject& volume, VolumeInfo& info) {
    for (const VgiObject& object : objects) {
        const HeaderField* const resolution = object.section("geometry").find("Resolution");
        const HeaderField* const shown = object.section("volume").find("Volume");
        const bool isPrimitive = object.name.startsWith("volumeprimitive") || &object == &volume;
        if (!resolution || !isPrimitive || (shown && keyword(shown->value) != volume.name)) continue;
        info.worldFromVoxel = placedGrid(info.size, resolution->vector(), glm::dmat3(1), glm::dvec3(0));
        if (const HeaderField* const unit = object.section("geometry").find("Unit"))
            info.unit = lengthUnit(unit->value).symbol;
        return;
    }
}

/// The voxels keep their order, and their axes turn round within the same box.
void mirrorVgi(const VgiObject& volume, DescribedVolume& described) {
    const glm::bvec3 ofFiles = vgiMirror(volume.files.begin()->second);
    const glm::bvec3 ofWhole = vgiMirror(volume.section("representation"));
    // Each slab is mirrored in its own place.
    if (ofFiles.z && !ofWhole.z) std::ranges::reverse(described.stored.paths);
    VolumeInfo& info = described.info;
    for (int axis = 0; axis < 3; ++axis) {
        if (!ofFiles[axis] && !ofWhole[axis]) continue;
        info.worldFromVoxel[3] += info.worldFromVoxel[axis] * (info.size[axis] - 1.0);
        info.worldFromVoxel[axis] *= -1;
        if (ofFiles[axis] && ofWhole[axis])
            info.warnings.push_back("both its file and its representation mirror " + std::string(1, "xyz"[axis]) +
                                    ", which is taken as once; check left and right");
    }
}

DescribedVolume describeVgi(const StorePath& path, const OpenOptions& options) {
    Notices warnings;
    const std::vector<VgiObject> objects = readVgiObjects(path, warnings);
    std::vector<const VgiObject*> volumes;
    QStringList labels;
    for (const VgiObject& object : objects) {
        if (object.files.empty() || !object.name.startsWith("volume")) continue;
        volumes.push_back(&object);
        labels += object.name.left(40);
    }
    if (volumes.empty())
        throw Error("its header has no [file1] section; add that, or copy it again if it is truncated");
    const VgiObject& volume = *volumes[chooseSeries(labels, {path.key}, options, warnings, "first")];

    DescribedVolume described = describeVgiSlabs(volume);
    described.stored.paths = vgiDataFiles(volume, path, warnings);
    describeVgiPlacement(objects, volume, described.info);
    mirrorVgi(volume, described);
    described.info.warnings.insert(described.info.warnings.begin(), warnings.begin(), warnings.end());
    return described;
}

} // namespace

Format vgiFormat() {
    return {"a VGStudio header", {"*.vgi"}, [](const StorePath& path, const OpenOptions& options) {
                return DetachedHeader{".vgi", isVgiHeader, describeVgi}.read(path, options);
            }};
}

} // namespace voxray
