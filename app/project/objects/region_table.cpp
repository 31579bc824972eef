#include "app/project/objects/region_table.hpp"

#include "app/formats/placement.hpp"
#include "app/project/coordinates.hpp"
#include "compute/volume/digits.hpp"

#include <numeric>

namespace voxray {
namespace {

/// Appends columns over some rows, a subject at a time.
class RegionColumns {
public:
    RegionColumns(const World& world, std::span<const RegionRow> rows, std::vector<TableColumn>& columns)
        : world_(world), rows_(rows), columns_(columns) {}

    template <class TextOf> void addText(const QString& name, TextOf textOf) {
        add(name, {}, CellType::Text).text = ofRow(textOf);
    }

    void addLabel() {
        addNumber("Label", {},
                  [](const RegionRow& row) { return row.label() ? row.label()->value.nearestDouble() : NAN; });
        columns_.back().type = CellType::Id;
        columns_.back().text =
            ofRow([](const RegionRow& row) { return QString::fromStdString(row.label()->value.text()); });
    }

    void addTimepoint() {
        addNumber("Timepoint", {}, [](const RegionRow& row) { return row.regions->timepoint + 1; });
    }

    void addSize() {
        addNumber("Voxels", {}, [](const RegionRow& row) {
            return row.shape() ? row.shape()->voxels : row.values()->each[row.at].voxels;
        });
        addNumber("Volume", lengthTo("³"), volumeOf);
    }

    void addMillilitres() {
        const std::optional<double> metres = lengthUnit(world_.unitText()).metres;
        if (!metres) return;
        addNumber("Millilitres", "mL",
                  [factor = std::pow(*metres * 100, 3)](const RegionRow& row) { return volumeOf(row) * factor; });
    }

    void addValues(std::size_t channel = 0) {
        addValue("Mean", channel, [](const RegionStatistics& of) { return of.mean; });
        addValue("Deviation", channel, [](const RegionStatistics& of) { return of.deviation; });
        addValue("Minimum", channel, [](const RegionStatistics& of) { return of.range.low; });
        addValue("Maximum", channel, [](const RegionStatistics& of) { return of.range.high; });
    }

    void addSum(std::size_t channel = 0) {
        addValue("Sum", channel, [](const RegionStatistics& of) { return of.mean * of.voxels; });
    }

    void addCentroid() {
        addVector("Centroid", lengthTo(),
                  [world = world_](const ObjectShape& of) { return inShownAxes(world, of.centroid); });
    }

    void addSurface() {
        addShape("Area", lengthTo("²"), [](const ObjectShape& of) { return of.area; });
        addShape("Diameter", lengthTo(), [](const ObjectShape& of) { return of.diameter(); });
        addShape("Sphericity", {}, [](const ObjectShape& of) { return of.sphericity(); });
    }

    void addOutline() {
        addShape("Perimeter", lengthTo(), [](const ObjectShape& of) { return of.perimeter; });
        addShape("Circularity", {}, [](const ObjectShape& of) { return of.circularity(); });
    }

    void addExtent() {
        for (int rank = 0; const char* name : {"Major axis", "Middle axis", "Minor axis"})
            addShape(name, lengthTo(), [axis = rank++](const ObjectShape& of) { return of.axes[axis]; });
        addVector("Direction", {},
                  [world = world_](const ObjectShape& of) { return inShownAxes(world, of.direction); });
        addVector("Lowest", lengthTo(), [world = world_](const ObjectShape& of) {
            return glm::min(inShownAxes(world, of.low), inShownAxes(world, of.high));
        });
        addVector("Highest", lengthTo(), [world = world_](const ObjectShape& of) {
            return glm::max(inShownAxes(world, of.low), inShownAxes(world, of.high));
        });
        addShape("Touches edge", {}, [](const ObjectShape& of) { return of.touchesEdge ? 1.0 : 0.0; });
        columns_.back().type = CellType::Flag;
        addText("Coordinates", [letters = axisLettersOf(world_)](const RegionRow&) { return letters; });
    }

private:
    static double volumeOf(const RegionRow& row) {
        return row.shape() ? row.shape()->volume : row.values()->each[row.at].physicalVolume;
    }

    QString lengthTo(const QString& power = {}) const { return world_.unit.empty() ? "" : world_.unitText() + power; }

    template <class Of> std::function<std::invoke_result_t<Of, RegionRow>(std::size_t)> ofRow(Of of) const {
        return [of, rows = rows_](std::size_t row) { return of(rows[row]); };
    }

    TableColumn& add(const QString& name, const QString& unit, CellType type) {
        return columns_.emplace_back(TableColumn{name.toLower().replace(' ', '_'), name, unit, type});
    }

    template <class NumberOf> void addNumber(const QString& name, const QString& unit, NumberOf numberOf) {
        add(name, unit, CellType::Number).number = ofRow([=](const RegionRow& row) -> double { return numberOf(row); });
    }

    template <class NumberOf> void addShape(const QString& name, const QString& unit, NumberOf numberOf) {
        addNumber(name, unit, [=](const RegionRow& row) { return row.shape() ? numberOf(*row.shape()) : NAN; });
    }

