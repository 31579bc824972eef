#pragma once

#include "app/gui/document.hpp"

#include <QFrame>

class QBoxLayout;
class QTabWidget;

namespace voxray {

class Calculations;
class Form;

/// The layers, and below them the panels: in a few tabs, as sections that fold and remember it.
class Sidebar : public QFrame {
    Q_OBJECT

public:
    /// The window's actions must be in place.
    Sidebar(Document& document, Calculations& calculations, QWidget& window);

    void reveal(const char* sectionId);
    /// Puts what concerns that kind of view first.
    void favour(Pane active);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void addTab(const QString& title);
    /// To the last tab. Returns its header with its form.
    QWidget* addSection(const char* id, const QString& title, Form* form, bool startsOpen);

    QTabWidget* tabs_;
    QBoxLayout* column_ = nullptr; ///< of the last tab
    QWidget* slices_ = nullptr;
    QWidget* light_ = nullptr;
};

} // namespace voxray
