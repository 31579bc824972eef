#pragma once

#include "app/gui/objects/listing_model.hpp"
#include "app/gui/objects/object_selection.hpp"

#include <QTableView>
#include <QThreadPool>

namespace voxray {

/// The object table's rows. A click on one finds its object, and a click on an object its row.
class ObjectView : public QTableView {
    Q_OBJECT

public:
    explicit ObjectView(Document& document);
    ~ObjectView() override;

    const Listing& listing() const { return model_.listing(); }
    const QString& sortedBy() const { return sortedBy_; }
    bool isDescending() const { return isDescending_; }

    /// Empties it for that label map, or for none.
    void showLayer(std::optional<LayerId> layer);
    /// Keeps the selected object, and the place to which it is scrolled.
    void showListing(const Listing& listing, const ListingRequest& request);

signals:
    void sortChanged(const TableColumn& column);

private:
    const Layer* layer() const;
    void sortBy(int section);
    void fitColumns();
    void followDocument();
    void goTo(const QModelIndex& cell);
    void pickAt(glm::dvec3 point, bool isIn3d);
    /// Its row and its mark, at the project's timepoint.
    void showSelected();

    Document& document_;
    ObjectSelection& selection_;
    ListingModel model_;
    Transaction finding_{document_, tr("Find Object")};
    std::optional<LabelId> selected_;
    bool isSelecting_ = false; ///< for the user, who has not asked to go there
    QString sortedBy_;
    bool isDescending_ = false;
    QThreadPool pool_;
};

} // namespace voxray
