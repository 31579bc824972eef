#pragma once

#include "compute/device/device.hpp"
#include "compute/error.hpp"

#include <QTemporaryDir>
#include <QTest>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <optional>

/// Fails unless the statement throws an `Error` whose message holds `words`.
#define VERIFY_ERROR(words, ...)                                                                                       \
    do {                                                                                                               \
        const QString thrown = voxray::errorOf([&] { __VA_ARGS__; });                                                  \
        QVERIFY2(thrown.contains(words), qPrintable("the message was \"" + thrown + '"'));                             \
    } while (false)

#define VERIFY_NEAR(actual, expected, tolerance)                                                                       \
    do {                                                                                                               \
        const double got = (actual), wanted = (expected);                                                              \
        QVERIFY2(std::abs(got - wanted) <= (tolerance),                                                                \
                 qPrintable(QString(#actual " is %1, not %2").arg(got).arg(wanted)));                                  \
    } while (false)

namespace voxray {

/// The message of the `Error` that `action` throws; empty if it throws none.
template <class Action> QString errorOf(Action action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

inline std::filesystem::path pathOf(const QTemporaryDir& folder) {
    return folder.path().toStdU16String();
}

inline void writeFile(const std::filesystem::path& file, std::string_view contents) {
    std::ofstream(file, std::ios::binary) << contents;
}

inline DeviceInfo fastestDevice() {
    return chooseDevice(listDevices(), "");
}

inline const Device& testDevice() {
    static const Device device(fastestDevice());
    return device;
}

inline std::optional<DeviceInfo> cpuDevice() {
    const std::vector<DeviceInfo> devices = listDevices();
    if (std::ranges::count(devices, DeviceKind::Cpu, &DeviceInfo::kind) == 0) return std::nullopt;
    return chooseDevice(devices, "cpu");
}

/// A copy that `QCOMPARE` can compare and print.
template <class T> QList<std::remove_const_t<T>> listOf(std::span<T> elements) {
    return {elements.begin(), elements.end()};
}

} // namespace voxray
