#include "app/figure/canvas.hpp"
#include "app/gui/dialogs/colour_dialog.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/range_editor.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/project/defaults/presets.hpp"

#include <QCheckBox>

namespace voxray {
namespace {

std::vector<LayerId> channelsIn(const Project& project, const Layer& /*selected*/) {
    std::vector<LayerId> ids;
    for (const Layer& layer : project.layers)
        if (layer.kind().hasColourMap && layer.appearance.blend == LayerBlend::Add) ids.push_back(layer.id);
    return ids;
}

/// Its switch, its colour and its range.
QWidget* channelRow(Document& document, LayerId id) {
    const auto edit = [&document, id](const QString& name, const std::function<void(Layer&)>& change) {
        document.edit(name, [&](Project& project) {
            for (Layer& layer : project.layers)
                if (layer.id == id) change(layer);
        });
    };
    auto* shows = named("channelShows", new QCheckBox);
    shows->setFixedWidth(shows->fontMetrics().horizontalAdvance('0') * 13);
    auto* swatch = named("channelColour", new QToolButton);
    swatch->setToolTip(Form::tr("Colour"));
    swatch->setIconSize({12, 12});
    QWidget* const row = rowOf({shows, swatch, named("channelRange", new RangeEditor(document, id))});
    row->layout()->setSpacing(2);

    const auto show = [=, &document] {
        const Layer* const layer = findLayer(document.project(), id);
        if (layer == nullptr) return;
        const QString name = QString::fromStdString(layer->name);
        shows->setChecked(layer->isVisible);
        shows->setText(shows->fontMetrics().elidedText(name, Qt::ElideLeft, shows->width() - 22).replace('&', "&&"));
        shows->setAccessibleName(name);
        swatch->setIcon(swatchOf(qColourOf(layer->payload->swatch(*layer))));
    };
    const auto shown = [id, &document] {
        const Layer* const layer = findLayer(document.project(), id);
        return layer != nullptr ? std::tuple(layer->name, layer->isVisible, layer->payload->swatch(*layer))
                                : std::tuple<std::string, bool, glm::dvec3>();
    };
    document.watch(row, shown, show);
    show();
    QObject::connect(shows, &QCheckBox::clicked, row,
                     [=](bool isOn) { edit(Form::tr("Show Channel"), [=](Layer& layer) { layer.isVisible = isOn; }); });
    QObject::connect(swatch, &QToolButton::clicked, row, [=, &document] {
        askForColour(*row->window(), findLayer(document.project(), id)->appearance.tint, [=](glm::dvec3 colour) {
            edit(Form::tr("Channel's Colour"), [=](Layer& layer) { layer = withTint(layer, colour); });
        });
    });
    return row;
}

} // namespace

bool hasChannels(const Project& project, const Layer& selected) {
    return channelsIn(project, selected).size() > 1;
}

void fillChannelPanel(Form& form) {
    auto* rows = named("channels", new QWidget);
    auto* column = new QVBoxLayout(rows);
    column->setContentsMargins({});
    column->setSpacing(3);
    form.addRow({}, rows);
    form.follow<std::vector<LayerId>>(channelsIn, [=, &document = form.document()](const std::vector<LayerId>& ids) {
        // One of them may be handling the event that led here.
        for (QWidget* old : rows->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
            old->hide();
            old->deleteLater();
        }
        for (const LayerId id : ids)
            if (ids.size() > 1) column->addWidget(channelRow(document, id));
    });
}

} // namespace voxray
