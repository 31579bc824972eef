#include "app/gui/panels/plot_dock.hpp"

#include "app/figure/plot_painter.hpp"
#include "app/gui/dialogs/file_dialogs.hpp"
#include "app/gui/tools/measurements.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/gui/widgets/plot_view.hpp"
#include "app/project/sources/input_files.hpp"

#include <QClipboard>
#include <QComboBox>
#include <QDockWidget>
#include <QGuiApplication>
#include <QMainWindow>

namespace voxray {
namespace {

class PlotDock : public QDockWidget {
public:
    PlotDock(Document& document, QWidget& window, PlotKind kind)
        : QDockWidget(&window), document_(document), measurements_(measurementsOf(document)), kind_(kind) {
        setObjectName("plotDock");
        setFeatures(DockWidgetClosable);
        setAttribute(Qt::WA_DeleteOnClose);
        layOut();
        pool_.setMaxThreadCount(1);
        // Old curves must not pass for new ones, but a drag must not flicker.
        overdue_.setInterval(250);
        connect(&overdue_, &QTimer::timeout, this, [this] {
            view_->showWords(tr("Reading… %1 %").arg(100 * plotting_.progressValue() / taskProgressSteps));
        });
        connect(&document, &Document::changed, this, &PlotDock::follow);
        connect(&measurements_, &Measurements::changed, this, &PlotDock::follow);
        connect(of_, &QComboBox::currentIndexChanged, this, &PlotDock::follow);
        connect(view_, &PlotView::picked, this, &PlotDock::goTo);
        follow();
    }

    ~PlotDock() override { plotting_.cancel(); }

private:
    enum Of { Selected, All, Crosshair };

    /// What the curves depend on, so that looking around does not read them again.
    struct Subject {
        std::vector<Measure> measures;
        std::vector<std::size_t> indices;
        std::vector<MeasuredChannel> channels;
        double time = 0; ///< a profile's timepoint, or a time course's step

        bool operator==(const Subject&) const = default;
    };

    void layOut() {
        of_->addItems({tr("the selected point or region"), tr("all points and regions"), tr("the crosshair")});
        if (kind_ == PlotKind::TimeCourse && plottableMeasuresOf(document_.project(), kind_).empty())
            of_->setCurrentIndex(Crosshair);
        const auto button = [this](const char* id, const QString& text, const std::function<void()>& run) {
            QToolButton* const made = textButton(id, text);
            made->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
            connect(made, &QToolButton::clicked, this, run);
            return made;
        };
        actions_ =
            rowOf({button("copyPlot", tr("Copy Values"),
                          [this] { QGuiApplication::clipboard()->setText(tabSeparated(tableOf(*view_->plot()))); }),
                   button("savePlotTable", tr("Save CSV…"),
                          [this] {
                              askToSave({"CSV (*.csv)", "TSV (*.tsv)"});
                          }),
                   button("savePlotPicture", tr("Save Picture…"), [this] {
                       askToSave({"PNG (*.png)", "PDF (*.pdf)", "TIFF (*.tif *.tiff)", "JPEG (*.jpg *.jpeg)"});
                   })});
        auto* cross = named("closePlot", new QToolButton);
        cross->setIcon(QIcon(":/icons/close.svg"));
        cross->setToolTip(tr("Close the plot"));
        connect(cross, &QToolButton::clicked, this, &QWidget::close);
        auto* bar = new QWidget;
        auto* row = new QHBoxLayout(bar);
        row->setContentsMargins(12, 4, 6, 4);
        row->addWidget(plainLabel(kind_ == PlotKind::Profile ? tr("Line profile") : tr("Time course of"), "quiet"));
        row->addWidget(of_);
        row->addStretch();
        row->addWidget(actions_);
        row->addWidget(cross);
        of_->setVisible(kind_ == PlotKind::TimeCourse);
        setTitleBarWidget(bar);
        setWidget(view_);
    }

