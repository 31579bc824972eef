#pragma once

#include "app/gui/activities/opener.hpp"

#include <QElapsedTimer>
#include <QLockFile>
#include <QTimer>

namespace voxray {

/// Keeps a copy of a scene with unsaved painted labels, and offers it back if its window did not live to close.
class Recovery : public Activity {
    Q_OBJECT

public:
    /// Offers what was left behind, once the window shows.
    Recovery(Document& document, Opener& opener, QWidget& window);
    /// The work was saved or given up.
    ~Recovery() override;

    /// Whether the copy has the labels as they are, or none is needed.
    bool isUpToDate() const { return !delay_.isActive() && !isWriting_; }

private:
    /// A folder of its own, which is locked while its window lives.
    struct Folder {
        explicit Folder(QString where);

        QString path;
        QLockFile lock;
    };

    void offer();
    void adopt(const std::shared_ptr<Folder>& folder);
    void followDocument();
    void write();
    void discard();

    Document& document_;
    Opener& opener_;
    QWidget& window_;
    std::shared_ptr<Folder> own_;
    Project kept_;
    QTimer delay_;
    QElapsedTimer unkeptFor_;
    bool isWriting_ = false;
    bool hasFailed_ = false;
    QMetaObject::Connection restoring_;
    QThreadPool pool_;
};

/// Holds a folder for each window that has such a copy.
QString recoveryFolder();

} // namespace voxray
