#include "app/figure/layer_groups.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/position_row.hpp"
#include "app/gui/tools/measure_editing.hpp"
#include "app/gui/tools/measurements.hpp"
#include "app/gui/views/readout.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/project/measures/plot.hpp"
#include "app/project/measures/shapes.hpp"
#include "app/project/measures/wording.hpp"

#include <QGridLayout>
#include <QLineEdit>
#include <QListWidget>

namespace voxray {
namespace {

/// Of its tool, and so of its icon.
QString toolIdOf(MeasureKind kind) {
    return kind == MeasureKind::Distance ? "distance" : infoOf(kind).name;
}

QIcon iconOfMeasure(MeasureKind kind) {
    return QIcon(":/icons/" + toolIdOf(kind) + ".svg");
}

class MeasurePanel {
public:
    explicit MeasurePanel(Form& form) : form_(form), measurements_(measurementsOf(form.document())) {}

    void fill() const {
        QObject::connect(&measurements_, &Measurements::changed, &form_, &Form::refresh);
        addTools();
        QLabel* const advice = plainLabel(Form::tr("Pick a tool, and draw on a slice."), "quiet");
        form_.showWhen({form_.addRow({}, advice)},
                       [](const Project& project, const Layer&) { return project.annotations.measures.empty(); });
        addList();
        showFor({addName(), addCentre()}, [](const Measure&) { return true; });
        showFor({addWidth("measureDiameter", Form::tr("Diameter"), 1)},
                [](const Measure& measure) { return measure.kind == MeasureKind::Circle; });
        showFor({addWidth("measureWidth", Form::tr("Width"), 1), addWidth("measureHeight", Form::tr("Height"), 2)},
                [](const Measure& measure) { return measure.kind == MeasureKind::Rectangle; });
        showFor({addArea()}, [](const Measure& measure) { return isRegion(measure.kind); });
        showFor({addValues()}, hasValues);
        showFor({form_.add("region-values"),
                 form_.addRow({}, rowOf({form_.button("copyMeasures", Form::tr("Copy Table")),
                                         form_.button("saveMeasures", Form::tr("Save Table…"))}))},
                [](const Measure&) { return true; });
    }

private:
    template <class Value, class Get> Reading<Value> ofSelected(Get get) const {
        return [get, &measurements = measurements_](const Project& project, const Layer&) {
            const Measure* const measure = measurements.selectedMeasure();
            return measure != nullptr ? Value(get(project, *measure)) : Value{};
        };
    }

    template <class Value, class Get, class Set> Binding<Value> boundToSelected(Get get, Set set) const {
        return {ofSelected<Value>(get),
                [set, &measurements = measurements_](Project& project, Layer&, const Value& value) {
                    if (measurements.selected()) set(project.annotations.measures.at(*measurements.selected()), value);
                }};
    }

    void showFor(const std::vector<QWidget*>& rows, bool (*test)(const Measure&)) const {
        form_.showWhen(rows,
                       ofSelected<bool>([test](const Project&, const Measure& measure) { return test(measure); }));
    }

    void addTools() const {
        QWidget* const row = rowOf({});
        row->layout()->setSpacing(3);
        using enum MeasureKind;
        for (const MeasureKind kind : {Distance, Angle, Circle, Rectangle, Freehand, Point, Arrow, Text}) {
            QToolButton* const button = form_.button(qPrintable(toolIdOf(kind)), infoOf(kind).title);
            button->setIcon(iconOfMeasure(kind));
            button->setIconSize({20, 20});
            button->setMinimumWidth(22);
            row->layout()->addWidget(button);
        }
        form_.addRow({}, row);
        form_.addRow({}, rowOf({form_.button("profile", Form::tr("Line Profile…")),
                                form_.button("timeCourse", Form::tr("Time Course…"))}));
    }

    /// With the selected layer's value, or else that of the layer whose window the slices give.
    static QString entryOf(const Project& project, const Layer& selected, const Measurements& measurements,
                           std::size_t index) {
        const std::vector<MeasuredChannel>& channels = measurements.channels();
        const std::optional<MeasuredValues> values = measurements.valuesOf(index);
        QString result = textOfSize(project, project.annotations.measures[index]);
        if (values && !values->empty()) {
            const Layer* const layer = windowedLayerOf(project, selected.id);
            const auto own = std::ranges::find_if(channels, [&](const MeasuredChannel& channel) {
                return layer != nullptr && channel.source == layer->source && channel.channel == layer->channel;
            });
            const auto shown = static_cast<std::size_t>(own != channels.end() ? own - channels.begin() : 0);
            result = textOfStatistics((*values)[shown], channels[shown].unit());
            if (channels.size() > 1) result += " (" + shortNameOf(channels[shown].name) + ')';
        }
        return titleOfMeasure(project.annotations.measures, index) + (result.isEmpty() ? "" : ": " + result);
    }

