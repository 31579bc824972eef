#include "app/formats/write_volume.hpp"
#include "app/gui/dialogs/conversion_dialog.hpp"
#include "tests/app/formats/dicom_support.hpp"
#include "tests/app/gui/driven_window.hpp"
#include "tests/suite.hpp"

#include <QComboBox>
#include <QLabel>
#include <QPushButton>

namespace voxray::label_files_test {

/// Opens Save Volume As for what a threshold of 12 leaves of the selected layer.
ConversionDialog* dialogForThreshold(const DrivenWindow& window, const QString& format) {
    const std::size_t layers = window.project().layers.size();
    window.type("threshold", "12");
    window.trigger("labelThreshold");
    if (!eventually([&] { return window.project().layers.size() > layers; })) qFatal("no labels came");
    window.trigger("saveVolume");
    auto* dialog = window.awaitDialog<ConversionDialog>();
    dialog->findChild<QComboBox*>("format")->setCurrentText(format);
    return dialog;
}

class LabelFilesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    // The slices count up from 0, 10 and 20.
    void aSegLiesOnItsSeriesWhereverTheLayerWasMoved() {
        Disc disc;
        disc.addSlices({0, 1, 2}, "ct");
        DrivenWindow window({.files = {disc.path("ct")}, .view = viewOf({{"move", "40,-7,3"}})});
        QVERIFY(window.shows(disc.path("ct")));
        ConversionDialog* const dialog = dialogForThreshold(window, "DICOM SEG");
        VERIFY_CONTAINS(dialog->findChild<QLabel*>("quiet")->text(), "the series \"ct\"");
        dialog->accept();
        window.chooseFile(disc.path("mask"));
        QVERIFY(eventually([&] { return QFile::exists(disc.path("mask.dcm")); }));
        const Volume seg = openVolume(disc.path("mask.dcm"));
        QCOMPARE(glm::dvec3(seg.info.worldFromVoxel[3]), glm::dvec3(10, 20, 1));
        QCOMPARE(valuesOf(seg), QList<double>({0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}));
    }

    void labelsGoIntoTheirZarrButMakeNoSeg() {
        Disc disc;
        disc.addSlices({0, 1}, "ct");
        const QString image = disc.path("image.zarr");
        writeVolume(openVolume(disc.path("ct")), image);
        DrivenWindow window({.files = {image}});
        QVERIFY(window.shows(image));
        ConversionDialog* const dialog = dialogForThreshold(window, "DICOM SEG");
        const QList<QPushButton*> buttons = dialog->findChildren<QPushButton*>();
        QPushButton* const save = *std::ranges::find_if(buttons, &QPushButton::isDefault);
        QVERIFY(!save->isEnabled());
        VERIFY_CONTAINS(dialog->findChild<QLabel*>("quiet")->text(), "Add that series");

        dialog->findChild<QComboBox*>("format")->setCurrentText("OME-Zarr labels");
        auto* name = dialog->findChild<QLineEdit*>("nameInImage");
        QVERIFY(eventually([&] { return !name->visibleRegion().isEmpty(); }));
        for (const char* bad : {"", "..", "../0", "a.nii"}) {
            name->setText(bad);
            QVERIFY2(!save->isEnabled(), bad);
        }
        name->setText("bright");
        save->click();
        QVERIFY(eventually([&] { return QFile::exists(image + "/labels/.zattrs"); }));
        const Volume labels = openVolume(QString::fromStdString(openVolume(image).info.segmentations.at(0)));
        QCOMPARE(labels.info.worldFromVoxel, openVolume(image).info.worldFromVoxel);
        QCOMPARE(valuesOf(labels), QList<double>({0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1}));
    }
};

ADD_SUITE(label_files, runWindowTests<LabelFilesTest>);

} // namespace voxray::label_files_test

#include "label_files_test.moc"
