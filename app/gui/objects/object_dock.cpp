#include "app/gui/objects/object_dock.hpp"

#include "app/gui/dialogs/file_dialogs.hpp"
#include "app/gui/objects/column_panel.hpp"
#include "app/gui/objects/object_view.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/project/cleaning/cleaner.hpp"
#include "app/project/layers/labels.hpp"
#include "app/project/sources/input_files.hpp"

#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDockWidget>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLineEdit>
#include <QMainWindow>
#include <QTimer>

namespace voxray {
namespace {

using SharedTable = std::shared_ptr<const RegionTable>;

/// What the table's numbers depend on.
struct TableSubject {
    MeasuredPart part;
    LayerId layer{};     ///< the label map, or else the selected layer
    SharedLabels labels; ///< null for the whole volume
    Cuts cuts;
    std::vector<int> timepoints;

    bool operator==(const TableSubject&) const = default;
};

SharedTable tableOfSubject(const Project& project, const TableSubject& subject, const DeviceSupply& device,
                           const Progress& progress) {
    report(progress, 0); // a newer one may be wanted by now
    const Layer& layer = *findLayer(project, subject.layer);
    const MeasuredLayers values = measuredLayersOf(project, layer);
    if (subject.labels)
        return std::make_shared<const RegionTable>(
            project.world, measureObjects(layer, values, subject.timepoints, device, progress), TableShape::Wide);
    std::vector<MeasuredRegions> measured;
    for (const Layer* one : values)
        for (const int timepoint : subject.timepoints)
            measured.push_back(
                measureVolume(project, *one, timepoint, device,
                              partOf(progress, measured.size(), values.size() * subject.timepoints.size())));
    return std::make_shared<const RegionTable>(project.world, std::move(measured), TableShape::Brief);
}

QString summaryOfListing(const Listing& listing) {
    const RegionTable& table = *listing.table;
    if (table.measured().empty()) return QDockWidget::tr("No layer has values to measure");
    if (!table.measured().front().shapes) return {};
    const std::size_t all = table.rows().size(), listed = listing.rows.size();
    QStringList parts{listed < all ? QDockWidget::tr("%L1 of %L2 objects").arg(listed).arg(all)
                      : all == 1   ? QDockWidget::tr("1 object")
                                   : QDockWidget::tr("%L1 objects").arg(all)};
    if (table.measured().size() > 1) parts.front() += QDockWidget::tr(", counted anew at each timepoint");
    const TableColumn *const volume = table.column("volume"), *const millilitres = table.column("millilitres");
    if (listed > 0 && table.measured().size() == 1) {
        const double inMillilitres = millilitres ? listing.volume * millilitres->number(0) / volume->number(0) : 0;
        parts.append(inMillilitres >= 0.1 ? textOfQuantity(inMillilitres) + " mL"
                                          : (textOfQuantity(listing.volume) + ' ' + volume->unit).trimmed());
    }
    if (const std::vector<ValuesInRegions>& values = table.measured().front().values; values.size() == 1)
        parts.append(QDockWidget::tr("values of %1").arg(values.front().name));
    return parts.join("  ·  ");
}

class ObjectDock : public QDockWidget {
public:
    ObjectDock(Document& document, RenderThread& thread, QWidget& window)
        : QDockWidget(tr("Objects"), &window), document_(document), device_(thread.siblingSupply()) {
        setObjectName("objectDock");
        setFeatures(DockWidgetClosable);
        setAttribute(Qt::WA_DeleteOnClose);
        layOut();
        pool_.setMaxThreadCount(1);
        rest_.setSingleShot(true);
        connect(&rest_, &QTimer::timeout, this, &ObjectDock::measure);
        // Old numbers must not pass for new ones, but painting must not make the table flicker.
        overdue_.setInterval(400);
        connect(&overdue_, &QTimer::timeout, this, [this] {
            view_->setEnabled(false);
            const int done = measuring_.isRunning() ? measuring_.progressValue() : 0;
            summary_->setText(tr("Measuring… %1 %").arg(100 * done / taskProgressSteps));
        });
        connect(&document, &Document::opened, this, [this] { list(std::nullopt); });
        connect(&document, &Document::changed, this, &ObjectDock::follow);
        connect(of_, &QComboBox::activated, this, [this] {
            const QVariant id = of_->currentData();
            list(id.isValid() ? std::optional(LayerId{id.toInt()}) : std::nullopt);
            follow();
        });
        connect(allTimepoints_, &QCheckBox::toggled, this, &ObjectDock::follow);
        connect(words_, &QLineEdit::textChanged, this, &ObjectDock::arrange);
        connect(panel_, &ColumnPanel::changed, this, &ObjectDock::arrange);
        connect(view_, &ObjectView::sortChanged, this, [this](const TableColumn& column) {
            column.type == CellType::Text ? arrange() : panel_->choose(column.key);
        });
        list(std::nullopt);
    }

