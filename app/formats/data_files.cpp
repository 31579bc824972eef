#include "app/formats/data_files.hpp"

#include "app/formats/bytes/file_search.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/text.hpp"

#include <QRegularExpression>

namespace voxray {
namespace {

QRegularExpressionMatch partsOfNumbered(const QString& name) {
    static const QRegularExpression numbered(R"(^([^%]*+)%(0?)(\d{0,2})[diu]([^%]*+)$)");
    return numbered.match(name);
}

QString unquoted(const QString& name) {
    return name.size() > 1 && name.startsWith('"') && name.endsWith('"') ? name.mid(1, name.size() - 2) : name;
}

/// Generous, since a header may open with comments, and may take two bytes a character.
QString firstText(const StorePath& path, FileRole role) {
    return textOf(InputFile(path, role).read(16'384));
}

Volume readDescribed(const DescribedVolume& described, const OpenOptions& options) {
    return storedVolume(described.info, described.stored, interleavedStrides(described.info), options);
}

} // namespace

QList<StorePath> findDataFiles(const QStringList& names, const StorePath& headerPath, Notices& warnings) {
    static const QRegularExpression comment(R"(\s#)");
    const StorePath folder = headerPath.parent();
    FileSearch search;
    QList<StorePath> paths;
    bool hasMoved = false;
    for (const QString& written : names) {
        if (written.size() > limits::fieldCharacters || unquoted(written).isEmpty() || written.contains(QChar::Null))
            throw Error("its header gives " + inQuotes(written) + " as the name of a data file; correct the header");
        QString name = unquoted(written).replace('\\', '/');
        std::optional<StorePath> path = search.find(folder / name);
        // A '#' may be part of the name, or begin a comment.
        if (!path && written.contains(comment)) {
            name = unquoted(written.left(written.indexOf(comment)).trimmed()).replace('\\', '/');
            path = search.find(folder / name);
        }
        // An absolute path goes stale when the pair is copied elsewhere.
        if (!path && (name.startsWith('/') || name.mid(1, 2) == ":/")) {
            path = search.find(folder / name.section('/', -1));
            if (path && !std::exchange(hasMoved, true))
                warnings.push_back("there is no " + inQuotes(name) + ", so the file beside the header is used");
        }
        if (!path)
            throw Error("its data file " + inQuotes(name) + " is missing; put it " +
                        (name.contains('/') ? "there, or correct the header" : "in the same folder"));
        paths += *path;
    }
    return paths;
}

bool isNumberedName(const QString& name) {
    return partsOfNumbered(name).hasMatch();
}

QStringList numberedNames(const HeaderField& field, const QString& name, std::int64_t first, std::int64_t last,
                          std::int64_t step) {
    if (step == 0 || (last != first && (last < first) != (step < 0)))
        throw field.wrong("has a step that never reaches its last number");
    const std::int64_t count = limits::checkedCount((last - first) / step + 1, limits::dataFiles, "data files");
    // No more than a list could hold, were the names of an ordinary length.
    if (count * name.size() > 8 * limits::textHeaderBytes) throw headerTooLong("give its files shorter names");

    // Not through printf, which must never see a format from a file.
    const QRegularExpressionMatch parts = partsOfNumbered(name);
    const QChar padding = parts.capturedLength(2) > 0 ? u'0' : u' ';
    QStringList names;
    for (std::int64_t index = 0; index < count; ++index)
        names += parts.captured(1) + QString("%1").arg(first + index * step, parts.captured(3).toInt(), 10, padding) +
                 parts.captured(4);
    return names;
}

std::optional<StorePath> fileBeside(const StorePath& path, const QString& extension) {
    static const QRegularExpression ending(R"(\.[^./]*(\.gz|\.bz2)?$)", QRegularExpression::CaseInsensitiveOption);
    FileSearch search;
    for (const QString& stem : {QString(path.key).remove(ending), path.key})
        if (std::optional<StorePath> found = search.find(path.withKey(stem + extension)); found && found->isFile())
            return found;
    return std::nullopt;
}

std::optional<Volume> DetachedHeader::read(const StorePath& path, const OpenOptions& options) const {
    if (isHeader(firstText(path, FileRole::Opened))) return readDescribed(describe(path, options), options);

    const std::optional<StorePath> header = fileBeside(path, extension);
    const QString text = header ? firstText(*header, FileRole::Header) : QString();
    if (!isHeader(text)) return std::nullopt;

    DescribedVolume described;
    try {
        described = describe(*header, options);
    } catch (const Error& error) {
        // A broken header is no concern of a file that only shares its name, such as a preview.
        if (!text.contains(path.name(), Qt::CaseInsensitive)) return std::nullopt;
        throw Error("by " + InputFile(*header, FileRole::Header).subject() + ", " + error.notice().text,
                    error.notice().remedy, error.notice().alternative);
    }
    if (std::ranges::count(described.stored.paths, path.canonical(), &StorePath::canonical) == 0) return std::nullopt;
    return readDescribed(described, options);
}

} // namespace voxray
