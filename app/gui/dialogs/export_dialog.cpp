#include "app/gui/dialogs/export_dialog.hpp"

#include "app/gui/dialogs/dialog_parts.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/gui/widgets/form_layout.hpp"
#include "app/project/settings/project_settings.hpp"
#include "app/project/slice_planes.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QPushButton>
#include <QSpinBox>
#include <QtMath>

namespace voxray {
namespace {

QSpinBox* countBox(const char* name, const Declaration& setting, int value, const QString& suffix) {
    auto* box = named(name, new QSpinBox);
    box->setRange(qCeil(setting.bounds.low), qFloor(setting.bounds.high));
    box->setSuffix(suffix);
    box->setValue(value);
    return box;
}

} // namespace

ExportDialog::ExportDialog(Project project, const ExportOptions& start, QWidget* parent)
    : QDialog(parent), project_(std::move(project)), form_(new FormLayout(this)), kind_(named("kind", new QComboBox)),
      width_(countBox("width", pictureSettings().front(), start.size.x, " px")),
      height_(countBox("height", pictureSettings().front(), start.size.y, " px")),
      dotsPerInch_(countBox("dpi", *findSetting(exportSettings(), "dpi"), qRound(start.dotsPerInch), " dpi")),
      frames_(countBox("frames", frameSettings().front(), 1, {})),
      rate_(countBox("rate", *findSetting(exportSettings(), "fps"), qRound(start.framesPerSecond), tr(" a second"))),
      trims_(named("trim", new QCheckBox(tr("Crop to the content")))),
      antialias_(named("antialias", new QCheckBox(tr("Smooth edges")))),
      keepsScene_(named("keepsScene", new QCheckBox(tr("Keep the view in a PNG")))),
      keepsPaths_(named("keepsPaths", new QCheckBox(tr("With paths and names, which can tell who a patient is")))) {
    setWindowTitle(tr("Export"));
    kind_->addItem(tr("Picture"), -1);
    kind_->addItem(tr("Turntable movie"), static_cast<int>(MovieKind::Turntable));
    kind_->addItem(tr("Movie through the slices"), static_cast<int>(MovieKind::Slices));
    if (project_.timepoints() > 1) kind_->addItem(tr("Movie over time"), static_cast<int>(MovieKind::Time));
    if (project_.keyframes.size() > 1)
        kind_->addItem(tr("Movie through the keyframes"), static_cast<int>(MovieKind::Keyframes));
    const MovieKind likeliest = project_.keyframes.size() > 1 ? MovieKind::Keyframes : MovieKind::Turntable;
    if (start.movie) kind_->setCurrentIndex(kind_->findData(static_cast<int>(likeliest)));
    auto* views = named("views", new QComboBox);
    views->addItems(layoutTitles(project_.world.hasOrientation));
    views->setCurrentIndex(static_cast<int>(project_.views.layout));
    auto* transparent = named("transparent", new QCheckBox(tr("Transparent background")));
    trims_->setChecked(start.trims);
    antialias_->setChecked(start.antialias > 1);
    keepsScene_->setChecked(!start.leavesSceneOut);
    keepsPaths_->setChecked(start.keepsPaths);
    keepsPaths_->setEnabled(keepsScene_->isChecked());

    QDialogButtonBox* const buttons = buttonsFor(this);
    QPushButton* const copy = named("copy", buttons->addButton(tr("Copy"), QDialogButtonBox::ActionRole));
    named("save", buttons->addButton(tr("Save…"), QDialogButtonBox::AcceptRole))->setDefault(true);

    form_->setSizeConstraint(QLayout::SetFixedSize);
    form_->addRow(tr("Make"), kind_);
    form_->addRow(tr("Of"), views);
    addSizeRows(start.size);
    form_->addRow(tr("Resolution"), dotsPerInch_);
    form_->addRow(tr("Frames"), frames_);
    form_->addRow(tr("Rate"), rate_);
    addOverlayRow();
    for (QCheckBox* box : {trims_, antialias_, transparent, keepsScene_, keepsPaths_}) form_->addRow(QString(), box);
    form_->addRow(buttons);

    connect(kind_, &QComboBox::currentIndexChanged, this, &ExportDialog::showKind);
    connect(kind_, &QComboBox::currentIndexChanged, copy, [this, copy] { copy->setEnabled(!movie()); });
    connect(views, &QComboBox::currentIndexChanged, this, [this](int index) {
        project_.views.layout = static_cast<Layout>(index);
        showKind();
    });
    // The keyframes say how long they take.
    connect(rate_, &QSpinBox::valueChanged, this, [this] {
        if (movie() == MovieKind::Keyframes) showKind();
    });
    connect(keepsScene_, &QCheckBox::toggled, keepsPaths_, &QWidget::setEnabled);
    connect(transparent, &QCheckBox::toggled, this,
            [this](bool isOn) { project_.rendering.background.a = isOn ? 0 : 1; });
    connect(copy, &QPushButton::clicked, this, &ExportDialog::copyChosen);
    connect(copy, &QPushButton::clicked, this, &QDialog::reject);
    copy->setEnabled(!movie());
    showKind();
}

void ExportDialog::addSizeRows(glm::ivec2 start) {
    auto* usual = named("usualSize", new QComboBox);
    usual->addItem(tr("The view's shape"), QSize(start.x, start.y));
    usual->addItem(tr("Full HD"), QSize(1920, 1080));
    usual->addItem(tr("4K"), QSize(3840, 2160));
    usual->addItem(tr("Square"), QSize(2048, 2048));
    usual->addItem(tr("Any shape"));
    const auto link = [this, usual](QSpinBox* leader, QSpinBox* follower) {
        connect(leader, &QSpinBox::valueChanged, this, [=, this](int pixels) {
            const QSizeF shape =
                leader == width_ ? usual->currentData().toSize() : usual->currentData().toSize().transposed();
            const QSignalBlocker quiet(follower);
            if (!shape.isEmpty()) follower->setValue(qRound(pixels * shape.height() / shape.width()));
        });
    };
    link(width_, height_);
    link(height_, width_);
    connect(usual, &QComboBox::currentIndexChanged, this, [this, usual] {
        const QSize chosen = usual->currentData().toSize();
        if (chosen.isEmpty()) return;
        width_->setValue(chosen.width());
        height_->setValue(chosen.height());
    });
    form_->addRow(tr("Size"), rowOf({usual, width_, height_}));
}

void ExportDialog::addOverlayRow() {
    // These help to find a place, and are seldom wanted in a figure.
    Overlays& shown = project_.annotations.overlays;
    shown.crosshair = shown.sliceInfo = shown.cropBox = false;
    auto* grid = new QGridLayout;
    for (const Setting<Project>& overlay : overlaySettings()) {
        auto* box = named(objectNameOf(overlay.name), new QCheckBox(overlay.row.title));
        box->setChecked(overlay.get(project_).toBool());
        connect(box, &QCheckBox::toggled, this, [this, &overlay](bool isOn) { overlay.set(project_, isOn); });
        grid->addWidget(box, grid->count() / 3, grid->count() % 3);
    }
    form_->addRow(tr("Show"), grid);
}

std::optional<MovieKind> ExportDialog::movie() const {
    const int kind = kind_->currentData().toInt();
    return kind < 0 ? std::nullopt : std::optional(static_cast<MovieKind>(kind));
}

void ExportDialog::showKind() {
    form_->setRowVisible(dotsPerInch_, !movie());
    form_->setRowVisible(trims_, !movie());
    for (QSpinBox* box : {frames_, rate_}) form_->setRowVisible(box, movie().has_value());
    if (!movie()) return;
    try {
        frames_->setValue(naturalFrameCount(project_, *movie(), rate_->value()));
    } catch (const Error&) { // only movies that can be made are offered, so this one is too long
        frames_->setValue(frames_->maximum());
    }
}

ExportOptions ExportDialog::options() const {
    return {.size = {width_->value(), height_->value()},
            .antialias = antialias_->isChecked() ? 2 : 1,
            .dotsPerInch = static_cast<double>(dotsPerInch_->value()),
            .leavesSceneOut = !keepsScene_->isChecked(),
            .keepsPaths = keepsPaths_->isChecked(),
            .movie = movie(),
            .frames = frames_->value(),
            .framesPerSecond = static_cast<double>(rate_->value()),
            .trims = trims_->isChecked() && !movie()};
}

} // namespace voxray
