#include "app/gui/panels/form.hpp"

#include "app/figure/canvas.hpp"
#include "app/gui/dialogs/colour_dialog.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/gui/widgets/form_layout.hpp"
#include "app/gui/widgets/number_edit.hpp"
#include "app/gui/widgets/number_slider.hpp"
#include "app/gui/widgets/sliding.hpp"
#include "app/project/settings/json_values.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QListWidget>
#include <QSlider>

#include <cmath>

namespace voxray {

Form::Form(Document& document, QWidget& window) : document_(document), window_(window), rows_(new FormLayout(this)) {
    rows_->setContentsMargins(12, 2, 12, 12);
    rows_->setSpacing(6);
    rows_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    connect(&document, &Document::changed, this, &Form::refresh);
}

void Form::refresh() {
    if (document_.layer() == nullptr) return;
    for (const auto& follower : followers_) follower(document_.project(), *document_.layer());
}

QWidget* Form::addRow(const QString& title, QWidget* control) {
    if (title.isEmpty()) {
        rows_->addRow(control);
        return control;
    }
    QLabel* const label = plainLabel(title, "quiet");
    label->setFixedWidth(fontMetrics().horizontalAdvance(tr("Background")) + 2); // so that all forms align
    control->setAccessibleName(title);
    rows_->addRow(label, control);
    return control;
}

QWidget* Form::addText(const QString& id, const QString& title, const Reading<QString>& text) {
    QLabel* const label = plainLabel({}, id);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    follow(text, [label](const QString& words) { label->setText(words); });
    return addRow(title, label);
}

QWidget* Form::toggle(const QString& id, const QString& title, const Binding<bool>& binding) {
    auto* box = named(id, new QCheckBox(title));
    follow(binding.get, [box](bool isOn) { box->setChecked(isOn); });
    connect(box, &QCheckBox::clicked, this, [=, this](bool isOn) { put({document_, title}, binding, isOn); });
    return box;
}

QWidget* Form::addChoice(const QString& id, const QString& title, const QStringList& names,
                         const Binding<int>& binding) {
    return addRow(title, choice(id, title, names, binding));
}

QWidget* Form::addLayerChoice(const QString& id, const QString& title, const QString& none,
                              const std::function<bool(const Layer&, const Layer&)>& suits,
                              const Reading<std::optional<LayerId>>& chosen,
                              const std::function<void(std::optional<LayerId>)>& choose) {
    using Shown = std::pair<std::vector<std::pair<LayerId, std::string>>, std::optional<LayerId>>;
    auto* box = named(id, new QComboBox);
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    follow<Shown>(
        [=](const Project& project, const Layer& selected) {
            Shown shown{{}, chosen(project, selected)};
            for (const Layer& layer : project.layers)
                if (suits(layer, selected)) shown.first.emplace_back(layer.id, layer.name);
            return shown;
        },
        [=](const Shown& shown) {
            box->clear();
            if (!none.isEmpty()) box->addItem(none);
            for (const auto& [layer, name] : shown.first) {
                box->addItem(QString::fromStdString(name), static_cast<int>(layer));
                if (layer == shown.second) box->setCurrentIndex(box->count() - 1);
            }
        });
    connect(box, &QComboBox::activated, this, [=](int row) {
        const QVariant layer = box->itemData(row);
        choose(layer.isValid() ? std::optional(LayerId{layer.toInt()}) : std::nullopt);
    });
    return addRow(title, box);
}

QWidget* Form::choice(const QString& id, const QString& title, const QStringList& names, const Binding<int>& binding) {
    auto* box = named(id, new QComboBox);
    box->addItems(names);
    box->setPlaceholderText(tr("Custom"));
    follow(binding.get, [box](int index) { box->setCurrentIndex(index); });
    connect(box, &QComboBox::activated, this, [=, this](int index) {
        put({document_, title}, binding, index);
        box->setCurrentIndex(binding.get(document_.project(), *document_.layer())); // it may have been refused
    });
    return box;
}

QWidget* Form::number(const QString& id, const QString& title, const Reading<Scale>& scale,
                      const Binding<double>& binding) {
    auto* edit = named(id, new NumberEdit);
    edit->setAccessibleName(title);
    followers_.emplace_back([=, last = std::pair<double, std::weak_ptr<const Field>>(NAN, {})](
                                const Project& project, const Layer& layer) mutable {
        const double value = binding.get(project, layer);
        if (value == last.first && layer.field() == last.second.lock()) return;
        last = {value, layer.field()};
        const Scale now = scale(project, layer);
        edit->setValue(value, (now.isLogarithmic ? value * 5 : now.slid.width()) / sliderPositions, now.unit);
        edit->setToolTip(now.isLevel ? tr("A value, or standard deviations from the mean, such as 3sd or 3σ")
                                     : QString());
    });
    connect(edit, &NumberEdit::typed, this, [=, this](const QString& text) {
        document_.edit(title, [&](Project& project) {
            Layer& layer = project.layers[document_.layerIndex()];
            const Scale now = scale(project, layer);
            try {
                binding.set(project, layer,
                            now.isLevel ? levelFromJson(jsonFromFlag(text), layer.field().get())
                                        : numberFrom(text, now.allowed));
            } catch (const Error& error) {
                throw Error(error.notice().about(title.toStdString()));
            }
        });
    });
    return edit;
}

QWidget* Form::addSlider(const QString& id, const QString& title, const Reading<Scale>& scale,
                         const Binding<double>& binding) {
    return addRow(title, slider(id, title, scale, binding));
}

QWidget* Form::slider(const QString& id, const QString& title, const Reading<Scale>& scale,
                      const Binding<double>& binding) {
    auto* bar = new QSlider(Qt::Horizontal);
    bar->setRange(0, sliderPositions);
    bar->setSingleStep(sliderPositions / 200);
    bar->setPageStep(sliderPositions / 20);
    bar->setAccessibleName(title);
    follow<int>([=](const Project& project,
                    const Layer& layer) { return positionOfValue(scale(project, layer), binding.get(project, layer)); },
                [bar](int position) {
                    const QSignalBlocker quiet(bar);
                    if (!bar->isSliderDown()) bar->setValue(position);
                });
    onSliding(*bar, document_, title, [=, this](const Transaction& sliding, int position) {
        put(sliding, binding, valueAtPosition(scale(document_.project(), *document_.layer()), position));
    });
    QWidget* const edit = number("", title, scale, binding);
    edit->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    return named(id, rowOf({bar, edit}));
}

QWidget* Form::addVector(const QString& id, const QString& title, const Reading<Scale>& scale,
                         const Binding<glm::dvec3>& binding) {
    return addRow(title, vector(id, title, scale, binding));
}

QWidget* Form::vector(const QString& id, const QString& title, const Reading<Scale>& scale,
                      const Binding<glm::dvec3>& binding) {
    const auto part = [&](int axis) {
        return number(std::array{"x", "y", "z"}[axis], title, scale,
                      {[=](const Project& project, const Layer& layer) { return binding.get(project, layer)[axis]; },
                       [=](Project& project, Layer& layer, double value) {
                           glm::dvec3 vector = binding.get(project, layer);
                           vector[axis] = value;
                           binding.set(project, layer, vector);
                       }});
    };
    return named(id, rowOf({part(0), part(1), part(2)}));
}

QWidget* Form::colour(const QString& id, const QString& title, const Binding<glm::dvec3>& binding) {
    auto* swatch = named(id, new QToolButton);
    swatch->setToolTip(title);
    follow(binding.get, [swatch](glm::dvec3 shown) { swatch->setIcon(swatchOf(qColourOf(shown))); });
    connect(swatch, &QToolButton::clicked, this, [=, this] {
        askForColour(window_, binding.get(document_.project(), *document_.layer()), [=, this](glm::dvec3 chosen) {
            put({document_, title}, binding, chosen);
        });
    });
    return swatch;
}

QAction* Form::action(const QString& id) const {
    return window_.findChild<QAction*>(id);
}

QToolButton* Form::button(const char* actionId, const QString& text) {
    QAction* const action = this->action(actionId);
    QToolButton* const button = textButton(actionId, text);
    const auto mirror = [=] {
        button->setEnabled(action->isEnabled());
        button->setCheckable(action->isCheckable());
        button->setChecked(action->isChecked());
        button->setToolTip(action->toolTip());
    };
    mirror();
    connect(action, &QAction::changed, button, mirror);
    connect(button, &QToolButton::clicked, action, &QAction::trigger);
    return button;
}

QListWidget* Form::addList(const QString& id, const Reading<QStringList>& entries, const QString& removal,
                           const std::function<void(Project&, int)>& remove) {
    auto* list = named(id, new QListWidget);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    addRow({}, list);
    follow(entries, [=, this](const QStringList& texts) {
        const QSignalBlocker quiet(list);
        const int countBefore = list->count();
        while (list->count() > texts.size()) delete list->takeItem(list->count() - 1);
        for (int row = list->count(); row < texts.size(); ++row) {
            auto* cross = named("remove", new QToolButton);
            cross->setIcon(QIcon(":/icons/close.svg"));
            cross->setToolTip(removal);
            connect(
                cross, &QToolButton::clicked, this,
                [=, this] { document_.edit(removal, [&](Project& project) { remove(project, row); }); },
                Qt::QueuedConnection);
            QWidget* const holder = rowOf({cross});
            holder->layout()->setAlignment(Qt::AlignRight);
            list->addItem(QString());
            list->setItemWidget(list->item(row), holder);
        }
        for (int row = 0; row < texts.size(); ++row) list->item(row)->setText(texts[row]);
        if (list->count() > countBefore || list->currentRow() < 0) list->setCurrentRow(list->count() - 1);
        list->setFixedHeight(std::min(list->count(), 6) * std::max(list->sizeHintForRow(0), 0) +
                             2 * list->frameWidth());
        rows_->setRowVisible(list, !texts.isEmpty());
    });
    connect(list, &QListWidget::currentRowChanged, this, &Form::refresh);
    return list;
}

void Form::showWhen(const std::vector<QWidget*>& rows, const Reading<bool>& isShown) {
    follow(isShown, [=, this](bool isOn) {
        for (QWidget* row : rows) rows_->setRowVisible(row, isOn);
    });
}

} // namespace voxray
