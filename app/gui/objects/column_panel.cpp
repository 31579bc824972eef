#include "app/gui/objects/column_panel.hpp"

#include "app/gui/objects/histogram_view.hpp"
#include "app/gui/objects/listing_model.hpp"
#include "app/gui/remedies.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/project/layers/labels.hpp"
#include "app/project/settings/text_values.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>

namespace voxray {
namespace {

constexpr ValueRange allNumbers{-HUGE_VAL, HUGE_VAL};

} // namespace

ColumnPanel::ColumnPanel(Document& document)
    : document_(document), choice_(named("objectColumn", new QComboBox)),
      colours_(named("colourObjects", new QCheckBox(tr("Colour by it")))), histogram_(new HistogramView),
      from_(named("objectsFrom", new QLineEdit)), to_(named("objectsTo", new QLineEdit)),
      clear_(textButton("clearObjectFilters", tr("Clear All"))) {
    choice_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    choice_->setMaxVisibleItems(24);
    colours_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    clear_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    clear_->setToolTip(tr("Clear the ranges of all columns"));
    from_->setPlaceholderText(tr("lowest"));
    to_->setPlaceholderText(tr("highest"));
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(8, 0, 8, 6);
    column->addWidget(rowOf({choice_, colours_}));
    column->addWidget(histogram_, 1);
    column->addWidget(rowOf({plainLabel(tr("List"), "quiet"), from_, plainLabel(tr("to"), "quiet"), to_, clear_}));
    setFixedWidth(fontMetrics().horizontalAdvance('0') * 42);

    connect(choice_, &QComboBox::activated, this, [this] {
        const bool wasColouring = colours_->isChecked();
        choose(choice_->currentData().toString());
        if (wasColouring) colourObjects(true);
    });
    connect(colours_, &QCheckBox::clicked, this, &ColumnPanel::colourObjects);
    connect(histogram_, &HistogramView::rangeDragged, this, &ColumnPanel::setRange);
    connect(from_, &QLineEdit::editingFinished, this, [this] { readEnd(*from_, &ValueRange::low); });
    connect(to_, &QLineEdit::editingFinished, this, [this] { readEnd(*to_, &ValueRange::high); });
    connect(clear_, &QToolButton::clicked, this, [this] {
        ranges_.clear();
        setRange(allNumbers);
    });
    document.watch(
        this, [this] { return layer() != nullptr ? objectColouringOf(*layer()) : nullptr; }, [this] { refresh(); });
}

const Layer* ColumnPanel::layer() const {
    return layer_ ? findLayer(document_.project(), *layer_) : nullptr;
}

ValueRange ColumnPanel::range() const {
    return ranges_.contains(column_) ? ranges_.at(column_) : allNumbers;
}

void ColumnPanel::choose(const QString& column) {
    column_ = column;
    refresh();
    emit changed();
}

void ColumnPanel::showLayer(std::optional<LayerId> layer) {
    layer_ = layer;
    ranges_.clear();
    if (const SharedColouring colouring = this->layer() != nullptr ? objectColouringOf(*this->layer()) : nullptr)
        column_ = colouring->column;
    setVisible(layer.has_value());
    refresh();
}

void ColumnPanel::showListing(const Listing& listing) {
    choice_->clear();
    for (const TableColumn& column : listing.table->columns())
        if (column.type != CellType::Text) choice_->addItem(column.title(), column.key);
    histogram_->showHistogram(listing.histogram);
    if (listing.table->column(column_) == nullptr) return choose("volume");
    choice_->setCurrentIndex(choice_->findData(column_));
}

void ColumnPanel::setRange(const ValueRange& range) {
    if (range == allNumbers)
        ranges_.erase(column_);
    else
        ranges_[column_] = range;
    refresh();
    emit changed();
}

void ColumnPanel::readEnd(QLineEdit& field, double ValueRange::*end) {
    if (!field.isModified()) return;
    ValueRange typed = range();
    try {
        const QString text = field.text().trimmed().replace(u'−', '-');
        typed.*end = text.isEmpty() ? allNumbers.*end : numberFrom(text);
    } catch (const Error& error) {
        emit document_.failed(inWindowTerms(error));
    }
    setRange(typed);
}

void ColumnPanel::colourObjects(bool isOn) {
    document_.edit(tr("Colour Objects"), [&](Project& project) {
        for (Layer& layer : project.layers)
            if (layer.id == layer_) setObjectColouring(layer, isOn ? colouringBy(column_) : nullptr);
        if (isOn) project.annotations.overlays.colourBar = true;
    });
}

void ColumnPanel::refresh() {
    const SharedColouring colouring = layer() != nullptr ? objectColouringOf(*layer()) : nullptr;
    const bool isColouring = colouring && colouring->column == column_;
    const auto textOf = [](double end) { return std::isfinite(end) ? textOfQuantity(end) : QString(); };
    choice_->setCurrentIndex(choice_->findData(column_));
    colours_->setChecked(isColouring);
    histogram_->showColours(isColouring && !colouring->range.isEmpty() ? colouring : nullptr);
    histogram_->showRange(range());
    from_->setText(textOf(range().low));
    to_->setText(textOf(range().high));
    clear_->setEnabled(!ranges_.empty());
}

} // namespace voxray
