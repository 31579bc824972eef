#include "compute/array/array.hpp"
#include "compute/device/bulk_transfer.hpp"
#include "compute/device/device.hpp"
#include "compute/device/opencl.hpp"
#include "compute/volume/memory_source.hpp"
#include "tests/compute/support.hpp"
#include "tests/suite.hpp"

#include <limits>
#include <numeric>

namespace voxray::array_test {

// `reverse` moves bytes, so that one compilation serves all types, on devices without doubles too.
constexpr std::string_view kernels = R"(
kernel void reverse(global uchar* to, global const uchar* from, int count, int width) {
    const int at = get_global_id(0);
    if (at >= count) return;
    for (int byte = 0; byte < width; ++byte) to[at * width + byte] = from[(count - 1 - at) * width + byte];
}
kernel void add(global int* sums, global const int* terms, int count) {
    const int at = get_global_id(0);
    if (at < count) sums[at] += terms[at];
})";

const KernelName reverseKernel{"test.cl", "reverse"};
const KernelName addKernel{"test.cl", "add"};

using Ints = QList<std::int32_t>;

Array arrayOf(const std::vector<std::int32_t>& elements) {
    return Array::copyOf(std::span(elements), {elements.size()});
}

Ints intsOf(const Array& array) {
    return listOf(array.read<std::int32_t>());
}

template <class T> std::array<T, 3> extremesOf() {
    if constexpr (std::is_arithmetic_v<T>) {
        return {std::numeric_limits<T>::lowest(), T{1}, std::numeric_limits<T>::max()};
    } else {
        const auto [low, one, high] = extremesOf<typename T::value_type>();
        return {T(low, one), T(one, high), T(high, low)};
    }
}

/// Each test runs twice: on a device with memory of its own, and on one that works in the host's.
class ArrayTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    std::optional<Device> separate_;
    std::optional<Device> shared_;

    static bool sharesMemory() {
        QFETCH_GLOBAL(bool, inPlace);
        return inPlace;
    }

    const Device& device() const { return sharesMemory() ? *shared_ : *separate_; }

    /// What `transfers` must show where separate memory takes `count` copies.
    static std::size_t copies(std::size_t count) { return sharesMemory() ? 0 : count; }

    void add(Array& sums, const Array& terms) const {
        device().launch(addKernel, {{sums.size(), 1, 1}}, {updates(sums), terms, static_cast<int>(sums.size())});
    }

    void reverse(Array& to, const Array& from) const {
        device().launch(
            reverseKernel, {{to.size(), 1, 1}},
            {overwrites(to), from, static_cast<int>(to.size()), static_cast<int>(sizeInBytes(from.type()))});
    }

    template <class T> void verifyRoundTrip(ElementType type, std::string_view name, std::size_t bytes) const {
        const std::array<T, 3> values = extremesOf<T>();
        const Array from = Array::copyOf(std::span<const T>(values), {3});
        QCOMPARE(from.type(), type);
        QCOMPARE(nameOf(type), name);
        QCOMPARE(from.bytes().size(), 3 * bytes);
        Array to(type, {3});
        reverse(to, from);
        QVERIFY2(std::ranges::equal(to.read<T>(), std::array{values[2], values[1], values[0]}), name.data());
    }

