#include "app/project/objects/listing.hpp"

namespace voxray {
namespace {

void keepRowsWithin(const TableColumn& column, const ValueRange& range, RowOrder& rows) {
    std::erase_if(rows, [&](std::size_t row) {
        const double value = column.number(row);
        return !(value >= range.low && value <= range.high);
    });
}

void keepRowsCalled(const RegionTable& table, const QString& words, RowOrder& rows) {
    const std::optional<LabelId> id = LabelId::parse(words.toStdString());
    std::erase_if(rows, [&](std::size_t row) {
        const Label* const label = table.rows()[row].label();
        return label != nullptr && label->value != id &&
               (label->name.empty() || !QString::fromStdString(label->name).contains(words, Qt::CaseInsensitive));
    });
}

template <class KeyOf> void sortRowsBy(RowOrder& rows, bool isDescending, KeyOf keyOf) {
    using Keyed = std::pair<typename std::invoke_result_t<KeyOf, std::size_t>::value_type, std::uint32_t>;
    std::vector<Keyed> keyed;
    RowOrder blank;
    for (const std::uint32_t row : rows)
        if (const auto key = keyOf(row))
            keyed.emplace_back(*key, row);
        else
            blank.push_back(row);
    std::ranges::stable_sort(keyed, [=](const Keyed& one, const Keyed& other) {
        return isDescending ? other.first < one.first : one.first < other.first;
    });
    std::ranges::copy(blank, std::ranges::transform(keyed, rows.begin(), &Keyed::second).out);
}

void sortRows(const TableColumn& column, bool isDescending, RowOrder& rows) {
    if (column.type == CellType::Text)
        return sortRowsBy(rows, isDescending, [&](std::size_t row) {
            const QString text = column.text(row);
            return text.isEmpty() ? std::nullopt : std::optional(text.toCaseFolded());
        });
    // Long ids that share a double are in order already.
    if (column.type == CellType::Id && isDescending) std::ranges::reverse(rows);
    sortRowsBy(rows, isDescending, [&](std::size_t row) {
        const double number = column.number(row);
        return std::isnan(number) ? std::nullopt : std::optional(number);
    });
}

ColumnHistogram histogramOfColumn(const TableColumn& column, const RowOrder& rows) {
    std::vector<double> values;
    ColumnHistogram histogram;
    for (const std::size_t row : rows)
        if (const double value = column.number(row); std::isfinite(value))
            histogram.range.include(values.emplace_back(value));
    if (values.empty()) return histogram;

    ValueRange& range = histogram.range;
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    histogram.isLogarithmic = range.low > 0 && range.high > 30 * *middle;
    double bins = std::clamp(std::round(2 * std::sqrt(values.size())), 8.0, 48.0);
    const auto isWhole = [](double value) { return value == std::floor(value); };
    if (!histogram.isLogarithmic && range.width() > 0 && std::ranges::all_of(values, isWhole)) {
        // As many whole numbers in each bin, or the bars would alias.
        const double each = std::ceil((range.width() + 1) / bins);
        bins = std::ceil((range.width() + 1) / each);
        range = {range.low - 0.5, range.low - 0.5 + bins * each};
    }
    histogram.counts.resize(range.width() > 0 ? static_cast<std::size_t>(bins) : 9);
    const auto count = static_cast<double>(histogram.counts.size());
    for (const double value : values)
        ++histogram.counts[static_cast<std::size_t>(std::min(histogram.fractionOf(value) * count, count - 1))];
    return histogram;
}

} // namespace

double ColumnHistogram::fractionOf(double value) const {
    if (value < range.low || value > range.high) return value < range.low ? 0 : 1;
    const double fraction = isLogarithmic ? std::log(value / range.low) / std::log(range.high / range.low)
                                          : (value - range.low) / range.width();
    return std::isfinite(fraction) ? fraction : 0.5;
}

double ColumnHistogram::valueAt(double fraction) const {
    return isLogarithmic ? range.low * std::pow(range.high / range.low, fraction) : range.at(fraction);
}

Listing listingOf(std::shared_ptr<const RegionTable> table, const ListingRequest& request) {
    Listing listing{.rows = table->allRows()};
    if (!request.words.isEmpty()) keepRowsCalled(*table, request.words, listing.rows);
    for (const auto& [key, range] : request.ranges)
        if (const TableColumn* const column = table->column(key); column != nullptr && key != request.histogramOf)
            keepRowsWithin(*column, range, listing.rows);
    if (const TableColumn* const column = table->column(request.histogramOf)) {
        listing.histogram = histogramOfColumn(*column, listing.rows);
        if (request.ranges.contains(column->key)) keepRowsWithin(*column, request.ranges.at(column->key), listing.rows);
    }
    for (const std::size_t row : listing.rows)
        if (const ObjectShape* const shape = table->rows()[row].shape()) listing.volume += shape->volume;
    if (const TableColumn* const column = table->column(request.sortedBy))
        sortRows(*column, request.isDescending, listing.rows);
    listing.table = std::move(table);
    return listing;
}

} // namespace voxray