    /// If the selected measure has no such plot, it stays with the last that had.
    std::vector<std::size_t> indicesIn(const Project& project) const {
        std::vector<std::size_t> all = plottableMeasuresOf(project, kind_);
        if (all.empty() || of_->currentIndex() != Selected) return all;
        const std::optional<std::size_t> shown =
            subject_ && subject_->indices.size() == 1 ? std::optional(subject_->indices.front()) : std::nullopt;
        for (const std::optional<std::size_t>& wanted : {measurements_.selected(), shown})
            if (wanted && std::ranges::binary_search(all, *wanted)) return {*wanted};
        return {all.back()};
    }

    void follow() {
        if (document_.layer() == nullptr) return;
        Project project = document_.project();
        const bool isOverTime = kind_ == PlotKind::TimeCourse;
        if (isOverTime) view_->mark(project.views.timepoint);
        // Whoever draws a region wants its curve.
        const std::size_t count = plottableMeasuresOf(project, kind_).size();
        if (std::exchange(plottable_, count) < count && of_->currentIndex() == Crosshair)
            return of_->setCurrentIndex(Selected);
        if (of_->currentIndex() == Crosshair)
            project.annotations.measures = {{MeasureKind::Point, {project.views.slices.crosshair}, "the crosshair"}};
        Subject now{{},
                    indicesIn(project),
                    measuredChannelsOf(project),
                    isOverTime ? project.world.secondsPerTimepoint : project.views.timepoint};
        for (const std::size_t index : now.indices) now.measures.push_back(project.annotations.measures[index]);
        if (std::exchange(subject_, now) == now) return;

        plotting_.cancel();
        actions_->setEnabled(false);
        const auto say = [this](const QString& words) {
            overdue_.stop();
            view_->showWords(words);
        };
        if (now.indices.empty())
            return say(isOverTime ? tr("Mark a point or draw a region on a slice") : tr("Draw a line on a slice"));
        if (!overdue_.isActive()) overdue_.start();
        const QFuture<Plot> task =
            startTask(pool_, [project, kind = kind_, indices = now.indices](const Progress& progress) {
                report(progress, 0);
                return plotOf(project, kind, indices, progress);
            });
        const auto show = [this](const Plot& plot) {
            overdue_.stop();
            view_->showPlot(plot);
            actions_->setEnabled(true);
        };
        whenFinished(task, this, show, say);
        plotting_ = QFuture<void>(task);
    }

    void goTo(std::size_t sample) {
        const double share = static_cast<double>(sample) / static_cast<double>(view_->plot()->x.size() - 1);
        going_.edit([&](Project& project) {
            if (kind_ == PlotKind::TimeCourse)
                project.views.timepoint = std::min(static_cast<int>(sample), project.timepoints() - 1);
            else
                project.views.slices.crosshair = glm::mix(subject_->measures[0][0], subject_->measures[0][1], share);
        });
    }

    void askToSave(const QStringList& filters) {
        const auto save = [this, plot = *view_->plot()](const QString& path) {
            try {
                if (!namesPlotFile(path)) throw Error(path.toStdString() + ": end its name in .csv, .png or .pdf");
                requireSpared(document_.project(), {path});
                writePlot(plot, path, {1920, 1200}, 300);
            } catch (const std::exception& failure) {
                emit document_.failed(inWindowTerms(failure));
            }
        };
        askWhereToSave(*this, tr("Save Plot"),
                       stemOf(document_.path()) + (kind_ == PlotKind::Profile ? "-profile" : "-time-course"), filters,
                       save);
    }

    Document& document_;
    Measurements& measurements_;
    PlotKind kind_;
    Transaction going_{document_, kind_ == PlotKind::Profile ? tr("Move Crosshair") : tr("Timepoint")};
    std::size_t plottable_ = 0;
    std::optional<Subject> subject_;
    PlotView* view_ = new PlotView;
    QComboBox* of_ = named("plotOf", new QComboBox);
    QWidget* actions_ = nullptr;
    QTimer overdue_;
    QFuture<void> plotting_;
    QThreadPool pool_;
};

} // namespace

void showPlot(Document& document, QMainWindow& window, PlotKind kind) {
    delete window.findChild<QDockWidget*>("plotDock");
    auto* dock = new PlotDock(document, window, kind);
    window.addDockWidget(Qt::BottomDockWidgetArea, dock);
    window.resizeDocks({dock}, {window.height() / 3}, Qt::Vertical);
    dock->show();
}

} // namespace voxray
