#pragma once

#include "app/gui/document.hpp"

#include <QScrollArea>

class QBoxLayout;

namespace voxray {

class Calculations;
class Form;

/// The panels, in sections that fold and remember it.
class Sidebar : public QScrollArea {
    Q_OBJECT

public:
    /// The window's actions must be in place.
    Sidebar(Document& document, Calculations& calculations, QWidget& window);

    void reveal(const char* sectionId);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void addSection(const char* id, const QString& title, Form* form, bool startsOpen);

    QBoxLayout* column_;
};

} // namespace voxray
