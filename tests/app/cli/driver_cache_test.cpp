#include "tests/app/cli/program.hpp"
#include "tests/suite.hpp"

#include <QDir>

#include <unistd.h>

namespace voxray::driver_cache_test {

class DriverCacheTest : public QObject {
    Q_OBJECT

    Scratch folder_;
    const QString blocked_ = folder_.write("file", "") + "/below";
    const QString private_ = "voxray-kernels-" + QString::number(geteuid());

    QMap<QString, QString> variablesFor(const Scratch& temporary) const {
        return {{"HOME", blocked_},
                {"XDG_CACHE_HOME", blocked_},
                {"POCL_CACHE_DIR", blocked_},
                {"TMPDIR", temporary.path()}};
    }

private Q_SLOTS:
    void initTestCase() {
        if (!runVoxray(folder_, "devices").out.contains("Portable Computing Language")) QSKIP("PoCL is not installed");
        folder_.write("cubes_32x32x32_uint8.raw", twoCubes());
    }

    void withoutACacheItCompilesInAPrivateFolder() {
        const Scratch temporary;
        const Outcome outcome =
            runVoxray(folder_, "calc max(a) a=cubes_32x32x32_uint8.raw --device cpu", variablesFor(temporary));
        VERIFY_SUCCEEDS(outcome);
        QCOMPARE(outcome.out, "250\n");
        QVERIFY(!QDir(temporary.path(private_)).isEmpty());
        QCOMPARE(QFileInfo(temporary.path(private_)).permissions().toInt() & 0x77, 0);
    }

    // A folder that others can write to, or a link to one, would let them choose the code that runs.
    void aFolderThatIsNotPrivateIsPassedOver() {
        const Scratch temporary, elsewhere;
        QVERIFY(QFile::link(elsewhere.path(), temporary.path(private_)));
        VERIFY_SUCCEEDS(
            runVoxray(folder_, "calc max(a) a=cubes_32x32x32_uint8.raw --device cpu", variablesFor(temporary)));
        QVERIFY(QDir(elsewhere.path()).isEmpty());
    }
};

ADD_SUITE(driver_cache, runTests<DriverCacheTest>);

} // namespace voxray::driver_cache_test

#include "driver_cache_test.moc"
