#pragma once

#include "app/project/files/column_table.hpp"
#include "app/project/objects/measured_regions.hpp"

namespace voxray {

struct RegionRow {
    const MeasuredRegions* regions = nullptr;
    std::uint32_t at = 0;

    // Each is null if the region has none.
    const ObjectShape* shape() const { return regions->shapes ? &(*regions->shapes)[at] : nullptr; }
    const Label* label() const { return regions->shapes ? &(*regions->labels)[shape()->index] : nullptr; }
    const ValuesInRegions* values() const { return regions->values.empty() ? nullptr : &regions->values.front(); }
};

enum class TableShape {
    Wide, ///< of one label map: a row for each object, with columns for each layer of values
    Long, ///< of `stats`: regions have one layer's values at most, so that the columns are always the same
    Brief ///< the same, without the columns that only objects have
};

/// Measured regions as rows and columns. It never changes, so threads share it.
class RegionTable {
public:
    RegionTable(const World& world, std::vector<MeasuredRegions> measured, TableShape shape);
    RegionTable(const RegionTable&) = delete; // the columns point into it
    RegionTable& operator=(const RegionTable&) = delete;

    const std::vector<MeasuredRegions>& measured() const { return measured_; }
    const std::vector<RegionRow>& rows() const { return rows_; }
    const std::vector<TableColumn>& columns() const { return columns_; }
    /// Null if there is none.
    const TableColumn* column(const QString& key) const;

    RowOrder allRows() const;

private:
    std::vector<MeasuredRegions> measured_;
    std::vector<RegionRow> rows_;
    std::vector<TableColumn> columns_;
};

/// Of a wide table's numbers, without values or with one layer's. Those of the second layer end in "_2", and so on.
QStringList keysOfObjectNumbers(bool withValues);

} // namespace voxray
