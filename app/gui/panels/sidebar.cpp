#include "app/gui/panels/sidebar.hpp"

#include "app/gui/activities/calculations.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/remembered.hpp"
#include "app/gui/widgets/controls.hpp"

#include <QComboBox>
#include <QEvent>
#include <QPushButton>
#include <QScrollArea>
#include <QSlider>
#include <QTabBar>
#include <QTabWidget>
#include <QTimer>

namespace voxray {

Sidebar::Sidebar(Document& document, Calculations& calculations, QWidget& window)
    : tabs_(named("tabs", new QTabWidget)) {
    setObjectName("sidebar");
    setFixedWidth(fontMetrics().horizontalAdvance('0') * 41);
    setEnabled(false);
    const auto filled = [&](const std::function<void(Form&)>& fill, Section section = Section::None) {
        auto* form = new Form(document, window);
        fill(*form);
        form->addRemaining(section);
        return form;
    };
    Form* const layers = filled(fillLayerPanel);
    layers->layout()->setContentsMargins(12, 8, 12, 6);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(layers);
    column->addWidget(tabs_, 1);
    tabs_->setDocumentMode(true);
    tabs_->setUsesScrollButtons(false);
    tabs_->tabBar()->setExpanding(true);
    tabs_->tabBar()->setDrawBase(false);

    addTab(tr("Layer"));
    QWidget* const channels = addSection("channelSection", tr("Channels"), filled(fillChannelPanel), true);
    channels->hide();
    layers->follow<bool>(hasChannels, [channels](bool isShown) { channels->setVisible(isShown); });
    addSection("lookSection", tr("Appearance"), filled(fillAppearancePanel, Section::Appearance), true);
    addSection("renderingSection", tr("In 3D"), filled(fillVolumeRenderingPanel), true);
    addSection("placementSection", tr("Position"), filled(fillPlacementPanel, Section::Placement), false);
    addSection("volumeSection", tr("Volume"), filled(fillVolumePanel, Section::Volume), false);
    addTab(tr("View"));
    light_ = addSection("lightSection", tr("Light"), filled(fillLightPanel, Section::Light), true);
    slices_ = addSection("sliceSection", tr("Slices"), filled(fillSlicePanel, Section::Slices), true);
    addSection("cutSection", tr("Cuts"), filled(fillCutPanel, Section::Cuts), false);
    addSection("curveSection", tr("Curved Surface"), filled(fillCurvePanel, Section::Curve), false);
    addTab(tr("Measure"));
    addSection("measureSection", tr("Measures"), filled(fillMeasurePanel), true);
    addTab(tr("Paint"));
    addSection("labelSection", tr("Label"), filled(fillLabelChoicePanel), true);
    addSection("paintingSection", tr("Tools"), filled(fillPaintingPanel), true);
    addSection("shapingSection", tr("Finish"), filled(fillShapingPanel), true);
    addTab(tr("Edit"));
    addSection("operationSection", tr("Operations"),
               filled([&](Form& form) { fillOperationPanel(form, calculations.draft()); }), true);
    addSection("calculatorSection", tr("Calculate"),
               filled([&](Form& form) { fillCalculatorPanel(form, calculations); }), true);
    addSection("cleaningSection", tr("Clean Up and Segment"), filled(fillCleaningPanel), true);
    addTab(tr("Figure"));
    addSection("sceneSection", tr("Picture"), filled(fillPicturePanel, Section::Picture), true);
    addSection("keyframeSection", tr("Keyframes"), filled(fillKeyframePanel), true);

    for (QWidget* control : findChildren<QWidget*>()) {
        if (qobject_cast<QComboBox*>(control) == nullptr && qobject_cast<QSlider*>(control) == nullptr) continue;
        control->setFocusPolicy(Qt::StrongFocus);
        control->installEventFilter(this);
    }
    connect(&document, &Document::opened, this, [this] { setEnabled(true); });
}

void Sidebar::addTab(const QString& title) {
    auto* content = new QWidget;
    content->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    column_ = new QVBoxLayout(content);
    column_->setContentsMargins({});
    column_->setSpacing(0);
    column_->addStretch(1);
    auto* page = new QScrollArea;
    page->setFrameShape(QFrame::NoFrame);
    page->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    page->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn); // or the controls would change their width with it
    page->setWidgetResizable(true);
    page->setWidget(content);
    tabs_->addTab(page, title);
}

QWidget* Sidebar::addSection(const char* id, const QString& title, Form* form, bool startsOpen) {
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
    auto* section = new QWidget;
    auto* parts = new QVBoxLayout(section);
    parts->setContentsMargins({});
    parts->setSpacing(0);
    parts->addWidget(header);
    parts->addWidget(form);
    form->layout()->setContentsMargins(12, 2, 4, 10);
    column_->insertWidget(column_->count() - 1, section);
    unfold(remembered(key, startsOpen).toBool());
    auto* page = static_cast<QScrollArea*>(tabs_->widget(tabs_->count() - 1));
    connect(header, &QPushButton::clicked, this, [=, this](bool isOpen) {
        unfold(isOpen);
        remember(key, isOpen);
        // Once the layout has made room for it.
        if (isOpen) QTimer::singleShot(30, this, [=] { page->ensureWidgetVisible(section, 0, 0); });
    });
    return section;
}

void Sidebar::reveal(const char* sectionId) {
    show();
    auto* header = findChild<QPushButton*>(sectionId);
    for (int tab = 0; tab < tabs_->count(); ++tab)
        if (tabs_->widget(tab)->isAncestorOf(header)) tabs_->setCurrentIndex(tab);
    if (!header->isChecked()) header->click();
}

void Sidebar::favour(Pane active) {
    QWidget* const first = active == Pane::Volume ? light_ : slices_;
    auto* column = static_cast<QBoxLayout*>(first->parentWidget()->layout());
    if (column->indexOf(first) == 0) return;
    column->removeWidget(first);
    column->insertWidget(0, first);
}

// Scrolling the sidebar must not change the controls that pass under the pointer.
bool Sidebar::eventFilter(QObject* watched, QEvent* event) {
    const bool isControl = qobject_cast<QComboBox*>(watched) != nullptr || qobject_cast<QSlider*>(watched) != nullptr;
    if (event->type() != QEvent::Wheel || !isControl) return QFrame::eventFilter(watched, event);
    event->ignore();
    return true;
}

} // namespace voxray
