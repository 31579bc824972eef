#pragma once

#include "app/gui/document.hpp"
#include "app/project/objects/listing.hpp"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLineEdit;
class QToolButton;

namespace voxray {

class HistogramView;

/// Beside the object table: one column's histogram, the range by which it filters, and whether it colours the objects.
class ColumnPanel : public QWidget {
    Q_OBJECT

public:
    explicit ColumnPanel(Document& document);

    const QString& column() const { return column_; }
    const std::map<QString, ValueRange>& ranges() const { return ranges_; }

    /// One of numbers.
    void choose(const QString& column);
    /// Starts without filters.
    void showLayer(std::optional<LayerId> layer);
    void showListing(const Listing& listing);

signals:
    /// The column or a range.
    void changed();

private:
    const Layer* layer() const;
    ValueRange range() const;
    void setRange(const ValueRange& range);
    void readEnd(QLineEdit& field, double ValueRange::*end);
    void colourObjects(bool isOn);
    void refresh();

    Document& document_;
    std::optional<LayerId> layer_;
    QString column_ = "volume";
    std::map<QString, ValueRange> ranges_;
    QComboBox* choice_;
    QCheckBox* colours_;
    HistogramView* histogram_;
    QLineEdit* from_;
    QLineEdit* to_;
    QToolButton* clear_;
};

} // namespace voxray
