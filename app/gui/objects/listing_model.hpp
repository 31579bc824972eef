#pragma once

#include "app/project/objects/listing.hpp"

#include <QAbstractTableModel>

namespace voxray {

/// Six digits, or all of those before the point.
QString textOfQuantity(double number);

/// A listing for a table view. It makes only the cells that show.
class ListingModel : public QAbstractTableModel {
public:
    const Listing& listing() const { return listing_; }
    const RegionRow& rowAt(int place) const { return listing_.table->rows()[listing_.rows[place]]; }

    /// The titles say by which columns the request sorts and filters.
    void show(Listing listing, ListingRequest request);
    /// The labels in the colours that the views show.
    void showSwatches(SharedLabels labels);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    QVariant data(const QModelIndex& cell, int role) const override;

private:
    Listing listing_;
    SharedLabels swatches_;
    ListingRequest request_;
};

} // namespace voxray
