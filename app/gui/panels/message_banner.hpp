#pragma once

#include <QFrame>

class QPlainTextEdit;

namespace voxray {

/// A message that stays until it is dismissed, and never blocks the window. It takes its room from the sidebar, so it
/// neither covers the views nor resizes them.
class MessageBanner : public QFrame {
    Q_OBJECT

public:
    enum class Kind { Notice, Error };

    MessageBanner();

    void showMessage(Kind kind, const QString& text);
    /// Hides the banner if it still says that.
    void withdraw(const QString& text);
    /// Empty if hidden.
    QString message() const { return isHidden() ? QString() : text_; }

private:
    QPlainTextEdit* words_;
    QString text_;
};

} // namespace voxray
