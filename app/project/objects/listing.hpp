// Sorting and filtering a table, and a column's histogram.
#pragma once

#include "app/project/objects/region_table.hpp"

#include <map>

namespace voxray {

struct ListingRequest {
    QString words;                        ///< a label's number, or a part of its name
    std::map<QString, ValueRange> ranges; ///< by the columns' keys; those that the table lacks do not count
    QString sortedBy;                     ///< empty cells come last
    bool isDescending = false;
    QString histogramOf;
};

struct ColumnHistogram {
    ValueRange range;
    bool isLogarithmic = false; ///< along the values, as sizes with a long tail need
    std::vector<std::size_t> counts;

    double fractionOf(double value) const;
    double valueAt(double fraction) const;
};

struct Listing {
    std::shared_ptr<const RegionTable> table;
    RowOrder rows;
    double volume = 0; ///< of those rows' objects
    /// Of the rows that all filters but its own column's leave, so that this one can be widened again.
    ColumnHistogram histogram;
};

Listing listingOf(std::shared_ptr<const RegionTable> table, const ListingRequest& request);

} // namespace voxray
