#include "app/gui/dialogs/scan_dialog.hpp"

#include "app/formats/readers/hdf5/stored_scan.hpp"
#include "app/gui/dialogs/dialog_parts.hpp"
#include "app/gui/dialogs/file_dialogs.hpp"
#include "app/gui/task.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/gui/widgets/form_layout.hpp"
#include "app/project/sources/source.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLineEdit>
#include <QPushButton>
#include <QSlider>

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
      form_(new FormLayout), picture_(plainLabel({}, "scanSlice")), summary_(replyLabel()) {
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

void ScanDialog::addChoice(const QString& name) {
    const Setting<ScanSettings>& setting = scanSetting(name);
    auto* box = named(name, new QComboBox);
    box->addItems(setting.row.choiceTitles);
    connect(box, &QComboBox::currentIndexChanged, this, [this, &setting](int index) {
        setting.set(files_.settings, setting.choices[index]);
        previewSoon();
    });
    form_->addRow(setting.row.title, box);
}

void ScanDialog::addFileRows() {
    addPath("projections", tr("Projections"), pathStandingFor(files_.projections),
            [this](const QStringList& paths) {
                files_.projections = paths;
                if (showOwnParts()) geometryKind_->setCurrentIndex(ownGeometry);
                files_.settings.reconstruction.centreColumn.reset();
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
    kind->addItems({tr("From a file"), tr("Circular cone beam"), tr("Parallel beam"), tr("The scan's own")});
    form_->addRow(tr("Geometry"), kind);
    // Each row, and the kinds that have it, as bits.
    const std::vector<std::pair<QWidget*, int>> rows{{addPathOf("geometry"), 1},
                                                     {addText("source-distance", tr("mm")), 2},
                                                     {addText("detector-distance", tr("mm")), 2},
                                                     {addText("pixel", tr("mm; as the projections say")), 14},
                                                     {addText("arc", tr("degrees; negative if clockwise")), 6}};
    const auto showKind = [=, this](int index) {
        for (const auto& [row, kinds] : rows) {
            const bool isUsed = (kinds >> index & 1) != 0;
            form_->setRowVisible(row, isUsed);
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

void ScanDialog::addCorrectionRows() {
    centre_ = named("centre", new QDoubleSpinBox);
    const Declaration& centre = scanSetting("centre");
    centre_->setRange(centre.bounds.low, centre.bounds.high);
    centre_->setSingleStep(0.25);
    centre_->setKeyboardTracking(false);
    centre_->setToolTip(tr("The detector's column at which the rotation axis shows"));
    QToolButton* const find = textButton("findCentre", tr("Find"));
    const auto setCentre = [this](std::optional<double> column) {
        files_.settings.reconstruction.centreColumn = column;
        files_.settings.reconstruction.findsCentre = !column;
        previewSoon();
    };
    connect(centre_, &QDoubleSpinBox::valueChanged, this, setCentre);
    connect(find, &QToolButton::clicked, this, [setCentre] { setCentre(std::nullopt); });
    form_->addRow(centre.row.title, rowOf({centre_, find}));
    addChoice("filter");

    auto* hardening = named("beam-hardening", new QSlider(Qt::Horizontal));
    hardening->setRange(0, 100);
    hardening->setToolTip(tr("Raise it until the middle of an even material is as bright as its edge"));
    connect(hardening, &QSlider::valueChanged, this, [this](int position) {
        files_.settings.reconstruction.filtering.hardening = {1, position / 200.0};
        previewSoon();
    });
    form_->addRow(scanSetting("beam-hardening").row.title, hardening);
    addText("voxel", tr("mm; as fine as the pixels"));
    addSwitch("rings");
    addSwitch("no-mask");
}

void ScanDialog::previewSoon() {
    if (start_ == nullptr) return;
    start_->setEnabled(false);
    rest_.start(60);
}

// One that is under way may finish, so that a dragged slider shows its effect and the scan is not read again.
void ScanDialog::preview() {
    if (previewing_.isRunning()) return rest_.start(30);
    if (!mistakes_.isEmpty()) {
        picture_->clear();
        return setReply(*summary_, mistakes_.first(), true);
    }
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
    if (slice.files != files_ || !mistakes_.isEmpty()) return;
    // A centre that was found is kept as its number.
    if (slice.hasFoundCentre) scanSetting("centre").set(files_.settings, slice.axisColumn);
    const QSignalBlocker quiet(centre_);
    centre_->setValue(slice.axisColumn);
    start_->setEnabled(true);
}

} // namespace voxray