    void addList() const {
        Measurements& measurements = measurements_;
        const auto entries = [&measurements](const Project& project, const Layer& selected) {
            QStringList texts;
            for (std::size_t index = 0; index < project.annotations.measures.size(); ++index)
                texts.append(entryOf(project, selected, measurements, index));
            return texts;
        };
        QListWidget* const list =
            form_.addList("measures", entries, Form::tr("Remove Measure"), [](Project& project, int row) {
                project.annotations.measures.erase(project.annotations.measures.begin() + row);
            });
        list->setIconSize({16, 16});
        using Listed = std::pair<std::vector<MeasureKind>, std::size_t>;
        form_.follow<Listed>(
            [&measurements](const Project& project, const Layer&) {
                Listed listed{{}, measurements.selected().value_or(0)};
                for (const Measure& measure : project.annotations.measures) listed.first.push_back(measure.kind);
                return listed;
            },
            [list](const Listed& listed) {
                const QSignalBlocker quiet(list);
                for (int row = 0; row < list->count(); ++row)
                    list->item(row)->setIcon(iconOfMeasure(listed.first[row]));
                list->setCurrentRow(static_cast<int>(listed.second));
            });
        QObject::connect(list, &QListWidget::currentRowChanged, &measurements, [&measurements](int row) {
            if (row >= 0) measurements.select(row);
        });
        QObject::connect(list, &QListWidget::clicked, &form_, [&document = form_.document()](const QModelIndex& entry) {
            document.edit(Form::tr("Go to Measure"), [&](Project& project) { goToMeasure(project, entry.row()); });
        });
    }

    QWidget* addName() const {
        auto* field = named("measureName", new QLineEdit);
        field->setMaxLength(longestMeasureName);
        // Each key names the measure at once, so that picking another cannot give it these words.
        const auto naming = std::make_shared<std::optional<Transaction>>();
        Document& document = form_.document();
        Measurements& measurements = measurements_;
        QObject::connect(field, &QLineEdit::textEdited, &form_, [=, &document, &measurements](const QString& words) {
            if (!*naming) naming->emplace(document, Form::tr("Name Measure"));
            (*naming)->edit([&](Project& project) {
                if (measurements.selected())
                    project.annotations.measures.at(*measurements.selected()).name = words.simplified().toStdString();
            });
        });
        QObject::connect(field, &QLineEdit::editingFinished, &form_, [naming] { naming->reset(); });
        QObject::connect(field, &QLineEdit::returnPressed, field, &QWidget::clearFocus, Qt::QueuedConnection);
        form_.follow(ofSelected<QStringList>([&measurements](const Project& project, const Measure& measure) {
                         return QStringList{QString::fromStdString(measure.name),
                                            titleOfMeasure(project.annotations.measures, *measurements.selected())};
                     }),
                     [field](const QStringList& texts) {
                         if (field->text().simplified() != texts.value(0)) field->setText(texts.value(0));
                         field->setPlaceholderText(texts.value(1));
                     });
        return form_.addRow(Form::tr("Name"), field);
    }

    QWidget* addCentre() const {
        return addPosition(
            form_, "measureCentre", Form::tr("Position"), coordinatesOf,
            boundToSelected<glm::dvec3>(
                [](const Project&, const Measure& measure) { return centreOf(measure); },
                [](Measure& measure, glm::dvec3 centre) { measure = shifted(measure, centre - centreOf(measure)); }));
    }

    /// Twice the way from the centre to that point.
    QWidget* addWidth(const char* id, const QString& title, std::size_t point) const {
        const auto get = [point](const Project&, const Measure& measure) {
            return isRegion(measure.kind) ? 2 * glm::distance(measure[0], measure[point]) : 0;
        };
        const auto set = [point](Measure& measure, double width) {
            if (!isRegion(measure.kind) || FlatRegion(measure).isDegenerate()) return;
            const double factor = width / 2 / glm::distance(measure[0], measure[point]);
            for (std::size_t end = 1; end < 3; ++end)
                if (end == point || measure.kind == MeasureKind::Circle)
                    measure[end] = glm::mix(measure[0], measure[end], factor);
        };
        const auto lengths = [](const Project& project, const Layer& layer) {
            return Scale{.slid = coordinatesOf(project, layer).slid,
                         .allowed = lengthBounds,
                         .unit = ' ' + unitOfLength(project)};
        };
        return form_.addRow(title, form_.number(id, title, lengths, boundToSelected<double>(get, set)));
    }

