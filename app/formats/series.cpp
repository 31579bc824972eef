#include "app/formats/series.hpp"

namespace voxray {
namespace {

std::string listOf(const QStringList& labels) {
    const int mostListed = 12;
    QStringList entries;
    for (const QString& label : labels.mid(0, mostListed))
        entries.append(QString::number(entries.size() + 1) + ": " + label);
    return (entries.join("; ") + (labels.size() > mostListed ? "; and more" : "")).toStdString();
}

} // namespace

std::size_t chooseSeries(const QStringList& labels, const QStringList& paths, const OpenOptions& options,
                         Notices& warnings, const std::string& firstIs) {
    if (options.series) {
        if (*options.series >= 1 && *options.series <= labels.size()) return *options.series - 1;
        throw Error("it has no series " + std::to_string(*options.series) + "; choose from " + listOf(labels));
    }
    if (labels.size() == 1) return 0;
    if (options.mayAsk) {
        std::vector<SeriesChoice> choices;
        for (const QString& label : labels) choices.push_back({label, paths, static_cast<int>(choices.size()) + 1});
        throw SeriesChoiceNeeded(std::move(choices));
    }
    warnings.emplace_back("it holds " + std::to_string(labels.size()) + " series, and the " + firstIs + " was read (" +
                              listOf(labels) + ")",
                          Remedy::OtherSeries);
    return 0;
}

} // namespace voxray
