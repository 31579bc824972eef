#include "app/gui/panels/timeline.hpp"

#include "app/figure/overlays.hpp"
#include "app/gui/panels/keyframe_thumbnails.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/gui/widgets/sliding.hpp"
#include "app/project/keyframes.hpp"
#include "app/project/movie.hpp"

#include <QDoubleSpinBox>
#include <QListWidget>
#include <QMenu>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace voxray {
namespace {

constexpr int timelinePositions = 2000;

QListWidget* filmStrip() {
    auto* list = named("keyframes", new QListWidget);
    list->setViewMode(QListView::IconMode);
    list->setMovement(QListView::Static);
    list->setWrapping(false);
    list->setFrameShape(QFrame::NoFrame);
    list->setFocusPolicy(Qt::NoFocus);
    list->setContextMenuPolicy(Qt::CustomContextMenu);
    list->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    list->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setStyleSheet("QListView { background: transparent; } QListView::item:selected { background: #2b5276; }");
    list->setIconSize(keyframeThumbnailSize);
    list->setGridSize(keyframeThumbnailSize + QSize(10, list->fontMetrics().height() + 8));
    list->setFixedHeight(list->gridSize().height() + list->horizontalScrollBar()->sizeHint().height());
    list->setAccessibleName(Timeline::tr("Keyframes"));
    list->setToolTip(Timeline::tr("Click a keyframe to go there; right-click to change, move or remove it"));
    return list;
}

} // namespace

Timeline::Timeline(Document& document, RenderThread& thread, const ViewGrid& views)
    : document_(document), views_(views), playButton_(named("playKeyframes", new QToolButton)),
      slider_(named("movieTime", new QSlider(Qt::Horizontal))), time_(plainLabel({}, "movieClock")),
      duration_(named("duration", new QDoubleSpinBox)), list_(filmStrip()),
      thumbnails_(new KeyframeThumbnails(*list_, thread)) {
    setObjectName("timeline");
    setStyleSheet("#timeline { border-top: 1px solid #0d0e10; }");
    playButton_->setToolTip(tr("Preview the Keyframes (Shift+K)"));
    slider_->setMaximum(timelinePositions);
    slider_->setPageStep(timelinePositions / 20);
    slider_->setAccessibleName(tr("Time in the movie"));
    duration_->setRange(leastKeyframeSeconds, mostKeyframeSeconds);
    duration_->setSingleStep(0.5);
    duration_->setSuffix(tr(" s"));
    duration_->setKeyboardTracking(false);
    duration_->setFocusPolicy(Qt::ClickFocus);
    duration_->setAccessibleName(tr("Seconds to the next keyframe"));

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(6, 3, 10, 0);
    column->setSpacing(2);
    column->addWidget(rowOf({playButton_, slider_, time_, plainLabel(tr("   To the next"), "quiet"), duration_}));
    column->addWidget(list_);
    hide();
    play(false);

    timer_.setInterval(16);
    connect(&timer_, &QTimer::timeout, this, &Timeline::advance);
    connect(playButton_, &QToolButton::clicked, this, [this] { play(!isPlaying()); });
    onSliding(*slider_, document, tr("Preview"), [this](const Transaction& sliding, int position) {
        play(false);
        goTo(sliding, secondsOfKeyframes(document_.project()) * position / timelinePositions);
    });
    connect(duration_, &QDoubleSpinBox::valueChanged, this, [this](double seconds) {
        document_.edit(tr("Duration"),
                       [&](Project& project) { project.keyframes.at(list_->currentRow()).seconds = seconds; });
    });
    connect(&document, &Document::changed, this, [this] {
        if (!isEditing_ && isPlaying()) play(false);
    });
    const auto timing = [this] {
        const Project& project = document_.project();
        return std::pair(project.keyframes, asInMovie(project, {}));
    };
    document.watch(this, timing, [this] { showKeyframes(); });
    connectList();
    views.parentWidget()->installEventFilter(this);
}

bool Timeline::eventFilter(QObject* /*watched*/, QEvent* event) {
    // In a low window, and more so above a plot, the views need the thumbnails' room.
    if (event->type() == QEvent::Resize) list_->setVisible(views_.parentWidget()->height() >= 380);
    return false;
}

void Timeline::connectList() {
    connect(list_, &QListWidget::currentRowChanged, this, &Timeline::showSelected);
    connect(list_, &QListWidget::customContextMenuRequested, this, &Timeline::offerEdits);
    connect(list_, &QListWidget::clicked, this, [this](const QModelIndex& entry) {
        document_.edit(tr("Go to Keyframe"), [&](Project& project) { project = atKeyframe(project, entry.row()); });
        showSecond(secondsBefore(document_.project(), entry.row()));
    });
}