    QWidget* addArea() const { return form_.addText("measureArea", Form::tr("Area"), ofSelected<QString>(textOfSize)); }

    /// Each layer's name, and its value or label.
    static QList<QStringList> rowsAtPoint(const Project& project, glm::dvec3 point,
                                          std::span<const MeasuredChannel> channels,
                                          const std::optional<MeasuredValues>& values) {
        QList<QStringList> rows;
        for (std::size_t index = 0; index < channels.size(); ++index)
            rows.append({shortNameOf(channels[index].name),
                         values ? textOfStatistics((*values)[index], channels[index].unit()) : "…"});
        for (const Layer& layer : project.layers)
            if (layer.isVisible && layer.labels())
                rows.append({shortNameOf(QString::fromStdString(layer.name)), readoutOfLayer(project, layer, point)});
        return rows;
    }

    /// For each channel: its name, and under that its mean, deviation, minimum, maximum and count. Or one remark.
    static QList<QStringList> valueRowsOf(const Project& project, const Measurements& measurements) {
        const std::optional<std::size_t> index = measurements.selected();
        if (!index) return {};
        if (const QString failure = measurements.failureOf(*index); !failure.isEmpty()) return {{failure}};
        const std::optional<MeasuredValues> values = measurements.valuesOf(*index);
        if (const Measure& measure = project.annotations.measures[*index]; measure.kind == MeasureKind::Point)
            return rowsAtPoint(project, measure[0], measurements.channels(), values);
        if (measurements.channels().empty()) return {{Form::tr("No visible layer has values")}};
        QList<QStringList> rows{
            {Form::tr("Mean"), Form::tr("SD"), Form::tr("Min"), Form::tr("Max"), Form::tr("Voxels")}};
        for (std::size_t channel = 0; channel < measurements.channels().size(); ++channel) {
            const MeasuredChannel& measured = measurements.channels()[channel];
            rows.append({titleWithUnit(measured.name, measured.unit())});
            if (!values || (*values)[channel].voxels == 0) {
                rows.append(values ? QStringList{"", "", "", "", "0"} : QStringList(5, "…"));
                continue;
            }
            const RegionStatistics& own = (*values)[channel];
            const auto [mean, deviation] = textsOfMoments(own);
            rows.append({mean, deviation, textOfValue(own.range.low, own.range), textOfValue(own.range.high, own.range),
                         textOfValue(own.voxels)});
        }
        return rows;
    }

    QWidget* addValues() const {
        auto* table = named("measureValues", new QWidget);
        auto* grid = new QGridLayout(table);
        grid->setContentsMargins(0, 4, 0, 4);
        grid->setSpacing(3);
        for (int column = 0; column < 5; ++column) grid->setColumnStretch(column, 1);
        form_.follow<QList<QStringList>>(
            [&measurements = measurements_](const Project& project, const Layer&) {
                return valueRowsOf(project, measurements);
            },
            [=, shape = QList<qsizetype>()](const QList<QStringList>& rows) mutable {
                QList<qsizetype> wanted;
                for (const QStringList& row : rows) wanted.append(row.size());
                const bool isNew = std::exchange(shape, wanted) != wanted;
                if (isNew) qDeleteAll(table->findChildren<QLabel*>());
                for (int row = 0; row < rows.size(); ++row)
                    for (int column = 0; column < rows[row].size(); ++column) {
                        const auto cells = static_cast<int>(rows[row].size());
                        // A name and a value share the five columns, and a name alone has them all.
                        const int first = cells == 2 ? 2 * column : column, span = cells == 5   ? 1
                                                                                   : cells == 2 ? 2 + column
                                                                                                : 5;
                        if (isNew) grid->addWidget(valueLabel(cells, row, column), row, first, 1, span);
                        auto& label = *static_cast<QLabel*>(grid->itemAtPosition(row, first)->widget());
                        label.wordWrap()
                            ? setWrappedReply(label, rows[row][column], false, table->parentWidget()->width() - 24)
                            : label.setText(rows[row][column]);
                    }
            });
        return form_.addRow({}, table);
    }

    static QLabel* valueLabel(int cells, int row, int column) {
        const bool isName = cells < 5 && column == 0;
        QLabel* const label = plainLabel({}, isName || (cells == 5 && row == 0) ? "quiet" : "value");
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        label->setAlignment(Qt::AlignVCenter | (cells < 5 ? Qt::AlignLeft : Qt::AlignRight));
        label->setWordWrap(cells == 1 && row == 0);
        if (cells < 5) label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        return label;
    }

    Form& form_;
    Measurements& measurements_;
};

} // namespace

void fillMeasurePanel(Form& form) {
    MeasurePanel(form).fill();
}

} // namespace voxray
