#pragma once

#include "app/formats/open_volume.hpp"

#include <QDialog>
#include <QFuture>
#include <QThreadPool>

class QListWidget;

namespace voxray {

/// Asks which of several volumes to open. Their thumbnails come in while it is open.
class SeriesDialog : public QDialog {
    Q_OBJECT

public:
    /// With `mayAdd`, it also offers to add the volume to the open ones.
    SeriesDialog(std::vector<SeriesChoice> choices, QWidget* parent, bool mayAdd = false);
    ~SeriesDialog() override { drawing_.cancel(); }

    const SeriesChoice& choice() const;
    bool wantsLayer() const { return wantsLayer_; }

private:
    /// The first in view that has none yet, or else the first of all.
    void drawNextThumbnail();

    std::vector<SeriesChoice> choices_;
    std::vector<bool> isDrawn_;
    QListWidget* list_;
    bool wantsLayer_ = false;
    QFuture<void> drawing_;
    QThreadPool pool_;
};

} // namespace voxray