void Timeline::showKeyframes() {
    const Project& project = document_.project();
    const auto count = static_cast<int>(project.keyframes.size());
    const bool hasGrown = count > list_->count();
    setVisible(count > 0);
    {
        const QSignalBlocker quiet(list_);
        while (list_->count() > count) delete list_->takeItem(list_->count() - 1);
        while (list_->count() < count) list_->addItem(QString());
        if (hasGrown) list_->setCurrentRow(count - 1);
    }
    for (int row = 0; row < count; ++row)
        list_->item(row)->setText(row + 1 < count ? tr("%1 s →").arg(project.keyframes[row].seconds) : tr("End"));
    thumbnails_->show(project);
    list_->doItemsLayout(); // a new entry was placed while it was empty
    for (QWidget* control : std::initializer_list<QWidget*>{playButton_, slider_}) control->setEnabled(count > 1);
    showSelected();
    showSecond(hasGrown ? secondsOfKeyframes(project) : std::min(second_, secondsOfKeyframes(project)));
}

void Timeline::showSelected() {
    const int row = list_->currentRow();
    duration_->setEnabled(row >= 0 && row + 1 < list_->count());
    const QSignalBlocker quiet(duration_);
    if (row >= 0) duration_->setValue(document_.project().keyframes[row].seconds);
}

void Timeline::showSecond(double second) {
    second_ = second;
    const double whole = secondsOfKeyframes(document_.project());
    const QSignalBlocker quiet(slider_);
    slider_->setValue(whole > 0 ? qRound(second / whole * timelinePositions) : 0);
    time_->setText(textOfSeconds(second, whole, 1) + " / " + textOfSeconds(whole, whole, 1));
}

void Timeline::goTo(const Transaction& transaction, double second) {
    const QScopedValueRollback isOwn(isEditing_, true);
    transaction.edit([&](Project& project) { project = inState(project, stateAtSecond(project, second)); });
    showSecond(second);
    int row = 0;
    for (double left = second + 1e-9; row + 1 < list_->count(); ++row)
        if ((left -= document_.project().keyframes[row].seconds) < 0) break;
    list_->setCurrentRow(row);
}

void Timeline::play(bool isOn) {
    isOn = isOn && document_.project().keyframes.size() > 1;
    playButton_->setIcon(QIcon(isOn ? ":/icons/pause.svg" : ":/icons/play.svg"));
    if (!isOn) return timer_.stop();
    playing_ = {document_, tr("Preview")};
    startSecond_ = second_ < secondsOfKeyframes(document_.project()) ? second_ : 0;
    goTo(playing_, startSecond_);
    clock_.start();
    timer_.start();
}

void Timeline::advance() {
    if (views_.isBehind()) return;
    const double whole = secondsOfKeyframes(document_.project());
    goTo(playing_, std::min(startSecond_ + static_cast<double>(clock_.elapsed()) / 1000, whole));
    if (second_ == whole) play(false);
}

void Timeline::offerEdits(QPoint place) {
    const int row = list_->indexAt(place).row();
    if (row < 0) return;
    auto* menu = named("keyframeMenu", new QMenu(this));
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const auto offer = [&](const char* id, const QString& text, const std::function<void(Project&)>& change) {
        QAction* const action = named(id, menu->addAction(text));
        connect(action, &QAction::triggered, this, [=, this] {
            if (row < list_->count()) document_.edit(text, change);
        });
        return action;
    };
    offer("replaceKeyframe", tr("Replace with This View"), [row](Project& project) {
        addKeyframe(project.keyframes, project);
        project.keyframes.back().seconds = project.keyframes[row].seconds;
        project.keyframes[row] = project.keyframes.back();
        project.keyframes.pop_back();
    });
    const auto swapWith = [row](int other) {
        return [=](Project& project) { std::swap(project.keyframes.at(row), project.keyframes.at(other)); };
    };
    offer("moveKeyframeEarlier", tr("Move Earlier"), swapWith(row - 1))->setEnabled(row > 0);
    offer("moveKeyframeLater", tr("Move Later"), swapWith(row + 1))->setEnabled(row + 1 < list_->count());
    offer("removeKeyframe", tr("Remove Keyframe"),
          [row](Project& project) { project.keyframes.erase(project.keyframes.begin() + row); });
    menu->popup(list_->viewport()->mapToGlobal(place));
}

} // namespace voxray
