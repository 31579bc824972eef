#include "app/figure/canvas.hpp"
#include "app/gui/dialogs/colour_dialog.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/project/layers/labels.hpp"

#include <QAbstractListModel>
#include <QLineEdit>
#include <QListView>
#include <QSortFilterProxyModel>

namespace voxray {
namespace {

void editLabels(Document& document, const QString& name, const std::vector<int>& rows,
                const std::function<void(Label&)>& change) {
    document.editLayer(name, [&](Layer& layer) {
        std::vector<Label> labels = *layer.labels();
        for (const int row : rows) change(labels[row]);
        setLabels(layer, std::move(labels));
    });
}

/// A model, since a segmentation may have tens of thousands of labels.
class LabelModel : public QAbstractListModel {
public:
    LabelModel(Document& document, QObject* parent) : QAbstractListModel(parent), document_(document) {}

    void show(const SharedLabels& labels) {
        // A reset would scroll the list back to its top at every tick.
        if (labels && labels_ && labels->size() == labels_->size()) {
            labels_ = labels;
            emit dataChanged(index(0), index(rowCount({}) - 1));
            return;
        }
        beginResetModel();
        labels_ = labels;
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override {
        return labels_ && !parent.isValid() ? static_cast<int>(labels_->size()) : 0;
    }

    Qt::ItemFlags flags(const QModelIndex& entry) const override {
        return QAbstractListModel::flags(entry) | Qt::ItemIsUserCheckable;
    }

    QVariant data(const QModelIndex& entry, int role) const override {
        const Label& label = (*labels_)[entry.row()];
        switch (role) {
        case Qt::DisplayRole: return QString::fromStdString(label.value.text() + "  " + label.name);
        case Qt::DecorationRole: return swatchOf(qColourOf(label.colour));
        case Qt::CheckStateRole: return label.isVisible ? Qt::Checked : Qt::Unchecked;
        default: return {};
        }
    }

    bool setData(const QModelIndex& entry, const QVariant& value, int role) override {
        if (role != Qt::CheckStateRole) return false;
        editLabels(document_, Form::tr("Show Label"), {entry.row()},
                   [&](Label& label) { label.isVisible = value.toInt() == Qt::Checked; });
        return true;
    }

private:
    Document& document_;
    SharedLabels labels_;
};

} // namespace

std::vector<QWidget*> addLabelList(Form& form) {
    Document& document = form.document();
    auto* model = new LabelModel(document, &form);
    auto* found = new QSortFilterProxyModel(&form);
    found->setSourceModel(model);
    found->setFilterCaseSensitivity(Qt::CaseInsensitive);
    form.follow<SharedLabels>([](const Project&, const Layer& layer) { return layer.labels(); },
                              [model](const SharedLabels& labels) { model->show(labels); });

    auto* filter = named("labelFilter", new QLineEdit);
    filter->setPlaceholderText(Form::tr("Find a label"));
    filter->setClearButtonEnabled(true);
    QObject::connect(filter, &QLineEdit::textChanged, found, &QSortFilterProxyModel::setFilterFixedString);
    auto* list = named("labels", new QListView);
    list->setModel(found);
    list->setUniformItemSizes(true);
    list->setIconSize({12, 12});
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setFixedHeight(form.fontMetrics().height() * 11);

    const auto switchFound = [found, &document](bool isOn) {
        std::vector<int> rows(found->rowCount());
        for (int row = 0; row < std::ssize(rows); ++row) rows[row] = found->mapToSource(found->index(row, 0)).row();
        // The background would hide all else.
        editLabels(document, Form::tr("Show Labels"), rows,
                   [&](Label& label) { label.isVisible = isOn && !label.isBackground; });
    };
    const auto recolour = [list, found, &document] {
        const int row = found->mapToSource(list->currentIndex()).row();
        if (row < 0) return;
        const SharedLabels labels = document.layer()->labels();
        askForColour(*list->window(), (*labels)[row].colour, [row, labels, &document](glm::dvec3 colour) {
            if (document.layer()->labels() == labels)
                editLabels(document, Form::tr("Label's Colour"), {row}, [&](Label& label) { label.colour = colour; });
        });
    };
    QToolButton *const all = textButton("allLabels", Form::tr("Show All")),
                       *const none = textButton("noLabels", Form::tr("Hide All")),
                       *const colour = textButton("labelColour", Form::tr("Colour…"));
    QObject::connect(all, &QToolButton::clicked, &form, [=] { switchFound(true); });
    QObject::connect(none, &QToolButton::clicked, &form, [=] { switchFound(false); });
    QObject::connect(colour, &QToolButton::clicked, &form, recolour);
    QObject::connect(list, &QListView::doubleClicked, &form, recolour);
    return {form.addRow({}, filter), form.addRow({}, list), form.addRow({}, rowOf({all, none, colour}))};
}

} // namespace voxray
