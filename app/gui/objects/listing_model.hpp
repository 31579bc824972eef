#pragma once

#include "app/project/layers/object_colouring.hpp"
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
    /// Unless it is null, the swatches have its colours instead of the labels' own.
    void showColours(const SharedColouring& colouring);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    QVariant data(const QModelIndex& cell, int role) const override;

private:
    glm::dvec3 colourOfRow(const RegionRow& row) const;

    Listing listing_;
    SharedColouring colouring_;
    ListingRequest request_;
};

} // namespace voxray