    ~ObjectDock() override { measuring_.cancel(); }

    void listLikeliestLayer() {
        maps_.clear();
        selected_.reset();
        follow();
    }

private:
    void layOut() {
        const auto button = [this](const char* id, const QString& text, const QString& tip, void (ObjectDock::*run)()) {
            QToolButton* const made = textButton(id, text);
            made->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
            made->setToolTip(tip);
            connect(made, &QToolButton::clicked, this, run);
            return made;
        };
        isolate_ = button("showListedObjects", tr("Show Only These"),
                          tr("Switch the listed labels on, and all others off"), &ObjectDock::showOnlyListed);
        actions_ =
            rowOf({isolate_, button("copyTable", tr("Copy"), tr("Copy the listed rows, with tabs"), &ObjectDock::copy),
                   button("saveObjects", tr("Save CSV…"), tr("Save the listed rows"), &ObjectDock::askToSave)});
        auto* cross = named("closeObjects", new QToolButton);
        cross->setIcon(QIcon(":/icons/close.svg"));
        cross->setToolTip(tr("Close the table"));
        connect(cross, &QToolButton::clicked, this, &QWidget::close);
        const int digit = fontMetrics().horizontalAdvance('0');
        of_->setFixedWidth(26 * digit);
        words_->setPlaceholderText(tr("Name or number"));
        words_->setClearButtonEnabled(true);
        words_->setFixedWidth(18 * digit);
        summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

        auto* bar = new QWidget;
        auto* row = new QHBoxLayout(bar);
        row->setContentsMargins(8, 4, 6, 4);
        for (QWidget* widget : std::initializer_list<QWidget*>{of_, words_, allTimepoints_, summary_, actions_, cross})
            row->addWidget(widget, widget == summary_ ? 1 : 0);
        setTitleBarWidget(bar);
        setWidget(rowOf({view_, panel_}));
    }

    /// Nothing stands for the whole volume.
    void list(std::optional<LayerId> layer) {
        listed_ = layer;
        table_ = nullptr;
        subject_.reset();
        words_->clear();
        words_->setVisible(layer.has_value());
        isolate_->setVisible(layer.has_value());
        panel_->showLayer(layer);
        view_->showLayer(layer);
    }

    /// It goes to a label map that is selected, and else to the last visible one whenever they come or go.
    void followLayers() {
        std::vector<std::pair<LayerId, std::string>> maps;
        std::optional<LayerId> last, wanted = listed_;
        for (const Layer& layer : document_.project().layers) {
            if (!layer.labels()) continue;
            maps.emplace_back(layer.id, layer.name);
            if (layer.isVisible || !last) last = layer.id;
        }
        const Layer& selected = *document_.layer();
        const Layer* const listed = listed_ ? findLayer(document_.project(), *listed_) : nullptr;
        if ((listed == nullptr || !listed->labels()) && (listed_ || maps.size() != maps_.size())) wanted = last;
        if (std::exchange(selected_, selected.id) != selected.id && selected.labels()) wanted = selected.id;
        if (wanted != listed_) list(wanted);
        if (std::exchange(maps_, maps) != maps || of_->count() == 0) {
            of_->clear();
            for (const auto& [id, name] : maps) of_->addItem(QString::fromStdString(name), static_cast<int>(id));
            of_->addItem(tr("Whole volume and cuts"));
        }
        of_->setCurrentIndex(listed_ ? of_->findData(static_cast<int>(*listed_)) : of_->count() - 1);
    }

    void follow() {
        if (document_.layer() == nullptr) return;
        followLayers();
        const Project& project = document_.project();
        allTimepoints_->setVisible(project.timepoints() > 1);
        TableSubject now{.part = measuredPartOf(project),
                         .layer = listed_.value_or(document_.layer()->id),
                         .labels = listed_ ? findLayer(project, *listed_)->labels() : nullptr,
                         .cuts = listed_ ? Cuts() : project.cuts,
                         .timepoints = allTimepoints_->isChecked() ? countedUpTo(project.timepoints())
                                                                   : std::vector{project.views.timepoint}};
        if (subject_ == now) return;
        measuring_.cancel();
        table_ = nullptr;
        arrange();
        rest_.start(subject_ ? 150 : 0);
        subject_ = std::move(now);
    }

