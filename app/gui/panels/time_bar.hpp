#pragma once

#include "app/gui/activities/player.hpp"

#include <QFrame>

namespace voxray {

/// Shows only while the scene has several timepoints.
class TimeBar : public QFrame {
    Q_OBJECT

public:
    TimeBar(Document& document, Player& player, QAction& play);
};

} // namespace voxray