private Q_SLOTS:
    void aLargeUploadArrivesWholeThroughPinnedMemory() {
        DeviceInfo copying = fastestDevice();
        copying.kind = DeviceKind::Gpu;
        const Device device(copying);
        std::vector<std::uint32_t> sent((33 << 20) + 12345), back(sent.size());
        std::iota(sent.begin(), sent.end(), 1);
        const std::span<const std::byte> bytes = std::as_bytes(std::span(sent));
        const cl::Buffer buffer(device.context(), CL_MEM_READ_WRITE, bytes.size());
        upload(device, bytes, buffer);
        device.queue().enqueueReadBuffer(buffer, CL_TRUE, 0, bytes.size(), back.data());
        QVERIFY(back == sent);
    }

    void initTestCase_data() {
        QTest::addColumn<bool>("inPlace");
        QTest::newRow("separate memory") << false;
        QTest::newRow("shared memory") << true;
    }

    void initTestCase() {
        writeFile(pathOf(folder_) / "test.cl", kernels);
        const DeviceOptions options{.kernelFolder = pathOf(folder_)};
        DeviceInfo fastest = fastestDevice();
        fastest.kind = DeviceKind::Gpu; // makes even a CPU take copies
        separate_.emplace(fastest, options);
        if (const auto cpu = cpuDevice()) shared_.emplace(*cpu, options);
    }

    void init() {
        if (sharesMemory() && !shared_) QSKIP("there is no CPU device; install PoCL");
    }

    void newArrayHoldsZeros() {
        const Array array(ElementType::Int32, {2, 3, 1, 4});
        QCOMPARE(array.shape(), (Shape{2, 3, 1, 4}));
        QCOMPARE(intsOf(array), Ints(24, 0));
    }

    void everyTypeSurvivesTheDevice() {
        verifyRoundTrip<std::uint8_t>(ElementType::UInt8, "uint8", 1);
        verifyRoundTrip<std::int8_t>(ElementType::Int8, "int8", 1);
        verifyRoundTrip<std::uint16_t>(ElementType::UInt16, "uint16", 2);
        verifyRoundTrip<std::int16_t>(ElementType::Int16, "int16", 2);
        verifyRoundTrip<std::uint32_t>(ElementType::UInt32, "uint32", 4);
        verifyRoundTrip<std::int32_t>(ElementType::Int32, "int32", 4);
        verifyRoundTrip<std::uint64_t>(ElementType::UInt64, "uint64", 8);
        verifyRoundTrip<std::int64_t>(ElementType::Int64, "int64", 8);
        verifyRoundTrip<float>(ElementType::Float32, "float32", 4);
        verifyRoundTrip<double>(ElementType::Float64, "float64", 8);
        verifyRoundTrip<std::complex<float>>(ElementType::Complex64, "complex64", 8);
        verifyRoundTrip<std::complex<double>>(ElementType::Complex128, "complex128", 16);
        verifyRoundTrip<bool>(ElementType::UInt8, "uint8", 1);
    }

    void usingAnotherTypeIsAnError() {
        Array array = arrayOf({1});
        VERIFY_ERROR("int32, not float32", array.read<float>());
        VERIFY_ERROR("int32, not uint32", array.edit<std::uint32_t>());
    }

    void elementsMustFillTheShape() {
        std::vector<float> five(5);
        VERIFY_ERROR("shape", Array::copyOf(std::span(five), {2, 3}));
        VERIFY_ERROR("shape", Array::borrow(std::span(five), {2, 2}));
    }

    void impossibleSizeIsAnError() {
        constexpr std::size_t giga = std::size_t{1} << 30;
        VERIFY_ERROR("too large", Array(ElementType::UInt8, {giga, giga, 16}));
        VERIFY_ERROR("too large", Array(ElementType::Complex128, {giga, giga}));
        VERIFY_ERROR("1000.0 PB", Array(ElementType::UInt8, {1'000'000'000, 1'000'000'000}));
    }

    void emptyArrayCannotGoToADevice() { VERIFY_ERROR("empty", Array().push(device())); }

    void unchangedInputIsCopiedOnce() {
        const Array terms = arrayOf({1, 2, 3});
        Array sums = arrayOf({10, 20, 30});
        for (int round = 0; round < 3; ++round) {
            add(sums, terms);
            QCOMPARE(intsOf(terms), (Ints{1, 2, 3}));
        }
        QCOMPARE(terms.transfers().pushes, copies(1));
        QCOMPARE(terms.transfers().pulls, 0U);
        QCOMPARE(intsOf(sums), (Ints{13, 26, 39}));
    }

    void resultStaysOnTheDeviceUntilRead() {
        Array sums = arrayOf({1, 2});
        add(sums, sums);
        add(sums, sums);
        QCOMPARE(sums.transfers().pulls, 0U);
        QCOMPARE(intsOf(sums), (Ints{4, 8}));
        QCOMPARE(intsOf(sums), (Ints{4, 8}));
        QCOMPARE(sums.transfers().pulls, copies(1));
        add(sums, sums);
        QCOMPARE(sums.transfers().pushes, copies(1));
    }

    void overwrittenArrayIsNotUploaded() {
        Array to = arrayOf({7, 7});
        reverse(to, arrayOf({1, 2}));
        QCOMPARE(intsOf(to), (Ints{2, 1}));
        QCOMPARE(to.transfers().pushes, 0U);
    }

    void overwrittenArrayIsUploadedIfAlsoRead() {
        Array array = arrayOf({12345});
        reverse(array, array);
        QCOMPARE(intsOf(array), Ints{12345});
        QCOMPARE(array.transfers().pushes, copies(1));
    }

    void changesOnAlternateSidesAllCount() {
        Array sums = arrayOf({1, 2});
        add(sums, sums);
        sums.edit<std::int32_t>()[0] += 100;
        QCOMPARE(sums.transfers().pushes, copies(1));
        add(sums, sums);
        QCOMPARE(intsOf(sums), (Ints{204, 8}));
        QCOMPARE(sums.transfers().pushes, copies(2));
        QCOMPARE(sums.transfers().pulls, copies(2));
    }

    void pushAndPullCopyAheadOfUse() {
        std::vector<std::int32_t> storage{1, 2};
        Array sums = Array::borrow(std::span(storage), {2});
        sums.push(device());
        QCOMPARE(sums.transfers().pushes, copies(1));
        add(sums, sums);
        sums.pull();
        QCOMPARE(storage, (std::vector{2, 4}));
        sums.pull();
        sums.push(device());
        QCOMPARE(sums.transfers().pushes, copies(1));
        QCOMPARE(sums.transfers().pulls, copies(1));
    }

    void queuedKernelsSeeTheContentsFromBeforeAnEdit() {
        constexpr int count = 1 << 18, rounds = 100;
        Array terms = arrayOf(std::vector(count, 1));
        Array sums(ElementType::Int32, {count});
        for (int round = 0; round < rounds; ++round) add(sums, terms);
        std::ranges::fill(terms.edit<std::int32_t>().span(), 0);
        QCOMPARE(intsOf(sums), Ints(count, rounds));
    }

    void inputMayBeFreedWhileKernelsAreQueued() {
        constexpr int count = 1 << 18, rounds = 100;
        std::vector<std::int32_t> storage(count, 1);
        Array sums(ElementType::Int32, {count});
        {
            const Array terms = Array::borrow(std::span(storage), {count});
            for (int round = 0; round < rounds; ++round) add(sums, terms);
        }
        std::ranges::fill(storage, 0);
        QCOMPARE(intsOf(sums), Ints(count, rounds));
    }

    void changesOnBothSidesAreAnError() {
        std::vector<std::int32_t> storage{1, 2};
        Array sums = Array::borrow(std::span(storage), {2});
        add(sums, sums);
        device().finish();
        storage[0] = 50;
        VERIFY_ERROR("both the host and the device", sums.markHostChanged());
    }

    void openEditKeepsTheDeviceAway() {
        Array sums = arrayOf({1, 2});
        {
            const HostEdit<std::int32_t> edit = sums.edit<std::int32_t>();
            sums.edit<std::int32_t>()[1] = 6; // the end of a second edit does not end the first
            VERIFY_ERROR("still being changed", add(sums, sums));
            VERIFY_ERROR("still being changed", sums.assign(edit.span(), {2}));
            edit[0] = 5;
        }
        add(sums, sums);
        QCOMPARE(intsOf(sums), (Ints{10, 12}));
    }

    void markedOutsideChangeReachesTheDevice() {
        std::vector<std::int32_t> storage{1, 2};
        Array terms = Array::borrow(std::span(storage), {2});
        terms.push(device());
        storage[1] = 9;
        terms.markHostChanged();
        Array sums = arrayOf({10, 10});
        add(sums, terms);
        QCOMPARE(intsOf(sums), (Ints{11, 19}));
    }

    void refusedLaunchChangesNothing() {
        Array output = arrayOf({123, 456});
        Array empty;
        VERIFY_ERROR("empty", device().launch(addKernel, {}, {overwrites(output), updates(empty), 2}));
        QCOMPARE(intsOf(output), (Ints{123, 456}));
        QCOMPARE(output.transfers().pulls, 0U);
    }

    void assignTakesAnotherShapeAndType() {
        Array array = arrayOf({1, 2});
        add(array, array);
        const std::vector<double> values{0.5, 1.5, 2.5, 3.5, 4.5, 5.5};
        array.assign(std::span(values), {3, 2});
        QCOMPARE(array.shape(), (Shape{3, 2}));
        QCOMPARE(listOf(array.read<double>()), listOf(std::span(values)));
        Array reversed(ElementType::Float64, {6});
        reverse(reversed, array);
        QCOMPARE(listOf(reversed.read<double>()), (QList{5.5, 4.5, 3.5, 2.5, 1.5, 0.5}));
        QCOMPARE(array.transfers().pushes, copies(2));
        QCOMPARE(array.transfers().pulls, 0U);
    }

    void assignTakesTheArraysOwnElements() {
        Array array = arrayOf({1, 2, 3});
        array.assign(array.read<std::int32_t>().subspan(1), {2});
        QCOMPARE(intsOf(array), (Ints{2, 3}));
    }

    void copyIsIndependentButBorrowedStorageIsShared() {
        std::vector<std::int32_t> storage{1, 2};
        const Array copy = Array::copyOf(std::span(storage), {2});
        Array borrowed = Array::borrow(std::span(storage), {2});
        borrowed.edit<std::int32_t>()[0] = 7;
        QCOMPARE(storage, (std::vector{7, 2}));
        QCOMPARE(intsOf(copy), (Ints{1, 2}));
    }

    void borrowedConstantsAreReadOnly() {
        static constexpr std::array<std::int32_t, 2> constants{1, 2};
        Array terms = Array::borrow(std::span<const std::int32_t>(constants), {2});
        VERIFY_ERROR("read-only", terms.edit<std::int32_t>());
        VERIFY_ERROR("read-only", add(terms, terms));
        Array sums = arrayOf({10, 20});
        add(sums, terms);
        QCOMPARE(intsOf(sums), (Ints{11, 22}));
    }

    void onlyOwnedStorageHasSlack() {
        const Array owned = arrayOf({1, 2, 3});
        const Array borrowed = Array::borrow(owned.read<std::int32_t>(), {3});
        QVERIFY(owned.hasSlack() && owned.view(1, {2}).hasSlack());
        QVERIFY(!borrowed.hasSlack() && !borrowed.view(1, {2}).hasSlack());
        QCOMPARE(owned.onDevice(device()).getInfo<CL_MEM_SIZE>(), 12 + Array::slackBytes);
        QCOMPARE(borrowed.onDevice(device()).getInfo<CL_MEM_SIZE>(), 12U);
    }

    void viewSharesARunAndOutlivesItsArray() {
        std::vector<std::int32_t> ramp(1 << 20);
        std::iota(ramp.begin(), ramp.end(), 0);
        Array whole = arrayOf(ramp);
        add(whole, whole);
        Array part = whole.view(1001, {3});
        QCOMPARE(part.bytes().data(), whole.bytes().data() + 4004);
        whole = Array();
        VERIFY_ERROR("read-only", part.editBytes());
        Array reversed(ElementType::Int32, {3});
        reverse(reversed, part);
        QCOMPARE(intsOf(reversed), (Ints{2006, 2004, 2002}));
    }

    void viewPastTheEndIsAnError() {
        const Array array = arrayOf({1, 2, 3});
        VERIFY_ERROR("past", array.view(2, {2}));
        VERIFY_ERROR("past", array.view(std::numeric_limits<std::size_t>::max(), {2}));
    }

    void arrayReleasesItsBuffer() {
        Array array(ElementType::Float32, {4});
        const cl::Buffer buffer = array.onDevice(device(), Access::Overwrite);
        QCOMPARE(buffer.getInfo<CL_MEM_REFERENCE_COUNT>(), 2U);
        array = Array();
        QCOMPARE(buffer.getInfo<CL_MEM_REFERENCE_COUNT>(), 1U);
    }

    void arrayOutlivesTheHandleOfItsDevice() {
        Array array(ElementType::Int32, {2});
        {
            const Device brief(device().info());
            brief.queue().enqueueFillBuffer(array.onDevice(brief, Access::Overwrite), std::int32_t{7}, 0, 8);
        }
        QCOMPARE(intsOf(array), (Ints{7, 7}));
    }

    void mixingDevicesIsAnError() {
        Array foreign = arrayOf({1, 2});
        foreign.push(Device(device().info()));
        Array sums = arrayOf({10, 20});
        VERIFY_ERROR("another device", add(sums, foreign));
        foreign.assign(sums.read<std::int32_t>(), {2});
        VERIFY_ERROR("another device", foreign.push(device()));
    }

    void arrayTooLargeForOneDeviceCanGoToAnother() {
        DeviceInfo small = device().info();
        small.maxAllocationBytes = 1000;
        Array sums = arrayOf(std::vector(500, 3));
        VERIFY_ERROR("allows 1.0 kB", sums.push(Device(small)));
        add(sums, sums);
        QCOMPARE(intsOf(sums), Ints(500, 6));
    }

    void onlySeparateMemoryHoldsASecondCopy() {
        Array sums = arrayOf({1, 2});
        const std::int32_t* const onHost = sums.read<std::int32_t>().data();
        add(sums, sums);
        device().finish();
        QCOMPARE(onHost[1], sharesMemory() ? 4 : 2);
    }

    // Any thread may read a volume, so its first reader must not be left to pull.
    void arrayIsPulledWhenItBecomesAVolume() {
        std::vector<std::int32_t> storage{1, 2};
        Array voxels = Array::borrow(std::span(storage), {2});
        add(voxels, voxels);
        const Volume volume = volumeInMemory({.type = ElementType::Int32, .size = {2, 1, 1}}, std::move(voxels));
        QCOMPARE(storage, (std::vector{2, 4}));
    }
};

ADD_SUITE(array, runTests<ArrayTest>);

} // namespace voxray::array_test

#include "array_test.moc"
