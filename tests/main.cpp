// FOLDER_tests SUITE [ARGUMENT...]: runs one suite. The arguments are Qt Test's, such as the names of functions.
#include "tests/suite.hpp"

#ifdef VOXRAY_OPENS_VOLUMES
#include "app/formats/reader_processes.hpp"
#endif

#ifdef VOXRAY_SERVES_COMPILERS
#include "app/project/compiling/compiler_service.hpp"
#endif

#include <QTemporaryDir>

#include <iostream>

int main(int argc, char** argv) {
#ifdef VOXRAY_OPENS_VOLUMES
    voxray::serveReadersIfAsked(argc, argv);
#endif
#ifdef VOXRAY_SERVES_COMPILERS
    voxray::serveCompilersIfAsked(argc, argv);
#endif
    const auto suite = voxray::suites().find(argc > 1 ? argv[1] : "");
    if (suite == voxray::suites().end()) {
        std::cerr << "name one of these suites:";
        for (const auto& [name, suiteMain] : voxray::suites()) std::cerr << ' ' << name;
        std::cerr << '\n';
        return 2;
    }
    // Presets and the index of pictures, which are not the user's own.
    const QTemporaryDir data;
    qputenv("XDG_DATA_HOME", QFile::encodeName(data.path()));
    argv[1] = argv[0];
    return suite->second(argc - 1, argv + 1);
}
