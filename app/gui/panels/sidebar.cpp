#include "app/gui/panels/sidebar.hpp"

#include "app/gui/panels/panels.hpp"
#include "app/gui/remembered.hpp"
#include "app/gui/widgets/controls.hpp"

#include <QComboBox>
#include <QEvent>
#include <QPushButton>
#include <QSlider>
#include <QTimer>

namespace voxray {

Sidebar::Sidebar(Document& document, Calculations& calculations, QWidget& window) {
    setObjectName("sidebar");
    setFixedWidth(fontMetrics().horizontalAdvance('0') * 41);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setWidgetResizable(true);
    auto* content = new QWidget;
    content->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    content->setEnabled(false);
    column_ = new QVBoxLayout(content);
    column_->setContentsMargins({});
    column_->setSpacing(0);
    setWidget(content);

    const auto filled = [&](const std::function<void(Form&)>& fill, Section section = Section::None) {
        auto* form = new Form(document, window);
        fill(*form);
        form->addRemaining(section);
        return form;
    };
    addSection("layerSection", tr("Layers"), filled(fillLayerPanel), true);
    addSection("lookSection", tr("Appearance"), filled(fillAppearancePanel, Section::Appearance), true);
    addSection("lightSection", tr("Light"), filled(fillLightPanel, Section::Light), false);
    addSection("calculatorSection", tr("Calculate"),
               filled([&](Form& form) { fillCalculatorPanel(form, calculations); }), false);
    addSection("sliceSection", tr("Slices"), filled(fillSlicePanel, Section::Slices), false);
    addSection("cutSection", tr("Cuts"), filled(fillCutPanel, Section::Cuts), false);
    addSection("cleaningSection", tr("Clean Up and Segment"), filled(fillCleaningPanel), false);
    addSection("curveSection", tr("Curved Surface"), filled(fillCurvePanel, Section::Curve), false);
    addSection("measureSection", tr("Measures"), filled(fillMeasurePanel), false);
    addSection("sceneSection", tr("Picture"), filled(fillPicturePanel, Section::Picture), false);
    addSection("keyframeSection", tr("Keyframes"), filled(fillKeyframePanel), false);
    addSection("placementSection", tr("Layer's Position"), filled(fillPlacementPanel, Section::Placement), false);
    addSection("volumeSection", tr("Layer's Volume"), filled(fillVolumePanel, Section::Volume), false);
    column_->addStretch(1);

    for (QWidget* control : findChildren<QWidget*>()) {
        if (qobject_cast<QComboBox*>(control) == nullptr && qobject_cast<QSlider*>(control) == nullptr) continue;
        control->setFocusPolicy(Qt::StrongFocus);
        control->installEventFilter(this);
    }
    connect(&document, &Document::opened, content, [content] { content->setEnabled(true); });
}

void Sidebar::addSection(const char* id, const QString& title, Form* form, bool startsOpen) {
    auto* header = named(id, new QPushButton(title));
    header->setProperty("isSection", true);
    header->setCheckable(true);
    header->setFocusPolicy(Qt::TabFocus);
    const QString key = QString("sections/") + id;
    const auto unfold = [=](bool isOpen) {
        header->setChecked(isOpen);
        header->setIcon(QIcon(isOpen ? ":/icons/unfolded.svg" : ":/icons/folded.svg"));
        form->setVisible(isOpen);
    };
    column_->addWidget(header);
    column_->addWidget(form);
    unfold(remembered(key, startsOpen).toBool());
    connect(header, &QPushButton::clicked, this, [=, this](bool isOpen) {
        unfold(isOpen);
        remember(key, isOpen);
        // Once the layout has made room for it.
        if (isOpen) QTimer::singleShot(30, this, [=, this] { ensureWidgetVisible(form, 0, 0); });
    });
}

void Sidebar::reveal(const char* sectionId) {
    show();
    if (auto* header = findChild<QPushButton*>(sectionId); !header->isChecked()) header->click();
}

// Scrolling the sidebar must not change the controls that pass under the pointer.
bool Sidebar::eventFilter(QObject* watched, QEvent* event) {
    const bool isControl = qobject_cast<QComboBox*>(watched) != nullptr || qobject_cast<QSlider*>(watched) != nullptr;
    if (event->type() != QEvent::Wheel || !isControl) return QScrollArea::eventFilter(watched, event);
    event->ignore();
    return true;
}

} // namespace voxray
