#include "app/figure/canvas.hpp"
#include "app/gui/dialogs/colour_dialog.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/project/layers/labels.hpp"

#include <QAbstractListModel>
#include <QLineEdit>
#include <QListView>
#include <QMouseEvent>
#include <QStyledItemDelegate>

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

/// Lists the labels that a text finds. A proxy model would take seconds over a million.
class LabelModel : public QAbstractListModel {
public:
    LabelModel(Document& document, QObject* parent) : QAbstractListModel(parent), document_(document) {}

    /// The indices of the listed labels.
    const std::vector<int>& found() const { return found_; }

    void show(const SharedLabels& labels) {
        labels_ = labels;
        find(sought_);
    }

    void find(const QString& sought) {
        sought_ = sought;
        std::vector<int> found;
        for (int index = 0; labels_ && index < std::ssize(*labels_); ++index)
            if (sought.isEmpty() || textOf((*labels_)[index]).contains(sought, Qt::CaseInsensitive))
                found.push_back(index);
        // A reset would scroll the list back to its top at every tick.
        if (found == found_) {
            if (!found.empty()) emit dataChanged(index(0), index(rowCount({}) - 1));
            return;
        }
        beginResetModel();
        found_ = std::move(found);
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(found_.size());
    }

    Qt::ItemFlags flags(const QModelIndex& entry) const override {
        return QAbstractListModel::flags(entry) | Qt::ItemIsUserCheckable | Qt::ItemIsEditable;
    }

    QVariant data(const QModelIndex& entry, int role) const override {
        const Label& label = (*labels_)[found_[entry.row()]];
        switch (role) {
        case Qt::DisplayRole: return textOf(label);
        case Qt::EditRole: return QString::fromStdString(label.name);
        case Qt::DecorationRole: return swatchOf(qColourOf(label.colour));
        case Qt::CheckStateRole: return label.isVisible ? Qt::Checked : Qt::Unchecked;
        default: return {};
        }
    }

    bool setData(const QModelIndex& entry, const QVariant& value, int role) override {
        if (role == Qt::CheckStateRole)
            editLabels(document_, Form::tr("Show Label"), {found_[entry.row()]},
                       [&](Label& label) { label.isVisible = value.toInt() == Qt::Checked; });
        else if (role == Qt::EditRole)
            editLabels(document_, Form::tr("Rename Label"), {found_[entry.row()]},
                       [&](Label& label) { label.name = value.toString().simplified().toStdString(); });
        return role == Qt::CheckStateRole || role == Qt::EditRole;
    }

private:
    static QString textOf(const Label& label) { return QString::fromStdString(label.value.text() + "  " + label.name); }

    Document& document_;
    SharedLabels labels_;
    QString sought_;
    std::vector<int> found_;
};

/// A double click on a label's swatch asks for its colour. Elsewhere it edits the name.
class LabelDelegate : public QStyledItemDelegate {
public:
    LabelDelegate(std::function<void()> recolour, QObject* parent)
        : QStyledItemDelegate(parent), recolour_(std::move(recolour)) {}

protected:
    bool editorEvent(QEvent* event, QAbstractItemModel* model, const QStyleOptionViewItem& option,
                     const QModelIndex& entry) override {
        QStyleOptionViewItem item = option;
        initStyleOption(&item, entry);
        const QRect swatch =
            item.widget->style()->subElementRect(QStyle::SE_ItemViewItemDecoration, &item, item.widget);
        if (event->type() != QEvent::MouseButtonDblClick ||
            !swatch.adjusted(-2, -4, 2, 4).contains(static_cast<QMouseEvent*>(event)->position().toPoint()))
            return QStyledItemDelegate::editorEvent(event, model, option, entry);
        recolour_();
        return true;
    }

private:
    std::function<void()> recolour_;
};

} // namespace

std::vector<QWidget*> addLabelList(Form& form) {
    Document& document = form.document();
    auto* model = new LabelModel(document, &form);
    form.follow<SharedLabels>([](const Project&, const Layer& layer) { return layer.labels(); },
                              [model](const SharedLabels& labels) { model->show(labels); });

    auto* filter = named("labelFilter", new QLineEdit);
    filter->setPlaceholderText(Form::tr("Find a label"));
    filter->setClearButtonEnabled(true);
    QObject::connect(filter, &QLineEdit::textChanged, model, &LabelModel::find);
    auto* list = named("labels", new QListView);
    list->setModel(model);
    list->setEditTriggers(QListView::DoubleClicked | QListView::EditKeyPressed);
    list->setToolTip(Form::tr("Double-click a name to change it, or a colour"));
    list->setUniformItemSizes(true);
    list->setIconSize({12, 12});
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setFixedHeight(form.fontMetrics().height() * 11);

    const auto switchFound = [model, &document](bool isOn) {
        // The background would hide all else.
        editLabels(document, Form::tr("Show Labels"), model->found(),
                   [&](Label& label) { label.isVisible = isOn && !label.isBackground; });
    };
    const auto recolour = [list, model, &document] {
        if (!list->currentIndex().isValid()) return;
        const int row = model->found()[list->currentIndex().row()];
        const SharedLabels labels = document.layer()->labels();
        askForColour(*list->window(), (*labels)[row].colour, [row, labels, &document](glm::dvec3 colour) {
            if (document.layer()->labels() == labels)
                editLabels(document, Form::tr("Label's Colour"), {row},
                           [&](Label& label) { label.colour = roundedColour(colour); });
        });
    };
    QToolButton *const all = textButton("allLabels", Form::tr("Show All")),
                       *const none = textButton("noLabels", Form::tr("Hide All")),
                       *const colour = textButton("labelColour", Form::tr("Colour…"));
    QObject::connect(all, &QToolButton::clicked, &form, [=] { switchFound(true); });
    QObject::connect(none, &QToolButton::clicked, &form, [=] { switchFound(false); });
    QObject::connect(colour, &QToolButton::clicked, &form, recolour);
    list->setItemDelegate(new LabelDelegate(recolour, list));
    return {form.addRow({}, filter), form.addRow({}, list), form.addRow({}, rowOf({all, none, colour}))};
}

} // namespace voxray
