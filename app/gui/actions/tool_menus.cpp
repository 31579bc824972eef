#include "app/gui/actions/action_table.hpp"
#include "app/gui/activities/calculations.hpp"
#include "app/gui/activities/opener.hpp"
#include "app/gui/activities/recipe_draft.hpp"
#include "app/gui/dialogs/dialog_parts.hpp"
#include "app/gui/dialogs/file_dialogs.hpp"
#include "app/gui/dialogs/header_dialog.hpp"
#include "app/gui/objects/object_dock.hpp"
#include "app/gui/panels/plot_dock.hpp"
#include "app/gui/panels/sidebar.hpp"
#include "app/gui/tools/measurements.hpp"
#include "app/gui/views/curve_editing.hpp"
#include "app/gui/views/navigation.hpp"
#include "app/gui/views/view_grid.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/project/cleaning/cleaning.hpp"
#include "app/project/measures/shapes.hpp"
#include "app/project/sources/input_files.hpp"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QInputDialog>
#include <QLineEdit>
#include <QMainWindow>

namespace voxray {
namespace {

void askForText(Document& document, QWidget& window, glm::dvec3 point) {
    auto* dialog = new QInputDialog(&window);
    dialog->setWindowTitle(QDialog::tr("Add Text"));
    dialog->setLabelText(QDialog::tr("Text:"));
    QObject::connect(dialog, &QInputDialog::textValueSelected, &document, [&document, point](const QString& words) {
        const Measure text{MeasureKind::Text, {point}, words.simplified().left(longestMeasureName).toStdString()};
        if (!text.name.empty())
            document.edit(QDialog::tr("Add Text"), [&](Project& project) { addMeasure(project.annotations, text); });
    });
    openOnce(dialog);
}

void askToSaveMeasures(Document& document, QWidget& window) {
    const auto save = [&document](const QString& path) {
        measurementsOf(document).withTable([&document, path](const TableRows& rows) {
            requireSpared(document.project(), {path});
            writeTable(rows, path);
        });
    };
    askWhereToSave(window, QDialog::tr("Save Measures"), stemOf(document.path()) + "-measures",
                   {"CSV (*.csv)", "TSV (*.tsv)"}, save);
}

} // namespace

ActionEntries ActionTable::tools() const {
    ActionEntry addPlane = edit("addPlane", tr("Add Clip &Plane"), "X", InToolBar, addClipPlane);
    addPlane.run = [to = to, add = addPlane.run] {
        add();
        to.toolbox.showHandles(true);
    };
    Measurements& measurements = measurementsOf(to.document);
    QObject::connect(&measurements, &Measurements::changed, &to.toolbox, &Toolbox::drawingChanged);
    QObject::connect(&measurements, &Measurements::wordsWanted, &to.window,
                     [to = to](glm::dvec3 point) { askForText(to.document, to.window, point); });
    const auto removeSelected = [&measurements](Project& project) {
        std::vector<Measure>& measures = project.annotations.measures;
        measures.erase(measures.begin() + static_cast<std::ptrdiff_t>(measurements.selected().value()));
    };
    const auto showProfile = [to = to] {
        showPlot(to.document, to.window, PlotKind::Profile);
        auto* const drawLine = to.window.findChild<QAction*>("distance");
        if (plottableMeasuresOf(to.document.project(), PlotKind::Profile).empty() && !drawLine->isChecked())
            drawLine->trigger();
    };
    const auto copyTable = [&measurements] {
        measurements.withTable(
            [](const TableRows& rows) { QGuiApplication::clipboard()->setText(tabSeparated(rows)); });
    };
    return {ActionEntry{"handles", tr("&Crop Box and Handles"), "C", InToolBar | StartsGroup,
                        [to = to] { to.toolbox.showHandles(!to.toolbox.showsHandles()); }}
                .checkedIf([to = to](const Project&) { return to.toolbox.showsHandles(); }),
            addPlane,
            edit("removeCuts", tr("&Remove All Cuts"), "", 0,
                 [](Project& project) { project.cuts = {.showData = project.cuts.showData}; })
                .enabledIf([](const Project& project) { return !cuttingPlanesOf(project).empty(); }),
            edit("removeMeasure", tr("Remove the Measure"), "Del", StartsGroup, removeSelected).enabledIf(hasMeasures),
            edit("removeMeasures", tr("Remove All &Measures"), "", 0,
                 [](Project& project) { project.annotations.measures.clear(); })
                .enabledIf(hasMeasures),
            {"profile", tr("&Line Profile…"), "Ctrl+G", StartsGroup, showProfile},
            ActionEntry{"timeCourse", tr("T&ime Course…"), "Ctrl+Shift+G", 0,
                        [to = to] { showPlot(to.document, to.window, PlotKind::TimeCourse); }}
                .enabledIf([](const Project& project) { return project.timepoints() > 1; }),
            ActionEntry{"copyMeasures", tr("Cop&y the Table of Measures"), "", 0, copyTable}.enabledIf(hasMeasures),
            ActionEntry{"saveMeasures", tr("&Save the Table of Measures…"), "", 0,
                        [to = to] { askToSaveMeasures(to.document, to.window); }}
                .enabledIf(hasMeasures),
            {"header", tr("File &Header…"), "Ctrl+I", StartsGroup, [to = to] { showHeader(to.document, to.window); }},
            ActionEntry{"series", tr("Other Series…"), "", 0, [to = to] { to.opener.askForOtherSeries(); }}.enabledIf(
                [to = to](const Project&) {
                    const Source& source = *to.document.layer()->source;
                    return !source.paths.isEmpty() && !source.scan;
                }),
            {"dropTool", tr("Put the &Tool Down"), "Esc", StartsGroup, [to = to] { to.toolbox.clear(); }}};
}

ActionEntries ActionTable::compute() const {
    const auto filterComponents = [to = to](const QString& name, double leastVoxels) {
        const Mode mode = to.document.project().rendering.mode;
        to.document.editLayer(name,
                              [&](Layer& layer) { addCleanup(layer, componentFilterFor(layer, mode, leastVoxels)); });
    };
    const auto askForSize = [=, to = to] {
        auto* dialog = new QInputDialog(&to.window);
        dialog->setWindowTitle(tr("Hide Small Components"));
        dialog->setLabelText(tr("Hide connected components with fewer voxels than:"));
        dialog->setIntRange(1, std::numeric_limits<int>::max());
        dialog->setIntValue(1000);
        QObject::connect(dialog, &QInputDialog::intValueSelected, dialog,
                         [=](int least) { filterComponents(tr("Hide Small Components"), least); });
        openOnce(dialog);
    };
    const auto askForZone = [to = to] {
        auto* dialog = named("zoneDialog", new QInputDialog(&to.window));
        dialog->setWindowTitle(tr("Zone"));
        dialog->setLabelText(tr("Keep what lies this near to the model or the points (%1):")
                                 .arg(to.document.project().world.unitText()));
        dialog->setDoubleRange(0.01, 1e6);
        dialog->setDoubleValue(2.5);
        QObject::connect(dialog, &QInputDialog::doubleValueSelected, dialog, [&document = to.document](double radius) {
            document.edit(tr("Zone"), [&](Project& project) {
                const bool isForAll = document.layer()->holdsGeometry();
                for (Layer& layer : project.layers)
                    if (isForAll ? layer.isVisible && !layer.holdsGeometry() : layer.id == document.layer()->id)
                        limitToZone(project, layer, radius);
            });
        });
        openOnce(dialog);
    };
    const auto showAll = [](Project& project) {
        for (Layer& layer : project.layers) layer.cleanups.clear();
    };
    const auto focusExpression = [to = to] {
        to.window.findChild<Sidebar*>()->reveal("calculatorSection");
        to.window.findChild<QLineEdit*>("expression")->setFocus(Qt::ShortcutFocusReason);
    };
    const auto showOperations = [to = to] { to.window.findChild<Sidebar*>()->reveal("operationSection"); };
    const auto job = [=, to = to](const QString& id, const QString& text, int flags = 0) {
        return ActionEntry{id, text, "", flags, [=] {
                               showOperations();
                               to.calculations.draft().run(recipeOf(id));
                           }};
    };
    QObject::connect(&to.calculations.draft(), &RecipeDraft::ran, &to.window, [to = to](const Recipe& recipe) {
        if (recipe.result == Recipe::Result::Labels) showObjectTable(to.document, to.thread, to.window);
    });
    return {job("countObjects", tr("Count &Objects"), StartsGroup),
            job("porosity", tr("&Porosity")),
            job("wallThickness", tr("&Wall Thickness")),
            {"operations", tr("Op&erations…"), "", 0, showOperations},
            {"calculate", tr("&Calculate…"), "Ctrl+K", InToolBar | StartsGroup, focusExpression},
            {"statistics", tr("Object Table and &Statistics"), "Ctrl+T", 0,
             [to = to] { showObjectTable(to.document, to.thread, to.window); }},
            {"keepLargest", tr("&Keep the Largest Component"), "", 0,
             [=] { filterComponents(tr("Keep the Largest Component"), 0); }},
            {"hideSmall", tr("&Hide Small Components…"), "", 0, askForSize},
            ActionEntry{"zone", tr("Keep a &Zone Around the Model…"), "", 0, askForZone}.enabledIf(
                [](const Project& project) { return std::ranges::any_of(project.layers, centresZones); }),
            edit("showHidden", tr("Show &All Again"), "", 0, showAll).enabledIf([](const Project& project) {
                return std::ranges::any_of(project.layers, [](const Layer& layer) { return !layer.cleanups.empty(); });
            }),
            ActionEntry{"labelThreshold", tr("Make a &Label of the Threshold"), "T", StartsGroup,
                        [to = to] { to.calculations.labelThreshold(); }}
                .enabledIf(selectionHasValues()),
            {"saveMesh", tr("Save &Mesh…"), "", 0, [to = to] { to.calculations.askToSaveMesh(); }},
            edit("removeCurve", tr("&Remove the Curve"), "", 0,
                 [](Project& project) { startCurve(project, paneOfCurve(project)); })
                .enabledIf([](const Project& project) { return !project.views.curved.sweep.points.empty(); }),
            ActionEntry{"saveSurface", tr("Save Sur&face…"), "", 0, [to = to] { to.calculations.askToSaveSurface(); }}
                .enabledIf([](const Project& project) { return unrollingOf(project.views.curved.sweep).has_value(); })};
}

} // namespace voxray
