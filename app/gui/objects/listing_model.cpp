#include "app/gui/objects/listing_model.hpp"

#include "app/figure/canvas.hpp"
#include "app/gui/widgets/controls.hpp"

namespace voxray {
namespace {

QVariant alignmentOfColumn(const TableColumn& column) {
    return (Qt::AlignVCenter | (column.type == CellType::Number ? Qt::AlignRight : Qt::AlignLeft)).toInt();
}

} // namespace

QString textOfQuantity(double number) {
    const bool isLarge = std::abs(number) >= 1e5 && std::abs(number) < 1e15;
    return QString::number(number + 0.0, isLarge ? 'f' : 'g', isLarge ? 0 : 6);
}

void ListingModel::show(Listing listing, ListingRequest request) {
    beginResetModel();
    listing_ = std::move(listing);
    request_ = std::move(request);
    endResetModel();
}

glm::dvec3 ListingModel::colourOfRow(const RegionRow& row) const {
    if (!colouring_ || colouring_->levels.empty()) return row.label()->colour;
    const std::vector<std::uint8_t>& levels =
        colouring_->levels[std::min<std::size_t>(row.regions->timepoint, colouring_->levels.size() - 1)];
    return colourOfLevel(row.shape()->index < levels.size() ? levels[row.shape()->index] : 0);
}

void ListingModel::showColours(const SharedColouring& colouring) {
    if (std::exchange(colouring_, colouring) != colouring && rowCount() > 0)
        emit dataChanged(index(0, 0), index(rowCount() - 1, 0), {Qt::DecorationRole});
}

int ListingModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(listing_.rows.size());
}

int ListingModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() || !listing_.table ? 0 : static_cast<int>(listing_.table->columns().size());
}

QVariant ListingModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section >= columnCount()) return {};
    const TableColumn& column = listing_.table->columns()[section];
    if (role == Qt::TextAlignmentRole) return alignmentOfColumn(column);
    if (role != Qt::DisplayRole) return {};
    const QString order = column.key != request_.sortedBy ? "" : request_.isDescending ? "▾ " : "▴ ";
    return order + (request_.ranges.contains(column.key) ? "● " : "") + column.title();
}

QVariant ListingModel::data(const QModelIndex& cell, int role) const {
    const TableColumn& column = listing_.table->columns()[cell.column()];
    const std::size_t row = listing_.rows[cell.row()];
    if (role == Qt::TextAlignmentRole) return alignmentOfColumn(column);
    if (role == Qt::DecorationRole && column.type == CellType::Id)
        return swatchOf(qColourOf(colourOfRow(rowAt(cell.row()))));
    if (role != Qt::DisplayRole) return {};
    if (column.text) return column.text(row);
    const double number = column.number(row);
    if (std::isnan(number)) return {};
    if (column.type == CellType::Flag) return number != 0 ? tr("yes") : tr("no");
    return textOfQuantity(number);
}

} // namespace voxray
