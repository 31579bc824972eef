#pragma once

#include "app/gui/document.hpp"

#include <QSlider>

namespace voxray {

/// Moves one pane through the slices of the world's grid.
class SliceSlider : public QSlider {
    Q_OBJECT

public:
    SliceSlider(Document& document, Pane slice, QWidget& parent);

    void showProject(const Project& project);

private:
    Pane slice_;
};

} // namespace voxray
