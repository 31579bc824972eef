#include "app/figure/canvas.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/project/layer_order.hpp"

#include <QListWidget>
#include <QMenu>

namespace voxray {
namespace {

struct LayerEntry {
    QString name;
    bool isVisible = true;
    QColor colour;

    bool operator==(const LayerEntry&) const = default;
};

std::vector<LayerEntry> layerEntriesOf(const Project& project, const Layer& /*selected*/) {
    std::vector<LayerEntry> entries;
    for (const Layer& layer : project.layers)
        entries.push_back(
            {QString::fromStdString(layer.name), layer.isVisible, qColourOf(layer.payload->swatch(layer))});
    return entries;
}

void showLayerEntries(QListWidget& list, const std::vector<LayerEntry>& entries) {
    const QSignalBlocker quiet(list);
    while (list.count() > std::ssize(entries)) delete list.takeItem(list.count() - 1);
    for (int row = 0; const LayerEntry& entry : entries) {
        if (row == list.count()) list.addItem(QString());
        QListWidgetItem& item = *list.item(row++);
        item.setFlags(item.flags() | Qt::ItemIsEditable);
        item.setText(entry.name);
        item.setIcon(swatchOf(entry.colour));
        item.setCheckState(entry.isVisible ? Qt::Checked : Qt::Unchecked);
    }
    list.setFixedHeight(4 * list.sizeHintForRow(0) + 2 * list.frameWidth()); // so that nothing below it shifts
}

void addContextMenu(Form& form, QListWidget& list) {
    auto* menu = named("layerMenu", new QMenu(&list));
    menu->addAction(Form::tr("Rename"), &list, [&list] { list.editItem(list.currentItem()); });
    for (const QStringList& group : {QStringList{"showLayer", "soloLayer", "outlineLabels"},
                                     {"layerUp", "layerDown"},
                                     {"autoRange", "presets", "statistics", "header"},
                                     {"replaceVolume", "saveVolume", "removeLayer"}}) {
        menu->addSeparator();
        for (const QString& id : group) menu->addAction(form.action(id));
    }
    list.setContextMenuPolicy(Qt::CustomContextMenu);
    QObject::connect(&list, &QWidget::customContextMenuRequested, menu,
                     [menu, &list](QPoint place) { menu->popup(list.viewport()->mapToGlobal(place)); });
}

} // namespace

void fillLayerPanel(Form& form) {
    Document& document = form.document();
    auto* list = named("layers", new QListWidget);
    list->setIconSize({12, 12});
    list->setTextElideMode(Qt::ElideMiddle);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setFixedHeight(4 * (list->fontMetrics().height() + 4) + 2);
    list->setDragDropMode(QAbstractItemView::InternalMove);
    list->setToolTip(Form::tr("Later layers lie over earlier ones. Drag to reorder, double-click to rename"));
    addContextMenu(form, *list);
    form.addRow({}, list);
    form.addRow({},
                rowOf({form.button("addLayer", Form::tr("Add…")), form.button("replaceVolume", Form::tr("Replace…")),
                       form.button("removeLayer", Form::tr("Remove"))}));

    form.follow<std::vector<LayerEntry>>(
        layerEntriesOf, [list](const std::vector<LayerEntry>& entries) { showLayerEntries(*list, entries); });
    QObject::connect(&document, &Document::changed, list,
                     [list, &document] { list->setCurrentRow(document.layerIndex()); });
    QObject::connect(list, &QListWidget::currentRowChanged, &document, &Document::selectLayer);
    // Once the list has finished its drop.
    QObject::connect(
        list->model(), &QAbstractItemModel::rowsMoved, &document,
        [&document](const QModelIndex&, int from, int, const QModelIndex&, int before) {
            const int to = before > from ? before - 1 : before;
            document.edit(Form::tr("Reorder Layers"), [&](Project& project) { moveLayer(project, from, to); });
            document.selectLayer(to);
        },
        Qt::QueuedConnection);
    QObject::connect(list, &QListWidget::itemChanged, &document, [list, &document](const QListWidgetItem* item) {
        document.edit(Form::tr("Change Layer"), [&](Project& project) {
            Layer& layer = project.layers[list->row(item)];
            layer.name = item->text().left(200).toStdString();
            layer.isVisible = item->checkState() == Qt::Checked;
        });
    });
}

} // namespace voxray
