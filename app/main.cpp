#include "app/cli/command_line.hpp"
#include "app/formats/reader_processes.hpp"
#include "app/gui/application.hpp"
#include "app/project/compiling/compiler_service.hpp"

int main(int argc, char** argv) {
    voxray::serveReadersIfAsked(argc, argv);
    voxray::serveCompilersIfAsked(argc, argv);
    return voxray::runCommandLine(argc, argv, voxray::windowFrontEnd());
}
