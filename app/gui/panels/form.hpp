#pragma once

#include "app/gui/document.hpp"
#include "app/gui/panels/binding.hpp"

#include <QWidget>

class QFormLayout;
class QListWidget;
class QToolButton;

namespace voxray {

/// Rows of controls, each of which shows a part of the document and edits it. A row's title names its edits, and its
/// id is the control's object name. Each `add` returns the row.
class Form : public QWidget {
    Q_OBJECT

public:
    /// The window holds the actions that buttons stand for.
    Form(Document& document, QWidget& window);

    Document& document() const { return document_; }

    QWidget* addRow(const QString& title, QWidget* control);
    QWidget* addText(const char* id, const QString& title, const Reading<QString>& text);
    QWidget* addToggle(const char* id, const QString& title, const Binding<bool>& binding);
    QWidget* addChoice(const char* id, const QString& title, const QStringList& names, const Binding<int>& binding);
    QWidget* addSlider(const char* id, const QString& title, const Reading<Scale>& scale,
                       const Binding<double>& binding);
    QWidget* addVector(const char* id, const QString& title, const Reading<Scale>& scale,
                       const Binding<glm::dvec3>& binding);
    /// Two sliders, of which the one that is moved pushes the other ahead of it.
    std::array<QWidget*, 2> addRange(const char* lowId, const char* highId, const Binding<ValueRange>& binding);
    /// Hidden while it is empty. Each entry has a button that removes it.
    QListWidget* addList(const char* id, const Reading<QStringList>& entries, const QString& removal,
                         const std::function<void(Scene&, int)>& remove);

    // Controls to put in a row.
    QWidget* toggle(const char* id, const QString& title, const Binding<bool>& binding);
    QWidget* number(const char* id, const QString& title, const Reading<Scale>& scale, const Binding<double>& binding);
    QWidget* colour(const char* id, const QString& title, const Binding<glm::dvec3>& binding);
    QToolButton* button(const char* actionId, const QString& text);

    void showWhen(const std::vector<QWidget*>& rows, const Reading<bool>& isShown);

    /// Calls `show` with the reading whenever that has changed.
    template <class Value>
    void follow(const Reading<Value>& reading, const std::function<void(const std::type_identity_t<Value>&)>& show) {
        followers_.emplace_back([=, last = std::optional<Value>()](const Scene& scene, const Layer& layer) mutable {
            if (Value now = reading(scene, layer); last != now) show(last.emplace(std::move(now)));
        });
    }

    /// For readings that also depend on a selection in the form.
    void refresh();

    template <class Value> void put(const QString& name, const Binding<Value>& binding, const Value& value) {
        document_.edit(name, [&](Scene& scene) { binding.set(scene, scene.layers[document_.layerIndex()], value); });
    }

private:
    Document& document_;
    QWidget& window_;
    QFormLayout* rows_;
    std::vector<std::function<void(const Scene&, const Layer&)>> followers_;
};

} // namespace voxray
