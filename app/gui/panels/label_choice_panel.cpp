// Which label the painting tools work on, and by which image they go.
#include "app/figure/canvas.hpp"
#include "app/gui/activities/segmenter.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/project/layers/labels.hpp"

#include <QAbstractListModel>
#include <QLineEdit>
#include <QListView>

namespace voxray {
namespace {

/// All but the background.
class PaintableLabels : public QAbstractListModel {
public:
    using QAbstractListModel::QAbstractListModel;

    void show(SharedLabels labels) {
        beginResetModel();
        labels_ = std::move(labels);
        background_ = labels_ ? static_cast<int>(backgroundAmong(*labels_)) : 0;
        endResetModel();
    }

    const Label& labelAt(int row) const { return (*labels_)[row < background_ ? row : row + 1]; }
    int rowOfIndex(LabelIndex index) const {
        return static_cast<int>(index) - (std::cmp_greater(index, background_) ? 1 : 0);
    }

    int rowCount(const QModelIndex& parent) const override {
        return labels_ && !parent.isValid() ? static_cast<int>(labels_->size()) - 1 : 0;
    }

    QVariant data(const QModelIndex& entry, int role) const override {
        const Label& label = labelAt(entry.row());
        if (role == Qt::DecorationRole) return swatchOf(qColourOf(label.colour));
        return role == Qt::DisplayRole ? QString::fromStdString(label.value.text() + "  " + label.name) : QVariant();
    }

private:
    SharedLabels labels_;
    int background_ = 0;
};

SharedLabels paintedLabelsOf(const Segmenter& segmenter) {
    return segmenter.target() != nullptr ? segmenter.target()->labels() : nullptr;
}

std::optional<LabelIndex> chosenIn(const Segmenter& segmenter) {
    const SharedLabels labels = paintedLabelsOf(segmenter);
    return labels ? chosenAmong(*labels, segmenter.options()) : std::nullopt;
}

template <class Value> Binding<Value> ofChosenLabel(const Segmenter& segmenter, Value Label::*member) {
    return {[=, &segmenter](const Project&, const Layer&) {
                const Label* const chosen = segmenter.chosenLabel();
                return chosen != nullptr ? chosen->*member : Value{};
            },
            [=, &segmenter](Project& project, Layer&, const Value& value) {
                const std::optional<LabelIndex> chosen = chosenIn(segmenter);
                if (!chosen) return;
                std::vector<Label> labels = *paintedLabelsOf(segmenter);
                labels[*chosen].*member = value;
                labels[*chosen].colour = roundedColour(labels[*chosen].colour);
                setLabels(*std::ranges::find(project.layers, segmenter.target()->id, &Layer::id), std::move(labels));
            }};
}

QWidget* addPaintableLabels(Form& form, Segmenter& segmenter) {
    auto* model = new PaintableLabels(&form);
    auto* list = named("paintLabels", new QListView);
    list->setModel(model);
    list->setUniformItemSizes(true);
    list->setLayoutMode(QListView::Batched);
    list->setIconSize({12, 12});
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setFixedHeight(form.fontMetrics().height() * 6);
    using Choice = std::pair<SharedLabels, std::optional<LabelIndex>>;
    form.follow<SharedLabels>([&segmenter](const Project&, const Layer&) { return paintedLabelsOf(segmenter); },
                              [model](const SharedLabels& labels) { model->show(labels); });
    form.follow<Choice>(
        [&segmenter](const Project&, const Layer&) { return Choice(paintedLabelsOf(segmenter), chosenIn(segmenter)); },
        [=](const Choice& choice) {
            if (choice.second) list->setCurrentIndex(model->index(model->rowOfIndex(*choice.second)));
        });
    QObject::connect(list->selectionModel(), &QItemSelectionModel::currentChanged, &form,
                     [=, &segmenter](const QModelIndex& entry) {
                         if (entry.isValid() && list->hasFocus())
                             segmenter.changeOptions(
                                 [&](PaintOptions& options) { options.label = model->labelAt(entry.row()).value; });
                     });
    return form.addRow({}, list);
}

QWidget* addChosenLabelsName(Form& form, const Segmenter& segmenter) {
    auto* name = named("paintLabelName", new QLineEdit);
    name->setPlaceholderText(Form::tr("Name"));
    name->setMaxLength(200);
    const Binding<std::string> binding = ofChosenLabel(segmenter, &Label::name);
    form.follow(binding.get, [name](const std::string& text) { name->setText(QString::fromStdString(text)); });
    QObject::connect(name, &QLineEdit::editingFinished, &form, [=, &document = form.document()] {
        if (!name->isModified()) return;
        document.edit(Form::tr("Rename Label"), [&](Project& project) {
            binding.set(project, project.layers[document.layerIndex()], name->text().simplified().toStdString());
        });
    });
    QObject::connect(name, &QLineEdit::returnPressed, name, &QWidget::clearFocus, Qt::QueuedConnection);
    QWidget* const colour =
        form.colour("paintLabelColour", Form::tr("Label's Colour"), ofChosenLabel(segmenter, &Label::colour));
    return form.addRow({}, rowOf({colour, name}));
}

void addImageChoice(Form& form, Segmenter& segmenter) {
    const auto isImage = [](const Layer& layer) { return layer.kind().holdsAmounts; };
    QWidget* const row = form.addLayerChoice(
        "paintImage", Form::tr("Values of"), {}, [=](const Layer& layer, const Layer&) { return isImage(layer); },
        [&segmenter](const Project& project, const Layer&) {
            const Layer* const image = imageFor(project, segmenter.options());
            return image != nullptr ? std::optional(image->id) : std::nullopt;
        },
        [&segmenter](std::optional<LayerId> id) {
            segmenter.changeOptions([&](PaintOptions& options) { options.image = id.value(); });
        });
    form.showWhen({row}, [=](const Project& project, const Layer&) {
        return std::ranges::count_if(project.layers, isImage) > 1;
    });
}

} // namespace

void fillLabelChoicePanel(Form& form) {
    Segmenter& segmenter = segmenterOf(form.document());
    QObject::connect(&segmenter, &Segmenter::changed, &form, &Form::refresh);
    form.showWhen({addPaintableLabels(form, segmenter), addChosenLabelsName(form, segmenter)},
                  [&segmenter](const Project&, const Layer&) { return segmenter.target() != nullptr; });
    form.addRow({},
                rowOf({form.button("addLabel", Form::tr("Add Label")), form.button("removeLabel", Form::tr("Remove")),
                       form.button("newLabelLayer", Form::tr("New Layer"))}));
    addImageChoice(form, segmenter);
}

} // namespace voxray
