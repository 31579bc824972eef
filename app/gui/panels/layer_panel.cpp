#include "app/figure/canvas.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/controls.hpp"

#include <QListWidget>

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
    list.setFixedHeight(std::min(list.count(), 8) * list.sizeHintForRow(0) + 2 * list.frameWidth());
}

} // namespace

void fillLayerPanel(Form& form) {
    Document& document = form.document();
    auto* list = named("layers", new QListWidget);
    list->setIconSize({12, 12});
    list->setTextElideMode(Qt::ElideMiddle);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setFixedHeight(0);
    form.addRow({}, list);
    form.addRow({},
                rowOf({form.button("addLayer", Form::tr("Add…")), form.button("replaceVolume", Form::tr("Replace…")),
                       form.button("removeLayer", Form::tr("Remove"))}));

    form.follow<std::vector<LayerEntry>>(
        layerEntriesOf, [list](const std::vector<LayerEntry>& entries) { showLayerEntries(*list, entries); });
    QObject::connect(&document, &Document::changed, list,
                     [list, &document] { list->setCurrentRow(document.layerIndex()); });
    QObject::connect(list, &QListWidget::currentRowChanged, &document, &Document::selectLayer);
    QObject::connect(list, &QListWidget::itemChanged, &document, [list, &document](const QListWidgetItem* item) {
        document.edit(Form::tr("Change Layer"), [&](Project& project) {
            Layer& layer = project.layers[list->row(item)];
            layer.name = item->text().left(200).toStdString();
            layer.isVisible = item->checkState() == Qt::Checked;
        });
    });
}

} // namespace voxray
