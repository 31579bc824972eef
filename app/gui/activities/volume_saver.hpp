#pragma once

#include "app/gui/activities/activity.hpp"
#include "app/gui/document.hpp"
#include "app/options/conversion.hpp"

class QWidget;

namespace voxray {

struct Writer;

/// Save Volume As: asks how and where, and writes in the background.
class VolumeSaver : public Activity {
    Q_OBJECT

public:
    VolumeSaver(const Document& document, QWidget& window) : document_(document), window_(window) {}

    void ask();

private:
    void askForFile(const Volume& volume, const Writer& writer, const Conversion& conversion);
    void save(const Volume& volume, const Conversion& conversion, const QString& path);

    const Document& document_;
    QWidget& window_;
    QThreadPool pool_; // its end waits for the files, so that closing the window loses none
};

} // namespace voxray
