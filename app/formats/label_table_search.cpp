#include "app/formats/bytes/file_search.hpp"
#include "app/formats/bytes/input_file.hpp"
#include "app/formats/label_table.hpp"
#include "app/formats/text.hpp"

#include <QRegularExpression>

namespace voxray {
namespace {

LabelTable labelTableIn(const StorePath& path) {
    constexpr qint64 mostBytes = 32 << 20;
    try {
        InputFile file(path);
        return file.size() > mostBytes ? LabelTable() : parseLabelTable(textOf(file.read(mostBytes)));
    } catch (const Error&) {
        return {}; // the volume does without it
    }
}

/// The name, and what is left of it as each of its suffixes goes. Other dots, as in "aparc.a2009s+aseg", stay.
QStringList stemsOfVolumeName(const QString& name) {
    static const QRegularExpression suffixes(R"(^(((.+?)(?:\.seg|\.ome)?)(?:\.\w+)?)(?:\.gz|\.bz2)?$)",
                                             QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = suffixes.match(name);
    QStringList stems = {name, match.captured(1), match.captured(2), match.captured(3)};
    stems.removeDuplicates();
    return stems;
}

/// By BIDS's inheritance, "desc-aseg_dseg.tsv" serves each "*_desc-aseg_dseg.nii" in or below its folder. The nearest
/// comes first, and then the most specific.
QList<StorePath> inheritedBidsTables(StorePath folder, const QString& stem) {
    const QStringList entities = stem.split('_');
    if (entities.back() != "dseg") return {};
    constexpr int deepest = 3; // subject, session and type of data
    QList<StorePath> paths;
    qsizetype besideCount = 0;
    for (int depth = 0; depth <= deepest; ++depth) {
        QStringList names = folder.filesNamed({"dseg.tsv", "*_dseg.tsv"});
        std::ranges::stable_sort(names, std::greater(), [](const QString& name) { return name.count('_'); });
        const auto isShared = [&](const QString& entity) { return entities.contains(entity); };
        for (const QString& name : names)
            if (std::ranges::all_of(name.chopped(4).split('_'), isShared)) paths += folder / name;
        if (depth == 0) besideCount = paths.size();
        if ((folder / "dataset_description.json").exists()) return paths;
        if (folder.parent() == folder) break;
        folder = folder.parent();
    }
    return paths.first(besideCount); // it lies in no dataset
}

} // namespace

LabelTable labelTableBeside(const QString& volumePath, const SharedStore& store) {
    static const QRegularExpression freeSurferName(
        "aseg|parc|synthseg|ribbon|hippo.*labels|thalamicnuclei|stemSsLabels",
        QRegularExpression::CaseInsensitiveOption);
    const StorePath volume = StorePath{store, volumePath}.absolute(), folder = volume.parent();
    const QStringList stems = stemsOfVolumeName(volume.name());
    QList<StorePath> paths;
    for (const QString& stem : stems)
        for (const char* suffix : {".txt", ".tsv", ".csv", ".label", ".ctbl", ".ctab", ".lut"})
            paths += folder / (stem + suffix);
    paths += inheritedBidsTables(folder, stems.back());
    if (volume.name().contains(freeSurferName)) paths += folder / "FreeSurferColorLUT.txt";

    FileSearch search;
    for (const StorePath& path : paths)
        if (const std::optional<StorePath> found = search.find(path))
            if (LabelTable table = labelTableIn(*found); !table.empty()) return table;
    return {};
}

} // namespace voxray
