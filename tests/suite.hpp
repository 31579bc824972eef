// A folder's tests are one program, which compiles far faster than one for each file. Each file adds its suite to it,
// from a namespace of its own.
#pragma once

#include <QCoreApplication>
#include <QTest>

#include <map>
#include <string>

namespace voxray {

using SuiteMain = int (*)(int argc, char** argv);

inline std::map<std::string, SuiteMain>& suites() {
    static std::map<std::string, SuiteMain> byName;
    return byName;
}

template <class Tests> int runTests(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    Tests tests;
    return QTest::qExec(&tests, argc, argv);
}

} // namespace voxray

/// `name` is the file's, without _test.cpp.
#define ADD_SUITE(name, suiteMain) const bool name##IsAdded = voxray::suites().emplace(#name, suiteMain).second