    template <class VectorOf> void addVector(const QString& name, const QString& unit, VectorOf vectorOf) {
        for (int axis = 0; axis < 3; ++axis)
            addShape(name + ' ' + "xyz"[axis], unit, [=](const ObjectShape& of) { return vectorOf(of)[axis]; });
    }

    void addValue(const QString& name, std::size_t channel, double (*numberOf)(const RegionStatistics&)) {
        const auto statisticsOf = [=](const RegionRow& row) {
            return row.values() ? row.regions->values[channel].each[row.at] : RegionStatistics{};
        };
        addNumber(name, {}, [=](const RegionRow& row) {
            const RegionStatistics statistics = statisticsOf(row);
            return statistics.range.isEmpty() ? NAN : numberOf(statistics);
        });
        columns_.back().digits =
            ofRow([=](const RegionRow& row) { return digitsToTellApart(statisticsOf(row).range, 12); });
    }

    const World& world_;
    std::span<const RegionRow> rows_;
    std::vector<TableColumn>& columns_;
};

QString nameOfRegion(const RegionRow& row) {
    const Label* const label = row.label();
    if (label == nullptr) return row.regions->names[row.at];
    return QString::fromStdString(label->name.empty() ? "Label " + label->value.text() : label->name);
}

bool hasPlaneFigures(std::span<const RegionRow> rows) {
    return std::ranges::any_of(rows, [](const RegionRow& row) { return row.shape() && row.shape()->isPlanar(); });
}

std::vector<TableColumn> longColumnsOf(const World& world, std::span<const MeasuredRegions> measured,
                                       std::span<const RegionRow> rows, bool hasShapes) {
    std::vector<TableColumn> columns;
    RegionColumns table(world, rows, columns);
    table.addText("Layer", [](const RegionRow& row) { return row.regions->layer; });
    table.addText("Region", nameOfRegion);
    if (hasShapes) table.addLabel();
    table.addSize();
    if (hasShapes)
        table.addText("Values of", [](const RegionRow& row) { return row.values() ? row.values()->title : ""; });
    table.addValues();
    const auto hasUnit = [](const MeasuredRegions& regions) {
        return !std::ranges::all_of(regions.values, &QString::isEmpty, &ValuesInRegions::unit);
    };
    if (std::ranges::any_of(measured, hasUnit))
        table.addText("Unit of values", [](const RegionRow& row) { return row.values() ? row.values()->unit : ""; });
    if (hasShapes) {
        table.addCentroid();
        table.addSurface();
        table.addExtent();
        table.addTimepoint();
    }
    table.addSum();
    table.addMillilitres();
    if (hasShapes && hasPlaneFigures(rows)) table.addOutline();
    return columns;
}

std::vector<TableColumn> wideColumnsOf(const World& world, std::span<const MeasuredRegions> measured,
                                       std::span<const RegionRow> rows, bool hasOutline) {
    std::vector<TableColumn> columns;
    RegionColumns table(world, rows, columns);
    table.addLabel();
    table.addText("Name", [](const RegionRow& row) { return QString::fromStdString(row.label()->name); });
    if (measured.back().timepoint > 0) table.addTimepoint();
    table.addSize();
    table.addMillilitres();
    table.addSurface();
    if (hasOutline) table.addOutline();
    const std::vector<ValuesInRegions>& values = measured.front().values;
    for (std::size_t channel = 0; channel < values.size(); ++channel) {
        const std::size_t first = columns.size();
        table.addValues(channel);
        table.addSum(channel);
        for (TableColumn& column : std::span(columns).subspan(first)) {
            column.unit = values[channel].unit;
            if (values.size() > 1) column.name += " of " + values[channel].name;
            if (channel > 0) column.key += '_' + QString::number(channel + 1);
        }
    }
    table.addCentroid();
    table.addExtent();
    return columns;
}

} // namespace

RegionTable::RegionTable(const World& world, std::vector<MeasuredRegions> measured, TableShape shape)
    : measured_(std::move(measured)) {
    for (const MeasuredRegions& regions : measured_)
        for (std::uint32_t at = 0; at < regions.size(); ++at) rows_.push_back({&regions, at});
    columns_ = shape == TableShape::Wide ? wideColumnsOf(world, measured_, rows_, hasPlaneFigures(rows_))
                                         : longColumnsOf(world, measured_, rows_, shape == TableShape::Long);
}

const TableColumn* RegionTable::column(const QString& key) const {
    const auto found = std::ranges::find(columns_, key, &TableColumn::key);
    return found != columns_.end() ? &*found : nullptr;
}

RowOrder RegionTable::allRows() const {
    RowOrder order(rows_.size());
    std::iota(order.begin(), order.end(), 0);
    return order;
}

QStringList keysOfObjectNumbers(bool withValues) {
    const MeasuredRegions none{.timepoint = 1, .values = std::vector<ValuesInRegions>(withValues ? 1 : 0)};
    QStringList keys;
    for (const TableColumn& column : wideColumnsOf({.unit = "mm"}, {&none, 1}, {}, true))
        if (column.type != CellType::Text) keys.append(column.key);
    return keys;
}

} // namespace voxray
