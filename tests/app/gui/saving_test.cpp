#include "app/gui/dialogs/export_dialog.hpp"
#include "app/project/files/picture_file.hpp"
#include "tests/app/disk.hpp"
#include "tests/app/gui/driven_window.hpp"
#include "tests/suite.hpp"

#include <QSpinBox>

namespace voxray::saving_test {

class SavingTest : public QObject {
    Q_OBJECT

    static QString writeCubes(const Scratch& folder, const QString& name, const QByteArray& voxels = twoCubes()) {
        return folder.write(
            name, "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 32 32 32\nspacings: 1 1 1\nencoding: raw\n\n" + voxels);
    }

    static void exportTo(const DrivenWindow& window, const char* action, const QString& path, bool keepsPaths = false) {
        window.trigger(action);
        const auto* dialog = window.awaitDialog<ExportDialog>();
        dialog->findChild<QSpinBox*>("width")->setValue(32);
        dialog->findChild<QSpinBox*>("frames")->setValue(2);
        if (keepsPaths) dialog->findChild<QAbstractButton*>("keepsPaths")->click();
        dialog->findChild<QAbstractButton*>("save")->click();
        window.chooseFile(path);
    }

    static bool awaitScene(const QString& path) {
        return eventually([&] { return !sceneInPng(path).isEmpty(); });
    }

private Q_SLOTS:
    void aSceneThatTheDiskHasNoRoomForStaysUnsaved() {
        const Scratch folder;
        writeCubes(folder, "v.nrrd");
        const QString project = folder.write("s.voxray", R"({"volumes": {"paths": "v.nrrd"}})");
        const QMap<QString, QByteArray> before = treeOf(folder.path());
        DrivenWindow window({.files = {project}});
        QVERIFY(window.shows(project));
        window.type("threshold", "123");
        QVERIFY(window.settles());
        {
            const FullDisk disk(100);
            window.trigger("saveScene");
        }
        VERIFY_CONTAINS(window.awaitMessage(), "File too large");
        QVERIFY(window.document().isModified());
        QVERIFY(treeOf(folder.path()) == before);
        QCOMPARE(QFile::permissions(QSettings().fileName()) & 0x77, 0); // it names the recent files
    }

    void framesSpareTheSlicesAndAskAboutOtherFiles() {
        const Scratch folder;
        QImage slice(8, 8, QImage::Format_Grayscale8);
        for (const int number : {1, 2, 3}) {
            slice.fill(QColor(80 * number, 80 * number, 80 * number));
            slice.save(folder.path(QString("s_000%1.png").arg(number)));
        }
        const QMap<QString, QByteArray> before = treeOf(folder.path());
        const QString slices = QDir::cleanPath(folder.path());
        DrivenWindow window({.files = {slices}, .input = {.spacing = glm::dvec3(1)}});
        QVERIFY(window.shows(slices));
        exportTo(window, "exportMovie", folder.path("s.png"));
        QVERIFY(eventually([&] { return window.message().contains("replace the input"); }));
        QVERIFY(treeOf(folder.path()) == before);

        const QString frame = folder.write("turn_0002.png", "old");
        exportTo(window, "exportMovie", folder.path("turn.png"));
        window.answer("replace");
        QVERIFY(awaitScene(frame));
    }

    void aPictureFromElsewhereAsksForItsVolumeOrIsDroppedWithThem() {
        const Scratch data, pictures;
        const QString one = writeCubes(data, "Doe.nrrd"), picture = pictures.path("p.png");
        const QString two = writeCubes(data, "Roe.nrrd", twoCubes().replace(5, 1, "\x64"));
        DrivenWindow window({});
        QVERIFY(window.shows({}));
        const QString project = data.write("s.voxray", R"({"volumes": [{"paths": "Doe.nrrd"}, {"paths": "Roe.nrrd"}],
                                                         "layers": [{"volume": 1}, {"volume": 2}]})");
        window.drop({project});
        QVERIFY(window.shows(project));
        exportTo(window, "export", picture);
        QVERIFY(awaitScene(picture) && !sceneInPng(picture).contains("Doe"));
        exportTo(window, "export", pictures.path("named.png"), true);
        QVERIFY(awaitScene(pictures.path("named.png")));
        VERIFY_CONTAINS(sceneInPng(pictures.path("named.png")), "Doe.nrrd");

        QVERIFY(QDir(qEnvironmentVariable("XDG_DATA_HOME") + "/voxray/index").removeRecursively());
        window.drop({picture});
        window.answer("findFile");
        window.chooseFile(one);
        QVERIFY(window.shows(picture));
        QCOMPARE(window.project().layers.at(1).source->path(), two);

        window.drop({two, picture, one});
        QVERIFY(window.shows(two));
        QCOMPARE(window.project().layers.at(0).source->path(), one);
    }
};

ADD_SUITE(saving, runWindowTests<SavingTest>);

} // namespace voxray::saving_test

#include "saving_test.moc"