    void measure() {
        if (!subject_) return;
        const QFuture<SharedTable> task =
            startTask(pool_, std::bind_front(tableOfSubject, document_.project(), *subject_, device_));
        const auto show = [this, asked = subject_](const SharedTable& table) {
            if (asked != subject_) return;
            table_ = table;
            arrange();
        };
        whenFinished(task, this, show, [this](const QString& message) {
            overdue_.stop();
            view_->setEnabled(false);
            summary_->setText(message);
        });
        measuring_ = QFuture<void>(task);
    }

    /// Sorts and filters the table, once there is one.
    void arrange() {
        arranging_.cancel();
        const int turn = ++turns_;
        actions_->setEnabled(false);
        if (!overdue_.isActive()) overdue_.start();
        if (!table_) return;
        const ListingRequest request{words_->text().trimmed(), panel_->ranges(), view_->sortedBy(),
                                     view_->isDescending(), listed_ ? panel_->column() : QString()};
        const QFuture<Listing> task = startTask(pool_, [table = table_, request](const Progress& progress) {
            report(progress, 0);
            return listingOf(table, request);
        });
        whenFinished(task, this, [this, turn, request](const Listing& listing) {
            if (turn != turns_) return;
            overdue_.stop();
            view_->showListing(listing, request);
            view_->setEnabled(true);
            actions_->setEnabled(true);
            summary_->setText(summaryOfListing(listing));
            if (listed_) panel_->showListing(listing);
        });
        arranging_ = QFuture<void>(task);
    }

    void showOnlyListed() {
        const Listing& listing = view_->listing();
        document_.edit(tr("Show Labels"), [&](Project& project) {
            Layer& layer = *std::ranges::find(project.layers, listed_, &Layer::id);
            std::vector<Label> labels = *layer.labels();
            for (Label& label : labels) label.isVisible = false;
            for (const std::size_t row : listing.rows)
                labels[listing.table->rows()[row].shape()->index].isVisible = true;
            setLabels(layer, std::move(labels));
        });
    }

    template <class Work, class Done> void write(Work work, Done done) {
        whenFinished(startTask(pool_, work), this, done,
                     [this](const QString& message) { emit document_.failed(message); });
    }

    void copy() {
        const auto textOf = [listing = view_->listing()](const Progress&) {
            QByteArray text;
            formatTable(listing.table->columns(), listing.rows, TableFormat::Tsv,
                        [&](std::string_view piece) { text.append(piece); });
            return QString::fromUtf8(text);
        };
        write(textOf, [](const QString& text) { QGuiApplication::clipboard()->setText(text); });
    }

    void askToSave() {
        const auto save = [this, listing = view_->listing()](const QString& path) {
            const auto saveRows = [listing, path, project = document_.project()](const Progress&) {
                requireSpared(project, {path});
                saveTable(listing.table->columns(), listing.rows, path);
                return listing.rows.size();
            };
            write(saveRows, [this](std::size_t rows) { summary_->setText(tr("Saved %L1 rows").arg(rows)); });
        };
        askWhereToSave(*this, tr("Save Table"), stemOf(document_.path()) + (listed_ ? "-objects" : "-statistics"),
                       {"CSV (*.csv)", "TSV (*.tsv)", "JSON (*.json)"}, save);
    }

    Document& document_;
    DeviceSupply device_;
    std::vector<std::pair<LayerId, std::string>> maps_;
    std::optional<LayerId> selected_;
    std::optional<LayerId> listed_;
    std::optional<TableSubject> subject_;
    SharedTable table_; ///< of that subject; null until it is measured
    int turns_ = 0;     ///< of `arrange`, so that only the last shows

    QComboBox* of_ = named("objectsOf", new QComboBox);
    QLineEdit* words_ = named("objectWords", new QLineEdit);
    QCheckBox* allTimepoints_ = named("allTimepoints", new QCheckBox(tr("All timepoints")));
    QLabel* summary_ = plainLabel({}, "objectSummary");
    QToolButton* isolate_ = nullptr;
    QWidget* actions_ = nullptr;
    ObjectView* view_ = new ObjectView(document_);
    ColumnPanel* panel_ = new ColumnPanel(document_);

    QTimer rest_;
    QTimer overdue_;
    QFuture<void> measuring_;
    QFuture<void> arranging_;
    QThreadPool pool_;
};

} // namespace

void showObjectTable(Document& document, RenderThread& thread, QMainWindow& window) {
    auto* dock = static_cast<ObjectDock*>(window.findChild<QDockWidget*>("objectDock"));
    if (dock != nullptr && dock->isHidden()) delete std::exchange(dock, nullptr);
    if (dock == nullptr) {
        dock = new ObjectDock(document, thread, window);
        window.addDockWidget(Qt::BottomDockWidgetArea, dock);
        window.resizeDocks({dock}, {window.height() * 3 / 10}, Qt::Vertical);
    }
    dock->listLikeliestLayer();
    dock->show();
}

} // namespace voxray
