#include "app/gui/dialogs/scan_dialog.hpp"

#include "app/formats/readers/hdf5/stored_scan.hpp"
#include "app/gui/dialogs/dialog_parts.hpp"
#include "app/gui/dialogs/file_dialogs.hpp"
#include "app/gui/task.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/scene/source.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSlider>

namespace voxray {
namespace {

constexpr int previewSide = 420;
constexpr int ownGeometry = 3; ///< among the kinds

} // namespace

ScanDialog::ScanDialog(ScanFiles files, DeviceSupply device, QWidget& window)
    : QDialog(&window), files_(std::move(files)), previewer_(std::make_shared<ScanPreview>(std::move(device))),
      form_(new QFormLayout), picture_(plainLabel({}, "scanSlice")), summary_(replyLabel()) {
    setWindowTitle(tr("Reconstruct"));
    picture_->setFixedSize(previewSide, previewSide);
    picture_->setAlignment(Qt::AlignCenter);
    summary_->setMinimumHeight(4 * fontMetrics().lineSpacing());
    form_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    form_->setHorizontalSpacing(10);
    form_->setVerticalSpacing(7);
    addFileRows();
    addGeometryRows();
    addCorrectionRows();

    QDialogButtonBox* const buttons = buttonsFor(this);
    start_ = named("reconstruct", buttons->addButton(tr("Reconstruct"), QDialogButtonBox::AcceptRole));
    auto* grid = new QGridLayout(this);
    grid->setHorizontalSpacing(16);
    grid->setColumnMinimumWidth(1, fontMetrics().horizontalAdvance('0') * 46);
    grid->addWidget(picture_, 0, 0, Qt::AlignTop);
    grid->addLayout(form_, 0, 1, Qt::AlignTop);
    grid->addWidget(summary_, 1, 0, 1, 2);
    grid->addWidget(buttons, 2, 0, 1, 2);
    if (showOwnParts() && !files_.flags.contains("geometry")) geometryKind_->setCurrentIndex(ownGeometry);

    pool_.setMaxThreadCount(1);
    rest_.setSingleShot(true);
    connect(&rest_, &QTimer::timeout, this, &ScanDialog::preview);
    previewSoon();
}

QWidget* ScanDialog::addPath(const char* id, const QString& title, const QString& path,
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

QWidget* ScanDialog::addFlagPath(const char* flag, const QString& title) {
    return addPath(flag, title, files_.flags.value(flag),
                   [=, this](const QStringList& paths) { setFlag(flag, paths.value(0)); });
}

QWidget* ScanDialog::addFlagText(const char* flag, const QString& title, const QString& hint) {
    auto* edit = named(flag, new QLineEdit(files_.flags.value(flag)));
    edit->setPlaceholderText(hint);
    connect(edit, &QLineEdit::textChanged, this,
            [=, this](const QString& text) { setFlag(flag, text.trimmed().isEmpty() ? QString() : text.trimmed()); });
    form_->addRow(title, edit);
    return edit;
}

void ScanDialog::addFlagSwitch(const char* flag, const QString& title, bool isInverse) {
    auto* box = named(flag, new QCheckBox(title));
    box->setChecked(isInverse);
    connect(box, &QCheckBox::toggled, this,
            [=, this](bool isOn) { setFlag(flag, isOn != isInverse ? "" : QString()); });
    form_->addRow(QString(), box);
}

void ScanDialog::addFileRows() {
    addPath("projections", tr("Projections"), pathStandingFor(files_.projections),
            [this](const QStringList& paths) {
                files_.projections = paths;
                if (showOwnParts()) geometryKind_->setCurrentIndex(ownGeometry);
                setFlag("centre", QString());
            })
        ->findChild<QLineEdit*>()
        ->setPlaceholderText(tr("as the geometry says"));
    addFlagPath("flat", tr("Flat"));
    addFlagPath("dark", tr("Dark"));
    addFlagText("white", tr("White level"), tr("without a flat; none for line integrals"));
}

bool ScanDialog::showOwnParts() {
    const bool hasOwn = files_.projections.size() == 1 && holdsStoredScan(files_.projections.front());
    for (const char* flag : {"flat", "dark"})
        findChild<QLineEdit*>(flag)->setPlaceholderText(hasOwn ? tr("the scan's own") : tr("none"));
    return hasOwn;
}

void ScanDialog::addGeometryRows() {
    QComboBox* const kind = geometryKind_ = named("geometryKind", new QComboBox);
    kind->addItems({tr("From a file"), tr("Circular cone beam"), tr("Parallel beam"), tr("The scan's own")});
    form_->addRow(tr("Geometry"), kind);
    // Each row, and the kinds that have it, as bits.
    const std::vector<std::pair<QWidget*, int>> rows{
        {addFlagPath("geometry", tr("File")), 1},
        {addFlagText("source-distance", tr("Source to axis"), tr("mm")), 2},
        {addFlagText("detector-distance", tr("Source to detector"), tr("mm")), 2},
        {addFlagText("pixel", tr("Pixel"), tr("mm; as the projections say")), 14},
        {addFlagText("arc", tr("Arc"), tr("degrees; negative if clockwise")), 6}};
    const auto showKind = [=, this](int index) {
        for (const auto& [row, kinds] : rows) {
            const bool isUsed = (kinds >> index & 1) != 0;
            form_->setRowVisible(row, isUsed);
            if (isUsed) continue;
            auto* edit = kinds == 1 ? row->findChild<QLineEdit*>() : static_cast<QLineEdit*>(row);
            edit->clear();
            files_.flags.remove(edit->objectName());
        }
        setFlag("parallel", index == 2 ? "" : QString());
    };
    kind->setCurrentIndex(files_.flags.contains("geometry") ? 0 : 1);
    showKind(kind->currentIndex());
    connect(kind, &QComboBox::currentIndexChanged, this, showKind);
}

void ScanDialog::addCorrectionRows() {
    centre_ = named("centre", new QDoubleSpinBox);
    centre_->setRange(0, 1e6);
    centre_->setSingleStep(0.25);
    centre_->setKeyboardTracking(false);
    centre_->setToolTip(tr("The detector's column at which the rotation axis shows"));
    QToolButton* const find = textButton("findCentre", tr("Find"));
    connect(centre_, &QDoubleSpinBox::valueChanged, this,
            [this](double column) { setFlag("centre", QString::number(column, 'g', 9)); });
    connect(find, &QToolButton::clicked, this, [this] { setFlag("centre", "auto"); });
    form_->addRow(tr("Centre of rotation"), rowOf({centre_, find}));

    auto* filter = named("filter", new QComboBox);
    filter->addItems({tr("Ramp (sharpest)"), tr("Shepp-Logan"), tr("Hann (smoothest)")});
    connect(filter, &QComboBox::currentIndexChanged, this, [this](int index) {
        setFlag("filter", QStringList{"ramp", "shepp-logan", "hann"}[index]);
    });
    form_->addRow(tr("Filter"), filter);

    auto* hardening = named("beam-hardening", new QSlider(Qt::Horizontal));
    hardening->setRange(0, 100);
    hardening->setToolTip(tr("Raise it until the middle of even matter is as bright as its rim"));
    connect(hardening, &QSlider::valueChanged, this, [this](int position) {
        setFlag("beam-hardening", position == 0 ? QString() : "1," + QString::number(position / 200.0));
    });
    form_->addRow(tr("Beam hardening"), hardening);

    addFlagText("voxel", tr("Voxel"), tr("mm; as fine as the pixels"));
    addFlagSwitch("rings", tr("Remove rings"), false);
    addFlagSwitch("no-mask", tr("Hide what some views miss"), true);
}

void ScanDialog::setFlag(const QString& flag, const QString& text) {
    if (text.isNull()) {
        files_.flags.remove(flag);
    } else {
        files_.flags[flag] = text;
    }
    previewSoon();
}

void ScanDialog::previewSoon() {
    if (start_ == nullptr) return;
    start_->setEnabled(false);
    rest_.start(60);
}

// One that is under way may finish, so that a dragged slider shows its effect and the scan is not read again.
void ScanDialog::preview() {
    if (previewing_.isRunning()) return rest_.start(30);
    if (picture_->pixmap().isNull()) picture_->setText(tr("Reading the scan…"));
    const QFuture<ScanSlice> task =
        startTask(pool_, [previewer = previewer_, files = files_](const Progress& progress) {
            return previewer->sliceOf(files, progress);
        });
    whenFinished(
        task, this, [this](const ScanSlice& slice) { showSlice(slice); },
        [this](const QString& message) {
            picture_->clear();
            setReply(*summary_, message, true);
        });
    previewing_ = QFuture<void>(task);
}

void ScanDialog::showSlice(const ScanSlice& slice) {
    QPixmap shown = QPixmap::fromImage(
        slice.picture.scaled(picture_->size() * devicePixelRatioF(), Qt::KeepAspectRatio, Qt::SmoothTransformation));
    shown.setDevicePixelRatio(devicePixelRatioF());
    picture_->setPixmap(shown);
    setReply(*summary_, slice.summary, false);
    if (slice.files.flags != files_.flags || slice.files.projections != files_.projections) return;
    // A centre that was found is kept as its number.
    if (slice.hasFoundCentre) files_.flags["centre"] = QString::number(slice.axisColumn, 'g', 9);
    const QSignalBlocker quiet(centre_);
    centre_->setValue(slice.axisColumn);
    start_->setEnabled(true);
}

} // namespace voxray
