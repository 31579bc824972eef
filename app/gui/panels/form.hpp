#pragma once

#include "app/gui/document.hpp"
#include "app/gui/panels/binding.hpp"

#include <QSet>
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

    // From the declaration of one of the project's or the layers' settings.
    QWidget* add(const QString& name);
    QWidget* control(const QString& name);
    /// Shows a row that was made by hand when that setting's would show.
    void showLike(const QString& name, const std::vector<QWidget*>& rows);
    /// Those of the section that have no control yet.
    void addRemaining(Section section);

    QWidget* addRow(const QString& title, QWidget* control);
    QWidget* addText(const QString& id, const QString& title, const Reading<QString>& text);
    QWidget* addChoice(const QString& id, const QString& title, const QStringList& names, const Binding<int>& binding);
    QWidget* addSlider(const QString& id, const QString& title, const Reading<Scale>& scale,
                       const Binding<double>& binding);
    QWidget* addVector(const QString& id, const QString& title, const Reading<Scale>& scale,
                       const Binding<glm::dvec3>& binding);
    /// Among the layers that suit the selected one. `none` names a first entry that stands for no layer, unless it is
    /// empty.
    QWidget* addLayerChoice(const QString& id, const QString& title, const QString& none,
                            const std::function<bool(const Layer& layer, const Layer& selected)>& suits,
                            const Reading<std::optional<LayerId>>& chosen,
                            const std::function<void(std::optional<LayerId>)>& choose);
    /// Hidden while it is empty. Each entry has a button that removes it.
    QListWidget* addList(const QString& id, const Reading<QStringList>& entries, const QString& removal,
                         const std::function<void(Project&, int)>& remove);

    // Controls to put in a row.
    QWidget* toggle(const QString& id, const QString& title, const Binding<bool>& binding);
    QWidget* number(const QString& id, const QString& title, const Reading<Scale>& scale,
                    const Binding<double>& binding);
    QWidget* colour(const QString& id, const QString& title, const Binding<glm::dvec3>& binding);
    QAction* action(const QString& id) const;
    QToolButton* button(const char* actionId, const QString& text);

    void showWhen(const std::vector<QWidget*>& rows, const Reading<bool>& isShown);

    /// Calls `show` with the reading whenever that has changed.
    template <class Value>
    void follow(const Reading<Value>& reading, const std::function<void(const std::type_identity_t<Value>&)>& show) {
        followers_.emplace_back([=, last = std::optional<Value>()](const Project& project, const Layer& layer) mutable {
            if (Value now = reading(project, layer); last != now) show(last.emplace(std::move(now)));
        });
    }

    /// For readings that also depend on a selection in the form.
    void refresh();

private:
    template <class Value> void put(const Transaction& transaction, const Binding<Value>& binding, const Value& value) {
        transaction.edit(
            [&](Project& project) { binding.set(project, project.layers[document_.layerIndex()], value); });
    }

    QWidget* choice(const QString& id, const QString& title, const QStringList& names, const Binding<int>& binding);
    QWidget* slider(const QString& id, const QString& title, const Reading<Scale>& scale,
                    const Binding<double>& binding);
    QWidget* vector(const QString& id, const QString& title, const Reading<Scale>& scale,
                    const Binding<glm::dvec3>& binding);

    Document& document_;
    QWidget& window_;
    QFormLayout* rows_;
    QSet<QString> placed_; ///< the settings that have their control
    std::vector<std::function<void(const Project&, const Layer&)>> followers_;
};

} // namespace voxray
