#include "app/gui/dialogs/statistics_dialog.hpp"

#include "app/gui/widgets/controls.hpp"
#include "app/project/operations/measure.hpp"

#include <QAbstractTableModel>
#include <QClipboard>
#include <QDialog>
#include <QDialogButtonBox>
#include <QGuiApplication>
#include <QHeaderView>
#include <QPushButton>
#include <QTableView>
#include <QTimer>

namespace voxray {
namespace {

/// A model, since a segmentation may have tens of thousands of labels.
class StatisticsModel : public QAbstractTableModel {
public:
    const StatisticsTable& table() const { return table_; }

    void show(StatisticsTable table) {
        beginResetModel();
        table_ = std::move(table);
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(table_.rows.size());
    }
    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(titles().size());
    }

    QVariant headerData(int column, Qt::Orientation /*orientation*/, int role) const override {
        if (role == Qt::TextAlignmentRole) return alignmentOf(column);
        return role == Qt::DisplayRole ? titles().value(column) : QVariant();
    }

    QVariant data(const QModelIndex& cell, int role) const override {
        if (role == Qt::TextAlignmentRole) return alignmentOf(cell.column());
        if (role != Qt::DisplayRole) return {};
        const StatisticsRow& row = table_.rows[cell.row()];
        const auto& [voxels, volume, mean, deviation, range] = row.statistics;
        if (cell.column() < 2) return cell.column() == 0 ? row.layer : row.region;
        if (cell.column() > 3 && range.isEmpty()) return {};
        const double number = std::array{voxels, volume, mean, deviation, range.low, range.high}[cell.column() - 2];
        const bool isLarge = std::abs(number) >= 1e5 && std::abs(number) < 1e15;
        return QString::number(number, isLarge ? 'f' : 'g', isLarge ? 0 : 6);
    }

private:
    static QVariant alignmentOf(int column) {
        return (Qt::AlignVCenter | (column < 2 ? Qt::AlignLeft : Qt::AlignRight)).toInt();
    }

    QStringList titles() const {
        return {tr("Layer"),   tr("Region"),
                tr("Voxels"),  table_.unit.isEmpty() ? tr("Volume") : tr("Volume (%1)").arg(table_.unit + "³"),
                tr("Mean"),    tr("Deviation"),
                tr("Minimum"), tr("Maximum")};
    }

    StatisticsTable table_;
};

/// What the numbers depend on, so that looking around does not count them again.
Project measuredPartOf(const Project& project) {
    Project part{.world = project.world,
                 .layers = project.layers,
                 .views = {.timepoint = project.views.timepoint},
                 .cuts = project.cuts};
    for (Layer& layer : part.layers) layer.appearance = {};
    return part;
}

class StatisticsDialog : public QDialog {
public:
    StatisticsDialog(const Document& document, RenderThread& thread, QWidget& window)
        : QDialog(&window), document_(document), device_(thread.siblingSupply()) {
        setObjectName("statisticsDialog");
        setWindowTitle(tr("Statistics"));
        setAttribute(Qt::WA_DeleteOnClose);
        layOut();
        pool_.setMaxThreadCount(1);
        rest_.setSingleShot(true);
        connect(&rest_, &QTimer::timeout, this, &StatisticsDialog::count);
        document.watch(
            this, [&] { return std::pair(measuredPartOf(document.project()), document.layerIndex()); },
            [this] { countIn(200); });
        countIn(0);
    }

    ~StatisticsDialog() override { counting_.cancel(); }

private:
    void layOut() {
        view_->setModel(&model_);
        view_->verticalHeader()->hide();
        view_->setShowGrid(false);
        view_->setWordWrap(false);
        view_->setSelectionMode(QAbstractItemView::NoSelection);
        view_->setFocusPolicy(Qt::NoFocus);
        view_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
        view_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
        buttons->addButton(copy_, QDialogButtonBox::ActionRole);
        copy_->setShortcut(QKeySequence::Copy);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::close);
        connect(copy_, &QPushButton::clicked, this,
                [this] { QGuiApplication::clipboard()->setText(textOfTable(model_.table())); });
        auto* column = new QVBoxLayout(this);
        for (QWidget* widget : std::initializer_list<QWidget*>{caption_, view_, buttons}) column->addWidget(widget);
        caption_->setWordWrap(true);
        resize(fontMetrics().horizontalAdvance('0') * 112, fontMetrics().height() * 18);
    }

    /// Until then, the old numbers must not pass for the new ones.
    void countIn(int milliseconds) {
        counting_.cancel();
        caption_->setText(tr("Counting…"));
        view_->setEnabled(false);
        copy_->setEnabled(false);
        rest_.start(milliseconds);
    }

    void count() {
        const QFuture<StatisticsTable> task = startTask(
            pool_, [project = document_.project(), selected = document_.layerIndex(), device = device_](
                       const Progress& progress) { return statisticsOf(project, selected, device, progress); });
        const auto show = [this](const StatisticsTable& table) {
            if (rest_.isActive()) return;
            model_.show(table);
            const StatisticsRow first = table.rows.empty() ? StatisticsRow{} : table.rows.front();
            caption_->setText(first.measured.isEmpty() ? tr("No layer has values to measure")
                              : first.unitOfValue.isEmpty()
                                  ? tr("Values of %1").arg(first.measured)
                                  : tr("Values of %1, in %2").arg(first.measured, first.unitOfValue));
            view_->setEnabled(true);
            copy_->setEnabled(true);
        };
        whenFinished(task, this, show, [this](const QString& message) { caption_->setText(message); });
        counting_ = QFuture<void>(task);
    }

    const Document& document_;
    DeviceSupply device_;
    StatisticsModel model_;
    QLabel* caption_ = plainLabel({}, "quiet");
    QTableView* view_ = named("statisticsTable", new QTableView);
    QPushButton* copy_ = named("copyTable", new QPushButton(tr("Copy as Table")));
    QTimer rest_;
    QFuture<void> counting_;
    QThreadPool pool_;
};

} // namespace

void showStatistics(const Document& document, RenderThread& thread, QWidget& window) {
    auto* dialog = window.findChild<QDialog*>("statisticsDialog");
    if (dialog == nullptr || dialog->isHidden()) dialog = new StatisticsDialog(document, thread, window);
    dialog->show();
    dialog->raise();
}

} // namespace voxray
