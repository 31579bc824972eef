#include "app/gui/tools/tool.hpp"
#include "app/gui/widgets/controls.hpp"
#include "tests/app/gui/driven_window.hpp"
#include "tests/suite.hpp"

namespace voxray::declarations_test {

class DeclarationsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void eachSettingWithARowHasItsControl() {
        const DrivenWindow window({});
        QStringList missing;
        int rows = 0;
        const auto check = [&](const Declaration& setting) {
            if (setting.row.section == Section::None) return;
            ++rows;
            if (window.findChild<QWidget*>(objectNameOf(setting.name)) == nullptr) missing.append(setting.name);
        };
        std::ranges::for_each(projectSettings(), check);
        std::ranges::for_each(layerSettings(), check);
        QVERIFY(rows > 0);
        QCOMPARE(missing, QStringList());
    }

    void aRowKeepsToItsDeclaredRange() {
        const DrivenWindow window({});
        QVERIFY(window.shows({}));
        window.type("skyPower", "100");
        QCOMPARE(window.project().rendering.lighting.rig.skyPower, 100.0);
        window.type("skyPower", "101");
        QCOMPARE(window.project().rendering.lighting.rig.skyPower, 100.0);
    }

    void eachToolHasItsAction() {
        const DrivenWindow window({});
        for (const ToolKind& kind : toolKinds()) QVERIFY2(window.findChild<QAction*>(kind.id), qPrintable(kind.id));
    }

    void aTransactionIsOneStepUntilAnotherEditComes() {
        Document document;
        const DrivenWindow window({});
        QVERIFY(window.shows({}));
        document.open(window.project(), {});
        const auto gloss = [](double value) {
            return [=](Project& project) { project.rendering.lighting.rig.gloss = value; };
        };
        const Transaction drag(document, "Gloss");
        drag.edit(gloss(0.11));
        drag.edit(gloss(0.12));
        document.edit("Gloss", gloss(0.13));
        drag.edit(gloss(0.14));
        drag.edit(gloss(0.15));
        Transaction(document, "Gloss").edit(gloss(0.16));
        for (const double before : {0.15, 0.13, 0.12, window.project().rendering.lighting.rig.gloss}) {
            document.undo();
            QCOMPARE(document.project().rendering.lighting.rig.gloss, before);
        }
        QCOMPARE(document.undoName(), "");
    }
};

ADD_SUITE(declarations, runWindowTests<DeclarationsTest>);

} // namespace voxray::declarations_test

#include "declarations_test.moc"
