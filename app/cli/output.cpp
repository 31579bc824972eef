#include "app/cli/output.hpp"

#include "app/cli/terminal.hpp"
#include "app/formats/streaming/file_stamp.hpp"
#include "app/formats/write_volume.hpp"
#include "app/options/setting.hpp"

namespace voxray {

void requireExportName(const Options& options) {
    if (options.output.isEmpty()) throw UsageError("name the picture to write with -o OUT.png");
    const QString problem = problemWithName(options.output, options.picture);
    if (!problem.isEmpty()) throw UsageError("-o " + options.output + ": " + problem);
}

void requireVolumeName(const Options& options, const QStringList& others) {
    if (writerFor(options.output) == nullptr)
        throw UsageError("name the file to write with -o, and a name that ends in one of " +
                         (writtenSuffixes() + others).join(' '));
}

void writeOutputVolume(const Volume& volume, const Options& options) {
    Team team = options.team;
    team.inputs += pathsIn(volume.info.files);
    const std::vector<std::string> losses =
        writeConverted(volume, options.conversion, options.output, TerminalProgress("Writing").callback(), team);
    for (const std::string& loss : losses) printWarning(options.output, loss);
}

} // namespace voxray
