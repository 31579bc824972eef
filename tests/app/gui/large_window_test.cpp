// Volumes in bricks, and devices that fail, in the real window.
#include "app/project/compute_options.hpp"
#include "app/project/files/picture_file.hpp"
#include "compute/device/opencl.hpp"
#include "tests/app/gui/driven_window.hpp"
#include "tests/suite.hpp"

#include <QLabel>

#include <dlfcn.h>

namespace voxray::large_window_test {

/// What the next launch of a kernel answers, instead of asking the driver.
std::atomic<cl_int> nextFailure = CL_SUCCESS;

QByteArray ribbedBall(int side) {
    QByteArray voxels;
    for (int index = 0; index < side * side * side; ++index) {
        const glm::dvec3 point = glm::dvec3(index % side, index / side % side, index / side / side) - side / 2.0;
        voxels.append(
            static_cast<char>(std::clamp(20 * (0.4 * side - glm::length(point) + 2 * std::sin(point.z)), 0.0, 120.0)));
    }
    return voxels;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                         const size_t* offset, const size_t* global, const size_t* local, cl_uint waits,
                                         const cl_event* waitList, cl_event* event) {
    static const auto driver =
        reinterpret_cast<decltype(&clEnqueueNDRangeKernel)>(dlsym(RTLD_NEXT, "clEnqueueNDRangeKernel"));
    const cl_int failure = nextFailure.exchange(CL_SUCCESS);
    return failure != CL_SUCCESS ? failure
                                 : driver(queue, kernel, dimensions, offset, global, local, waits, waitList, event);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

class LargeWindowTest : public QObject {
    Q_OBJECT

    Scratch folder_;
    const QString ball_ = folder_.write("ball_128x128x128_uint8.raw", ribbedBall(128));

private Q_SLOTS:
    void init() { QSettings().clear(); }

    void itSaysThatDetailIsMissingUntilThePictureIsTheExport() {
        WindowRequest options{.files = {ball_}, .view = viewOf({{"layout", "four"}})};
        options.compute.allowance = {1 << 20, 0};
        DrivenWindow window(options);
        const auto* detail = window.findChild<QLabel*>("detail");
        QStringList said;
        for (PaneView* view : window.views().views()) // any of them may be the last
            connect(&view->pacer(), &FramePacer::drawn, this,
                    [&] { said.append(detail->isHidden() ? "" : detail->text()); });
        QVERIFY(window.shows(ball_));
        QVERIFY(window.project().layers.front().field()->volume.source->isStreamed());
        VERIFY_CONTAINS(said.join(' '), "Loading detail");
        QCOMPARE(said.back(), "");

        const Device device(chosenDevice({}));
        for (const Pane pane : {Pane::Volume, Pane::Coronal}) {
            const glm::ivec2 size = pixelSizeOf(window.viewport(pane));
            const QImage exported = renderedOn(device, window.project(), size, pane);
            const QRect inner(size.x / 2 + 8, size.y / 4, size.x / 5, size.y / 5); // beside the crosshair
            QVERIFY(differenceBetween(window.viewport(pane).grabFramebuffer().copy(inner), exported.copy(inner)) <= 1);
        }
    }

    void aFailedDeviceGivesAMessageAndTheSceneGoesOn() {
        DrivenWindow window({.files = {ball_}});
        QVERIFY(window.shows(ball_));
        const QImage before = window.viewport().grabFramebuffer();
        const Project project = window.project();
        for (const cl_int failure : {CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_INVALID_COMMAND_QUEUE}) {
            nextFailure = failure;
            window.viewport().pacer().redraw();
            VERIFY_CONTAINS(window.awaitMessage(), QString("gave %1").arg(failure));
            window.viewport().pacer().redraw();
            QVERIFY(window.settles());
            QCOMPARE(window.message(), "");
            QVERIFY(window.project() == project);
            QCOMPARE(differenceBetween(window.viewport().grabFramebuffer(), before), 0);
        }
    }
};

ADD_SUITE(large_window, runWindowTests<LargeWindowTest>);

} // namespace voxray::large_window_test

#include "large_window_test.moc"
