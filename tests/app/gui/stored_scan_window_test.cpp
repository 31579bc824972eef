#include "app/gui/dialogs/scan_dialog.hpp"
#include "tests/app/gui/driven_window.hpp"
#include "tests/app/stored_scans.hpp"
#include "tests/suite.hpp"

#include <QComboBox>
#include <QDoubleSpinBox>

namespace voxray::stored_scan_window_test {

class StoredScanWindowTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aDroppedNxTomoScanNeedsNoSettings() {
        const Scratch folder;
        CountedFrames frames{{{72, 12}, evenDegrees(91, 2), true, 2.5}};
        frames.add(2, 0).add(1, 1).addViews().writeNxTomo(hdf5_files::NewFile(folder.path("scan.nxs")));
        DrivenWindow window({});
        QVERIFY(window.shows({}));
        window.drop({folder.path("scan.nxs")});
        auto* dialog = window.awaitDialog<ScanDialog>();
        QVERIFY(eventually([&] { return dialog->findChild<QAbstractButton*>("reconstruct")->isEnabled(); }));
        QCOMPARE(dialog->findChild<QComboBox*>("geometryKind")->currentText(), "The scan's own");
        VERIFY_NEAR(dialog->findChild<QDoubleSpinBox*>("centre")->value(), 33, 0.1);
        dialog->accept();
        QVERIFY(eventually([&] { return window.document().layer()->name == "scan (reconstructed)"; }));
        VERIFY_NEAR(errorOfPhantom(window.document().layer()->source->volume), 0, 0.02);
    }
};

ADD_SUITE(stored_scan_window, runWindowTests<StoredScanWindowTest>);

} // namespace voxray::stored_scan_window_test

#include "stored_scan_window_test.moc"
