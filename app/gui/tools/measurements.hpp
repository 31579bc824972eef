#pragma once

#include "app/figure/measure_overlay.hpp"
#include "app/gui/document.hpp"
#include "app/gui/task.hpp"
#include "app/project/files/table_file.hpp"

#include <QTimer>

namespace voxray {

/// Which of the document's measures is selected, and the values of each, which are read in the background.
class Measurements : public QObject {
    Q_OBJECT

public:
    explicit Measurements(Document& document);
    ~Measurements() override;

    /// The one that was last drawn, changed or picked. Nothing only if there are none.
    std::optional<std::size_t> selected() const;
    const Measure* selectedMeasure() const;
    void select(std::size_t index);

    const std::vector<MeasuredChannel>& channels() const { return wanted_.channels; }
    /// One for each of those channels. For a moment after a change they are the old ones, so that a drag does not
    /// flicker; then nothing, until the new ones are read.
    std::optional<MeasuredValues> valuesOf(std::size_t index) const;
    /// Why a measure has none, if reading them failed.
    QString failureOf(std::size_t index) const;
    bool isCurrent() const { return known_.subject == wanted_; }

    MeasureDisplay display() const;

    /// Calls `use` on this thread once all is measured. An `Error` of either is the document's failure.
    void withTable(const std::function<void(const TableRows&)>& use);

signals:
    void changed();
    /// The user is to be asked what text is to stand there.
    void wordsWanted(glm::dvec3 point);

private:
    struct Subject {
        std::vector<Measure> measures;
        std::vector<MeasuredChannel> channels;
        int timepoint = 0;

        /// Whether that measure has the same values in both.
        bool agreesWith(const Subject& other, std::size_t index) const;
        bool operator==(const Subject&) const = default;
    };

    struct Outcome {
        std::optional<MeasuredValues> values;
        QString failure;
    };

    struct Results {
        Subject subject;
        std::vector<Outcome> outcomes;
    };

    static Results resultsOf(const Subject& subject, const Results& known, const Progress& progress);
    void follow();
    void read();

    Document& document_;
    std::size_t selected_ = 0;
    Subject wanted_;
    Results known_;
    bool isReading_ = false;
    QTimer patience_; ///< runs while old values may stand for new ones
    QFuture<void> reading_;
    QFuture<void> tabulating_;
    QThreadPool pool_;
};

/// The document's own, made when it is first asked for.
Measurements& measurementsOf(Document& document);

} // namespace voxray
