#include "app/cli/command_line.hpp"
#include "app/formats/reader_processes.hpp"
#include "app/gui/application.hpp"

int main(int argc, char** argv) {
    voxray::serveReadersIfAsked(argc, argv);
    return voxray::runCommandLine(argc, argv, voxray::windowFrontEnd());
}
