#include "tests/app/cli/program.hpp"
#include "tests/app/disk.hpp"
#include "tests/suite.hpp"

namespace voxray::overwriting_test {

// Other programs write the inputs.
constexpr const char* makeInputs = R"(
import os, nibabel, numpy, tifffile, zarr
from PIL import Image
v = (numpy.arange(6 * 8 * 8) % 200).astype('uint8').reshape(6, 8, 8)
tifffile.imwrite('stack.tif', v, imagej=True, metadata={'axes': 'ZYX', 'spacing': 1})
tifffile.imwrite('channels.tif', numpy.stack([v, v], 1), imagej=True, metadata={'axes': 'ZCYX', 'spacing': 1})
with tifffile.TiffWriter('multi.tif') as multi:
    multi.write(v, photometric='minisblack')
    multi.write(v[:5], photometric='minisblack')
with tifffile.TiffWriter('overview.tif') as multi:
    multi.write(v, photometric='minisblack')
    multi.write(v[0, :4, :4])
nibabel.save(nibabel.Nifti1Image(v.T, numpy.eye(4)), 'views.nii')
nibabel.save(nibabel.Nifti1Image(numpy.stack([v, v], 3), numpy.eye(4)), 'time.nii')
os.symlink('stack.tif', 'link.tif')
for folder, name in [('slices', 's_%04d.png'), ('views', 'p%d.tif'), ('flats', 'f%d.tif')]:
    os.mkdir(folder)
    for z in range(6):
        Image.fromarray(v[z]).save(folder + '/' + name % (z + 1))
for name in ['plain.zarr', 'labelled.zarr', 'noted.zarr']:
    image = zarr.open_group(name)
    image['0'] = v
    image.attrs['multiscales'] = [{'version': '0.4', 'datasets': [{'path': '0'}],
                                   'axes': [{'name': axis, 'type': 'space'} for axis in 'zyx']}]
zarr.open_group('labelled.zarr').create_group('labels').create_group('cells')['0'] = v
open('noted.zarr/0/notes.txt', 'w').write('mine')
siblings = zarr.open_group('siblings.zarr')
siblings['0'] = siblings['1'] = v
open('scene.voxray', 'w').write('{"volumes": {"paths": "views.nii"}}')
open('g.txt', 'w').write('1 0 0 0 0 1 0 0 0 0 0 1\n')
open('flat.json', 'w').write('{"degree": 1, "control_points": [[[0, 0, 2], [0, 5, 2]], [[5, 0, 2], [5, 5, 2]]]}')
os.symlink('time.nii', 'flat_0002.png')
)";

class OverwritingTest : public QObject {
    Q_OBJECT

    Scratch folder_;

private Q_SLOTS:
    void initTestCase() {
        QProcess python;
        python.setWorkingDirectory(folder_.path());
        python.start("/usr/bin/python3", {"-c", makeInputs});
        QVERIFY2(python.waitForFinished(-1) && python.exitCode() == 0, python.readAllStandardError());
    }

    void whatIsNotRewrittenIsNotReplaced_data() {
        QTest::addColumn<QString>("cause");
        const QString scan = "reconstruct --parallel --pixel 1 ", input = "replace the input";
        const std::pair<QString, QString> rows[] = {
            {"render stack.tif -o stack.tif", input},
            {"render stack.tif -o link.tif", input},
            {"render link.tif -o ./views/../stack.tif", input},
            {"bench stack.tif -o stack.tif", input},
            {"render slices -o slices/s_0003.png", input},
            {"render slices --movie turntable --frames 2 -o slices/s.png", input},
            {"reformat time.nii --surface flat.json -o flat.png", input},
            {"reformat views.nii --surface flat.json -o views.nii", input},
            {"convert views -o views/p1.tif", input},
            {"convert scene.voxray -o views.nii", input},
            {"project views.nii --geometry g.txt --detector 4x4 -o views.nii", input},
            {"project views.nii --geometry g.txt --detector 4x4 --save-geometry g.txt -o new.nii", input},
            {"project views.nii --geometry g.txt --detector 4x4 --save-geometry new.raw -o new.mhd", "data file"},
            {scan + "views.nii -o views.nii", input},
            {scan + "views -o views/p2.tif", input},
            {scan + "views --flat flats -o flats/f2.tif", input},
            {"convert multi.tif --series 2 -o multi.tif", "other series"},
            {"convert multi.tif -o multi.tif", "other series"},
            {"convert overview.tif -o overview.tif", "would be lost"},
            {"calc channel(a,1) a=channels.tif -o channels.tif", "other channels"},
            {"calc time(a,1) a=time.nii -o time.nii", "other timepoints"},
            {"convert plain.zarr/0 -o plain.zarr", input},
            {"convert plain.zarr -o plain.zarr/inner.zarr", "inside the input"},
            {"render plain.zarr/0 -o plain.zarr/view.png", "inside the input"},
            {"convert labelled.zarr -o labelled.zarr", "\"labels\", which would be lost"},
            {"convert views.nii -o labelled.zarr", "\"labels\", which would be lost"},
            {"convert views.nii -o noted.zarr", "\"0/notes.txt\", which would be lost"},
            {"convert views.nii -o siblings.zarr", "which would be lost"}};
        for (const auto& [arguments, cause] : rows) QTest::newRow(qPrintable(arguments)) << cause;
    }
    void whatIsNotRewrittenIsNotReplaced() {
        QFETCH(QString, cause);
        const QMap<QString, QByteArray> before = treeOf(folder_.path());
        const Outcome outcome = runVoxray(folder_, QTest::currentDataTag());
        VERIFY_CONTAINS(outcome.errors, cause);
        QCOMPARE(outcome.status, 1);
        QVERIFY(treeOf(folder_.path()) == before);
    }

    void aVolumeMayBeRewrittenInPlace() {
        VERIFY_SUCCEEDS(runVoxray(folder_, "convert views.nii -o detached.nhdr"));
        for (const QString name :
             {"link.tif", "channels.tif", "time.nii", "plain.zarr", "detached.nhdr", "views/p1.tif"}) {
            VERIFY_SUCCEEDS(runVoxray(folder_, "convert " + name + " --crop :4,:,: -o " + name));
            QCOMPARE(runVoxray(folder_, "info --json " + name).json()["size"][0], 4);
        }
        VERIFY_SUCCEEDS(runVoxray(folder_, "calc a*0+7 a=views.nii -o views.nii"));
        QCOMPARE(runVoxray(folder_, "calc mean(a) a=views.nii").out, "7\n");
    }

    void outputMayLieBesideTheSlicesAndBeWrittenAgain() {
        for (int run = 0; run < 2; ++run) VERIFY_SUCCEEDS(runVoxray(folder_, "convert slices -o slices/all.nii"));
    }
};

ADD_SUITE(overwriting, runTests<OverwritingTest>);

} // namespace voxray::overwriting_test

#include "overwriting_test.moc"
