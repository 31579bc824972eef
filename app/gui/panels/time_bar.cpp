#include "app/gui/panels/time_bar.hpp"

#include "app/figure/overlays.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/gui/widgets/sliding.hpp"

#include <QSlider>
#include <QSpinBox>

namespace voxray {

TimeBar::TimeBar(Document& document, Player& player, QAction& play) {
    setObjectName("timeBar");
    auto* button = new QToolButton;
    button->setDefaultAction(&play);
    auto* slider = named("timepoint", new QSlider(Qt::Horizontal));
    slider->setAccessibleName(tr("Timepoint"));
    QLabel* const time = plainLabel({}, "time");
    time->setMinimumWidth(fontMetrics().horizontalAdvance("0000 / 0000"));
    time->setAlignment(Qt::AlignCenter);
    QLabel* const count = plainLabel({}, "quiet");
    count->setAccessibleName(tr("Timepoint"));
    count->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* rate = named("playRate", new QSpinBox);
    rate->setRange(1, 60);
    rate->setSuffix(tr(" a second"));
    rate->setFocusPolicy(Qt::ClickFocus);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(6, 3, 10, 3);
    for (QWidget* part : std::initializer_list<QWidget*>{button, slider, count, time, rate}) row->addWidget(part);
    hide();

    connect(rate, &QSpinBox::valueChanged, &player, &Player::setRate);
    rate->setValue(10);
    connect(&player, &Player::changed, &play,
            [&] { play.setIcon(QIcon(player.isPlaying() ? ":/icons/pause.svg" : ":/icons/play.svg")); });
    onSliding(*slider, document, tr("Timepoint"), [](const Transaction& sliding, int timepoint) {
        sliding.edit([&](Project& project) { project.views.timepoint = timepoint; });
    });
    connect(&document, &Document::changed, this, [=, this, &document] {
        const Project& project = document.project();
        setVisible(project.timepoints() > 1);
        const QSignalBlocker quiet(slider);
        slider->setMaximum(project.timepoints() - 1);
        slider->setValue(project.views.timepoint);
        // Without a time step, the time is that count.
        count->setVisible(project.world.secondsPerTimepoint != 0);
        count->setMinimumWidth(fontMetrics().horizontalAdvance(QString("%1 / %1").arg(project.timepoints())));
        count->setText(QString("%1 / %2").arg(project.views.timepoint + 1).arg(project.timepoints()));
        time->setText(textOfTime(project));
    });
}

} // namespace voxray
