#include "app/formats/readers/slices/slice_names.hpp"

#include "app/formats/text.hpp"

#include <QFileInfo>
#include <QRegularExpression>

#include <map>
#include <set>

namespace voxray {
namespace {

struct ParsedName {
    QString path;
    QString pattern; ///< what is left without the numbers
    QString sortKey;
    std::vector<double> numbers;
    std::vector<std::optional<StackAxis>> axes; ///< that the word before each number names
};

std::optional<StackAxis> axisNamed(const QString& word, bool isSetApart) {
    static const QStringList slice{"z", "zs", "slice", "plane"}, channel{"c", "ch", "chan", "channel", "chn", "w"},
        time{"t", "tp", "tm", "time", "timepoint"};
    if (slice.contains(word)) return SliceAxis;
    // "sample_c_001" is the first slice of sample C.
    if (isSetApart && word.size() == 1) return std::nullopt;
    if (channel.contains(word)) return ChannelAxis;
    if (time.contains(word)) return TimeAxis;
    return std::nullopt;
}

ParsedName parsedName(const QString& path) {
    // A word starts at a capital, as in "cellT01". Only a z position may have decimals.
    static const QRegularExpression field(R"(([A-Z]?[a-z]+|[A-Z]+)?([ _=-])?((?<=[zZ]|[zZ][ _=-])\d+\.\d+|\d+))");
    ParsedName name{path};
    qsizetype end = 0;
    for (const QRegularExpressionMatch& match : field.globalMatch(path)) {
        const QString text = path.mid(end, match.capturedStart(3) - end).toCaseFolded();
        name.pattern += text + QChar();
        name.sortKey += text + match.captured(3).rightJustified(24, '0');
        name.numbers.push_back(match.capturedView(3).toDouble());
        name.axes.push_back(axisNamed(match.captured(1).toLower(), match.capturedLength(2) > 0));
        end = match.capturedEnd();
    }
    name.pattern += path.mid(end).toCaseFolded();
    name.sortKey += path.mid(end).toCaseFolded();
    return name;
}

using Names = std::vector<const ParsedName*>;

std::set<double> numbersIn(const Names& names, std::size_t field) {
    std::set<double> numbers;
    for (const ParsedName* name : names) numbers.insert(name->numbers[field]);
    return numbers;
}

/// The first two neighbours that are clearly farther apart than the closest ones.
std::optional<std::pair<double, double>> gapIn(const std::set<double>& numbers) {
    const std::vector<double> sorted(numbers.begin(), numbers.end());
    double step = std::numeric_limits<double>::infinity();
    for (std::size_t index = 1; index < sorted.size(); ++index)
        step = std::min(step, sorted[index] - sorted[index - 1]);
    const auto gap = std::ranges::adjacent_find(sorted, [&](double a, double b) { return b - a > 1.4 * step; });
    return gap == sorted.end() ? std::nullopt : std::optional(std::pair(gap[0], gap[1]));
}

NamedSeries inNaturalOrder(const Names& names) {
    NamedSeries series{.isNumbered = false};
    for (const ParsedName* name : names)
        series.files.push_back({name->path, {static_cast<double>(series.files.size())}});
    return series;
}

/// The series among names of one pattern.
void addSeries(const Names& names, bool areStacks, std::vector<NamedSeries>& all) {
    std::array<std::optional<std::size_t>, 3> fieldOf;
    std::vector<std::size_t> otherFields;
    for (std::size_t field = 0; field < names.front()->numbers.size(); ++field) {
        if (numbersIn(names, field).size() == 1) continue;
        const std::optional<StackAxis> axis = names.front()->axes[field];
        if (axis && !fieldOf[*axis])
            fieldOf[*axis] = field;
        else
            otherFields.push_back(field);
    }
    const bool namesSlices = fieldOf[SliceAxis].has_value();
    if (!namesSlices && !areStacks && !otherFields.empty()) {
        const auto richest = std::max_element(otherFields.rbegin(), otherFields.rend(), [&](auto a, auto b) {
            return numbersIn(names, a).size() < numbersIn(names, b).size();
        });
        fieldOf[SliceAxis] = *richest;
        otherFields.erase(std::next(richest).base());
    }

    std::vector<SliceFile> files;
    std::set<std::array<double, 3>> places;
    for (const ParsedName* name : names) {
        SliceFile& file = files.emplace_back(SliceFile{name->path});
        for (const StackAxis axis : {SliceAxis, ChannelAxis, TimeAxis})
            if (fieldOf[axis]) file.numbers[axis] = name->numbers[*fieldOf[axis]];
        places.insert(file.numbers);
    }
    // The other numbers are incidental, like a clock's time, unless they are needed to tell files apart.
    if (places.size() == files.size() && !otherFields.empty()) {
        // Seconds that run from 59 to 0 are no slice numbers, but the whole time is in order.
        const bool hasOnlySlices = fieldOf[SliceAxis] && !fieldOf[ChannelAxis] && !fieldOf[TimeAxis];
        if (hasOnlySlices && !namesSlices && gapIn(numbersIn(names, *fieldOf[SliceAxis]))) {
            all.push_back(inNaturalOrder(names));
            return;
        }
        otherFields.clear();
    }
    std::map<std::vector<double>, NamedSeries> byOtherNumbers;
    for (std::size_t index = 0; index < files.size(); ++index) {
        std::vector<double> key(otherFields.size());
        std::ranges::transform(otherFields, key.begin(), [&](auto field) { return names[index]->numbers[field]; });
        byOtherNumbers[key].files.push_back(files[index]);
    }
    for (auto& [key, series] : byOtherNumbers) all.push_back({std::move(series.files), true, namesSlices});
}

void warnOfGap(const std::set<double>& numbers, const char* what, std::vector<std::string>& warnings) {
    if (const auto gap = gapIn(numbers))
        warnings.push_back(QString("there is a gap in the numbers of its %1, from %2 to %3; if files are missing, all "
                                   "that follows them is out of place")
                               .arg(what, QString::number(gap->first, 'g', 15), QString::number(gap->second, 'g', 15))
                               .toStdString());
}

} // namespace

bool isNamedLikePicture(const QString& path) {
    static const QStringList suffixes{"tif", "tiff", "btf", "tf8", "png", "bmp", "jpg", "jpeg"};
    return suffixes.contains(QFileInfo(path).suffix(), Qt::CaseInsensitive);
}

std::vector<NamedSeries> seriesByName(const QStringList& paths, const std::function<bool(const QString&)>& holdsStack) {
    std::vector<ParsedName> names(paths.size());
    std::ranges::transform(paths, names.begin(), parsedName);
    std::ranges::sort(names, {}, [](const ParsedName& name) { return std::tie(name.sortKey, name.path); });
    std::map<QString, Names> byPattern;
    for (const ParsedName& name : names) byPattern[name.pattern].push_back(&name);
    const std::size_t loners = std::erase_if(byPattern, [](const auto& entry) { return entry.second.size() == 1; });

    std::vector<NamedSeries> all;
    if (2 * loners <= names.size()) {
        for (const auto& [pattern, alike] : byPattern) addSeries(alike, holdsStack(alike.back()->path), all);
        return all;
    }
    const bool areStacks = holdsStack(names.front().path);
    for (const ParsedName& name : names) {
        if (areStacks || all.empty()) all.push_back({.isNumbered = false});
        all.back().files.push_back({name.path, {static_cast<double>(all.back().files.size())}});
    }
    return all;
}

StackIndex sortIntoGrid(NamedSeries& series, std::vector<std::string>& warnings) {
    std::vector<SliceFile>& files = series.files;
    std::ranges::stable_sort(files, {}, [](const SliceFile& file) {
        return std::tuple(file.numbers[TimeAxis], file.numbers[ChannelAxis], file.numbers[SliceAxis]);
    });
    if (const auto twin = std::ranges::adjacent_find(files, {}, &SliceFile::numbers); twin != files.end())
        throw Error(someNames({twin[0].path, twin[1].path}) + " have the same number; remove or rename one");

    std::array<std::set<double>, 3> numbers;
    std::map<std::pair<double, double>, std::set<double>> slicesByField;
    for (const SliceFile& file : files) {
        for (const StackAxis axis : {SliceAxis, ChannelAxis, TimeAxis}) numbers[axis].insert(file.numbers[axis]);
        slicesByField[{file.numbers[TimeAxis], file.numbers[ChannelAxis]}].insert(file.numbers[SliceAxis]);
    }
    // Some programs count on through all channels and timepoints, instead of starting again.
    const bool countsOn = numbers[SliceAxis].size() == files.size();
    const std::set<double>& slices = countsOn ? slicesByField.begin()->second : numbers[SliceAxis];
    for (const double timepoint : numbers[TimeAxis])
        for (const double channel : numbers[ChannelAxis])
            if (const std::size_t count = slicesByField[{timepoint, channel}].size(); count != slices.size())
                throw Error(QString("channel %1 at timepoint %2 has %3 files where %4 are expected; restore the "
                                    "missing ones, or open only the complete channels and timepoints")
                                .arg(channel)
                                .arg(timepoint)
                                .arg(count)
                                .arg(slices.size())
                                .toStdString());

    if (series.isNumbered)
        warnOfGap(slices, "slices", warnings);
    else if (files.size() > 1)
        warnings.emplace_back("its files are not plainly numbered, so they are stacked in the order of their names");
    warnOfGap(numbers[TimeAxis], "timepoints", warnings);
    return {std::ssize(slices), std::ssize(numbers[ChannelAxis]), std::ssize(numbers[TimeAxis])};
}

std::string someNames(const QStringList& paths) {
    constexpr qsizetype mostListed = 3;
    std::string list;
    for (const QString& path : paths.mid(0, mostListed))
        list += (list.empty() ? "" : ", ") + inQuotes(QFileInfo(path).fileName());
    return paths.size() > mostListed ? list + " and " + std::to_string(paths.size() - mostListed) + " more" : list;
}

} // namespace voxray
