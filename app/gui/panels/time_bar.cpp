#include "app/gui/panels/time_bar.hpp"

#include "app/figure/overlays.hpp"
#include "app/gui/widgets/controls.hpp"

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
    auto* rate = named("playRate", new QSpinBox);
    rate->setRange(1, 60);
    rate->setSuffix(tr(" a second"));
    rate->setFocusPolicy(Qt::ClickFocus);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(6, 3, 10, 3);
    for (QWidget* part : std::initializer_list<QWidget*>{button, slider, time, rate}) row->addWidget(part);
    hide();

    connect(rate, &QSpinBox::valueChanged, &player, &Player::setRate);
    rate->setValue(10);
    connect(&player, &Player::changed, &play,
            [&] { play.setIcon(QIcon(player.isPlaying() ? ":/icons/pause.svg" : ":/icons/play.svg")); });
    connect(slider, &QSlider::valueChanged, &document, [&document](int timepoint) {
        document.edit(tr("Timepoint"), [&](Scene& scene) { scene.timepoint = timepoint; });
    });
    connect(&document, &Document::changed, this, [=, this, &document] {
        const Scene& scene = document.scene();
        setVisible(scene.timepoints() > 1);
        const QSignalBlocker quiet(slider);
        slider->setMaximum(scene.timepoints() - 1);
        slider->setValue(scene.timepoint);
        time->setText(textOfTime(scene));
    });
}

} // namespace voxray
