#include "app/gui/tools/measurements.hpp"

#include "app/project/measures/table.hpp"

namespace voxray {

bool Measurements::Subject::agreesWith(const Subject& other, std::size_t index) const {
    return index < std::min(measures.size(), other.measures.size()) && timepoint == other.timepoint &&
           measures[index].kind == other.measures[index].kind &&
           measures[index].points == other.measures[index].points && channels == other.channels;
}

Measurements::Measurements(Document& document) : QObject(&document), document_(document) {
    pool_.setMaxThreadCount(2);
    patience_.setSingleShot(true);
    patience_.setInterval(250);
    connect(&patience_, &QTimer::timeout, this, &Measurements::changed);
    connect(&document, &Document::changed, this, &Measurements::follow);
}

Measurements::~Measurements() {
    reading_.cancel();
    tabulating_.cancel();
}

std::optional<std::size_t> Measurements::selected() const {
    const std::size_t count = document_.project().annotations.measures.size();
    return count == 0 ? std::nullopt : std::optional(std::min(selected_, count - 1));
}

const Measure* Measurements::selectedMeasure() const {
    return selected() ? &document_.project().annotations.measures[*selected()] : nullptr;
}

void Measurements::select(std::size_t index) {
    if (std::exchange(selected_, index) != index) emit changed();
}

std::optional<MeasuredValues> Measurements::valuesOf(std::size_t index) const {
    const Subject& known = known_.subject;
    const bool mayStandIn = patience_.isActive() && index < known.measures.size() &&
                            known.measures.size() == wanted_.measures.size() && known.channels == wanted_.channels;
    return mayStandIn || known.agreesWith(wanted_, index) ? known_.outcomes[index].values : std::nullopt;
}

QString Measurements::failureOf(std::size_t index) const {
    return known_.subject.agreesWith(wanted_, index) ? known_.outcomes[index].failure : QString();
}

MeasureDisplay Measurements::display() const {
    // A pane may show only some of the layers.
    const auto ofChannels = [this](std::size_t index,
                                   std::span<const MeasuredChannel> shown) -> std::optional<MeasuredValues> {
        const std::optional<MeasuredValues> all = valuesOf(index);
        MeasuredValues values;
        for (const MeasuredChannel& channel : shown) {
            const auto found = std::ranges::find(channels(), channel);
            if (!all || found == channels().end()) return std::nullopt;
            values.push_back((*all)[found - channels().begin()]);
        }
        return values;
    };
    return {selected(), ofChannels};
}

void Measurements::withTable(const std::function<void(const TableRows&)>& use) {
    const QFuture<TableRows> task = startTask(pool_, [project = document_.project()](const Progress& progress) {
        return tableOfMeasures(project, progress);
    });
    whenFinished(task, this, use, [this](const QString& message) { emit document_.failed(message); });
    tabulating_ = QFuture<void>(task);
}

void Measurements::follow() {
    const Project& project = document_.project();
    const std::vector<Measure>& measures = project.annotations.measures;
    // Without measures it must not keep volumes alive.
    Subject now =
        measures.empty() ? Subject{} : Subject{measures, measuredChannelsOf(project), project.views.timepoint};
    if (now == wanted_) return;
    if (const auto first = std::ranges::mismatch(measures, wanted_.measures).in1;
        first != measures.end() && measures.size() >= wanted_.measures.size())
        selected_ = first - measures.begin();
    wanted_ = std::move(now);
    // A quick reading is left to finish, or a drag would never see one.
    if (!isReading_ || !patience_.isActive()) read();
    emit changed();
}

Measurements::Results Measurements::resultsOf(const Subject& subject, const Results& known, const Progress& progress) {
    Results results{subject, std::vector<Outcome>(subject.measures.size())};
    for (std::size_t index = 0; index < subject.measures.size(); ++index) {
        report(progress, 0);
        Outcome& outcome = results.outcomes[index];
        try {
            if (known.subject.agreesWith(subject, index))
                outcome = known.outcomes[index];
            else if (hasValues(subject.measures[index]))
                outcome.values =
                    measuredValuesOf(subject.measures[index], subject.channels, subject.timepoint, progress);
        } catch (const Cancelled&) {
            throw;
        } catch (const std::exception& failure) {
            outcome.failure = inWindowTerms(failure);
        }
    }
    return results;
}

void Measurements::read() {
    reading_.cancel();
    if (!std::exchange(isReading_, true)) patience_.start();
    const QFuture<Results> task = startTask(pool_, [subject = wanted_, known = known_](const Progress& progress) {
        return resultsOf(subject, known, progress);
    });
    whenFinished(task, this, [this](const Results& results) {
        known_ = results;
        isReading_ = false;
        const bool wasQuick = patience_.isActive();
        if (!isCurrent()) read();
        if (!wasQuick || isCurrent()) patience_.stop();
        emit changed();
    });
    reading_ = QFuture<void>(task);
}

Measurements& measurementsOf(Document& document) {
    auto* const made = document.findChild<Measurements*>();
    return made != nullptr ? *made : *new Measurements(document);
}

} // namespace voxray
