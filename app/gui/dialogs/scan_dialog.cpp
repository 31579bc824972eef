#include "app/gui/dialogs/scan_dialog.hpp"

#include "app/formats/scans/stored_scan.hpp"
#include "app/gui/dialogs/dialog_parts.hpp"
#include "app/gui/dialogs/file_dialogs.hpp"
#include "app/gui/task.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/gui/widgets/form_layout.hpp"
#include "app/gui/widgets/number_slider.hpp"
#include "app/project/sources/source.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLineEdit>
#include <QPushButton>
#include <QTabWidget>

namespace voxray {
namespace {

constexpr int previewSide = 420;
constexpr int ownGeometry = 3; ///< among the kinds

const Setting<ScanSettings>& scanSetting(const QString& name) {
    return *findSetting(scanSettings(), name);
}

} // namespace

ScanDialog::ScanDialog(ScanFiles files, DeviceSupply device, QWidget& window)
    : QDialog(&window), files_(std::move(files)), previewer_(std::make_shared<ScanPreview>(std::move(device))),
      picture_(plainLabel({}, "scanSlice")), summary_(replyLabel()),
      slice_(named("previewedSlice", new NumberSlider({}, 1, 1))) {
    setWindowTitle(tr("Reconstruct"));
    picture_->setFixedSize(previewSide, previewSide);
    picture_->setAlignment(Qt::AlignCenter);
    summary_->setMinimumHeight(4 * fontMetrics().lineSpacing());
    slice_->setEnabled(false);
    connect(slice_, &NumberSlider::changed, this, &ScanDialog::previewSoon);
    auto* tabs = named("tabs", new QTabWidget(this));
    tabs->setDocumentMode(true);
    const auto addPage = [&](const QString& title) {
        auto* page = new QWidget;
        form_ = new FormLayout(page);
        form_->setContentsMargins(0, 10, 0, 0);
        form_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
        form_->setHorizontalSpacing(10);
        form_->setVerticalSpacing(7);
        tabs->addTab(page, title);
    };
    addPage(tr("Scan"));
    addFileRows();
    addGeometryRows();
    addAxisRows();
    addMethodRows();
    addPage(tr("Corrections"));
    addCorrectionRows();

    QDialogButtonBox* const buttons = buttonsFor(this);
    start_ = named("reconstruct", buttons->addButton(tr("Reconstruct"), QDialogButtonBox::AcceptRole));
    auto* grid = new QGridLayout(this);
    grid->setHorizontalSpacing(16);
    grid->setColumnMinimumWidth(1, fontMetrics().horizontalAdvance('0') * 46);
    grid->addWidget(picture_, 0, 0, Qt::AlignTop);
    grid->addWidget(rowOf({plainLabel(tr("Slice")), slice_}), 1, 0, Qt::AlignTop);
    grid->addWidget(tabs, 0, 1, 2, 1);
    grid->addWidget(summary_, 2, 0, 1, 2);
    grid->addWidget(buttons, 3, 0, 1, 2);
    if (showOwnParts() && files_.settings.geometry.file.isEmpty()) geometryKind_->setCurrentIndex(ownGeometry);

    pool_.setMaxThreadCount(1);
    rest_.setSingleShot(true);
    connect(&rest_, &QTimer::timeout, this, &ScanDialog::preview);
    previewSoon();
}

QWidget* ScanDialog::addPath(const QString& id, const QString& title, const QString& path,
                             const std::function<void(const QStringList&)>& chosen) {
    auto* shown = named(id, new QLineEdit(QFileInfo(path).fileName()));
    shown->setReadOnly(true);
    shown->setPlaceholderText(tr("none"));
    const auto take = [=](const QStringList& paths) {
        shown->setText(QFileInfo(pathStandingFor(paths)).fileName());
        chosen(paths);
    };
    auto *browse = named("browse", new QToolButton), *clear = new QToolButton;
    browse->setIcon(QIcon(":/icons/open.svg"));
    browse->setToolTip(tr("Choose…"));
    clear->setIcon(QIcon(":/icons/close.svg"));
    clear->setToolTip(tr("Leave out"));
    connect(browse, &QToolButton::clicked, this,
            [=, this] { askForPaths(*this, title, QFileDialog::ExistingFiles, {}, take); });
    connect(clear, &QToolButton::clicked, this, [=] { take({}); });
    QWidget* const row = rowOf({shown, browse, clear});
    form_->addRow(title, row);
    return row;
}

QWidget* ScanDialog::addPathOf(const QString& name) {
    const Setting<ScanSettings>& setting = scanSetting(name);
    return addPath(name, setting.row.title, setting.get(files_.settings).toString(),
                   [this, &setting](const QStringList& paths) {
                       setting.set(files_.settings, paths.value(0));
                       previewSoon();
                   });
}

QWidget* ScanDialog::addText(const QString& name, const QString& hint) {
    const Setting<ScanSettings>& setting = scanSetting(name);
    auto* edit = named(name, new QLineEdit(setting.get(files_.settings).toVariant().toString()));
    edit->setPlaceholderText(hint);
    connect(edit, &QLineEdit::textChanged, this, [this, &setting](const QString& text) {
        mistakes_.remove(setting.name);
        try {
            setting.set(files_.settings, text.trimmed().isEmpty() ? setting.defaultValue : setting.fromText(text));
        } catch (const Error& error) {
            mistakes_[setting.name] = setting.row.title + ": " + inWindowTerms(error);
        }
        previewSoon();
    });
    form_->addRow(setting.row.title, edit);
    return edit;
}

void ScanDialog::addSwitch(const QString& name) {
    const Setting<ScanSettings>& setting = scanSetting(name);
    auto* box = named(name, new QCheckBox(setting.row.title));
    connect(box, &QCheckBox::toggled, this, [this, &setting](bool isOn) {
        setting.set(files_.settings, isOn);
        previewSoon();
    });
    form_->addRow(QString(), box);
}

QComboBox* ScanDialog::addChoice(const QString& name) {
    const Setting<ScanSettings>& setting = scanSetting(name);
    auto* box = named(name, new QComboBox);
    box->addItems(setting.row.choiceTitles);
    connect(box, &QComboBox::currentIndexChanged, this, [this, &setting](int index) {
        setting.set(files_.settings, setting.choices[index]);
        previewSoon();
    });
    form_->addRow(setting.row.title, box);
    return box;
}

QDoubleSpinBox* ScanDialog::spinBoxOf(const QString& name, double step) {
    const Setting<ScanSettings>& setting = scanSetting(name);
    auto* box = named(name, new QDoubleSpinBox);
    box->setRange(setting.bounds.low, setting.bounds.high);
    box->setSingleStep(step);
    box->setKeyboardTracking(false);
    connect(box, &QDoubleSpinBox::valueChanged, this, [this, &setting](double value) {
        setting.set(files_.settings, value);
        previewSoon();
    });
    return box;
}

void ScanDialog::addFileRows() {
    addPath("projections", tr("Projections"), pathStandingFor(files_.projections),
            [this](const QStringList& paths) {
                files_.projections = paths;
                if (showOwnParts()) geometryKind_->setCurrentIndex(ownGeometry);
                files_.settings.reconstruction.centreColumn.reset();
                files_.settings.reconstruction.tiltDegrees.reset();
                previewSoon();
            })
        ->findChild<QLineEdit*>()
        ->setPlaceholderText(tr("as the geometry says"));
    addPathOf("flat");
    addPathOf("dark");
    addText("white", tr("without a flat; none for line integrals"));
}

bool ScanDialog::showOwnParts() {
    const bool hasOwn = files_.projections.size() == 1 && holdsStoredScan(files_.projections.front());
    for (const char* name : {"flat", "dark"})
        findChild<QLineEdit*>(name)->setPlaceholderText(hasOwn ? tr("the scan's own") : tr("none"));
    return hasOwn;
}

void ScanDialog::addGeometryRows() {
    QComboBox* const kind = geometryKind_ = named("geometryKind", new QComboBox);
    kind->addItems({tr("From a file"), tr("Circular cone beam"), tr("Parallel beam"), tr("The scan's own"),
                    tr("Helical cone beam"), tr("Cone-beam laminography")});
    form_->addRow(tr("Geometry"), kind);
    // Each row, and the kinds that have it, as bits.
    const std::vector<std::pair<QWidget*, int>> rows{
        {addPathOf("geometry"), 0b000001},
        {addText("source-distance", tr("mm")), 0b110010},
        {addText("detector-distance", tr("mm")), 0b110010},
        {addText("pixel", tr("mm; as the projections say")), 0b111110},
        {addText("arc", tr("degrees; negative if clockwise")), 0b110110},
        {addText("pitch", tr("mm for each turn")), 0b010000},
        {addText("laminography", tr("degrees that the axis leans to the source")), 0b100000}};
    const auto showKind = [=, this, form = form_](int index) {
        for (const auto& [row, kinds] : rows) {
            const bool isUsed = (kinds >> index & 1) != 0;
            form->setRowVisible(row, isUsed);
            if (isUsed) continue;
            (kinds == 1 ? row->findChild<QLineEdit*>() : static_cast<QLineEdit*>(row))->clear();
        }
        if (index != 0) files_.settings.geometry.file.clear();
        files_.settings.geometry.isParallel = index == 2;
        previewSoon();
    };
    kind->setCurrentIndex(files_.settings.geometry.file.isEmpty() ? 1 : 0);
    showKind(kind->currentIndex());
    connect(kind, &QComboBox::currentIndexChanged, this, showKind);
}

void ScanDialog::addAxisRows() {
    centre_ = spinBoxOf("centre", 0.25);
    centre_->setToolTip(tr("The detector's column at which the rotation axis shows"));
    tilt_ = spinBoxOf("axis-tilt", 0.05);
    tilt_->setDecimals(3);
    tilt_->setSuffix("°");
    QToolButton* const find = textButton("findCentre", tr("Find"));
    find->setToolTip(tr("Find the centre and the tilt"));
    connect(find, &QToolButton::clicked, this, [this] {
        scanSetting("centre").set(files_.settings, "auto");
        files_.settings.reconstruction.tiltDegrees.reset();
        previewSoon();
    });
    form_->addRow(scanSetting("centre").row.title, rowOf({centre_, find}));
    form_->addRow(scanSetting("axis-tilt").row.title, tilt_);
}

void ScanDialog::addMethodRows() {
    method_ = addChoice("method");
    QWidget* const filter = addChoice("filter");
    auto* const iterations = static_cast<QLineEdit*>(addText("iterations", tr("as many as the scan needs")));
    const Setting<ScanSettings>& declared = scanSetting("strength");
    auto* strength = named(
        "strength",
        new NumberSlider({.slid = *declared.row.slider, .allowed = declared.bounds, .unit = "×", .isLogarithmic = true},
                         0.01, 1));
    strength->setToolTip(tr("At 1 the smoothing suits the scan's noise"));
    connect(strength, &NumberSlider::changed, this, [this](double value) {
        files_.settings.reconstruction.iterating.strength = value;
        previewSoon();
    });
    form_->addRow(declared.row.title, strength);
    showRowsOf_ = [=, this, form = form_](Method method) {
        form->setRowVisible(filter, method == Method::Fdk);
        form->setRowVisible(iterations, method != Method::Fdk);
        form->setRowVisible(strength, method == Method::Tv);
        if (method == Method::Fdk) iterations->clear();
        files_.settings.reconstruction.iterating.strength = method == Method::Tv ? strength->value() : 1;
    };
    showRowsOf_(Method::Fdk);
    connect(method_, &QComboBox::currentIndexChanged, this,
            [this](int index) { showRowsOf_(static_cast<Method>(index)); });
    addText("every", {})->setToolTip(tr("2 takes every second view"));
    addText("voxel", tr("mm; as fine as the pixels"));
}

void ScanDialog::addCorrectionRows() {
    auto* hardening = named("beam-hardening", new NumberSlider({.slid = {0, 0.5}, .allowed = {0, 100}}, 0.005, 0));
    hardening->setToolTip(tr("Raise it until the middle of an even material is as bright as its edge"));
    connect(hardening, &NumberSlider::changed, this, [this](double value) {
        files_.settings.reconstruction.hardening = {1, value};
        previewSoon();
    });
    form_->addRow(scanSetting("beam-hardening").row.title, hardening);
    addSwitch("rings");
    addSwitch("no-mask");
    addText("paganin", tr("none; or such as 300"));
    addText("energy", tr("keV"));
    addText("propagation", tr("mm from the axis to the detector"));
}

void ScanDialog::cancelPreview() {
    previewing_.cancel();
    awaitsAnswer_ = false;
}

void ScanDialog::previewSoon() {
    if (start_ == nullptr) return;
    start_->setEnabled(false);
    if (isIterating_) cancelPreview();
    rest_.start(60);
}

// FDK's that is under way may finish, so that a dragged slider shows its effect and the scan is not read again.
void ScanDialog::preview() {
    if (awaitsAnswer_) return rest_.start(30);
    start_->setEnabled(false);
    isIterating_ = false;
    if (!mistakes_.isEmpty()) return showFailure(mistakes_.first());
    if (picture_->pixmap().isNull()) picture_->setText(tr("Reading the scan…"));
    const QFuture<ScanOutline> task =
        startTask(pool_, [previewer = previewer_, files = files_](const Progress& progress) {
            return previewer->outlineOf(files, progress);
        });
    whenFinished(task, this, std::bind_front(&ScanDialog::showOutline, this),
                 std::bind_front(&ScanDialog::showFailure, this));
    previewing_ = QFuture<void>(task);
    awaitsAnswer_ = true;
}

void ScanDialog::showFailure(const QString& message) {
    awaitsAnswer_ = false;
    picture_->clear();
    setReply(*summary_, message, true);
}

void ScanDialog::showOutline(const ScanOutline& outline) {
    if (outline.slices != slices_) {
        const double share = slices_ > 0 ? (slice_->value() - 0.5) / slices_ : 0.5;
        slices_ = outline.slices;
        slice_->setScale({.slid = {1, static_cast<double>(slices_)}, .allowed = {1, static_cast<double>(slices_)}});
        slice_->setValue(std::floor(share * slices_) + 1);
        slice_->setEnabled(true);
    }
    if (outline.files == files_ && mistakes_.isEmpty()) {
        // What was found is kept as its numbers.
        if (outline.foundCentre) scanSetting("centre").set(files_.settings, outline.axisColumn);
        if (outline.foundCentre && outline.foundCentre->tiltDegrees)
            files_.settings.reconstruction.tiltDegrees = outline.foundCentre->tiltDegrees;
        const QSignalBlocker quietCentre(centre_), quietTilt(tilt_), quietMethod(method_);
        centre_->setValue(outline.axisColumn);
        tilt_->setValue(outline.axisTiltDegrees + 0.0);
        method_->setCurrentIndex(static_cast<int>(outline.method));
        showRowsOf_(outline.method);
    }
    // Any change since has started the timer.
    const auto allowStart = [this] { start_->setEnabled(!rest_.isActive()); };
    // Nobody need wait for a slice that iterates.
    isIterating_ = outline.method != Method::Fdk;
    if (isIterating_) allowStart();
    setReply(*summary_, outline.summary + (isIterating_ ? tr("\nIterating on the slice…") : QString()), false);
    const QFuture<QImage> task =
        startTask(pool_, [previewer = previewer_, slice = static_cast<int>(slice_->value()) - 1](
                             const Progress& progress) { return previewer->pictureOf(slice, progress); });
    const auto show = [=, this](const QImage& picture) {
        QPixmap shown = QPixmap::fromImage(
            picture.scaled(picture_->size() * devicePixelRatioF(), Qt::KeepAspectRatio, Qt::SmoothTransformation));
        shown.setDevicePixelRatio(devicePixelRatioF());
        picture_->setPixmap(shown);
        setReply(*summary_, outline.summary, false);
        awaitsAnswer_ = false;
        allowStart();
    };
    whenFinished(task, this, show, std::bind_front(&ScanDialog::showFailure, this));
    previewing_ = QFuture<void>(task);
    if (isIterating_ && rest_.isActive()) cancelPreview();
}

} // namespace voxray
