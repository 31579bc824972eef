#include "app/cli/output.hpp"

#include "app/cli/terminal.hpp"
#include "app/files/picture_file.hpp"
#include "app/formats/overwriting.hpp"
#include "app/formats/streaming/file_stamp.hpp"
#include "app/formats/write_volume.hpp"
#include "app/formats/writers/file_system.hpp"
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

QStringList outputsOf(const Options& options) {
    const bool isNumbered = options.picture.movie && namesPicture(options.output);
    QStringList outputs{isNumbered ? QString() : options.output, options.reformat.mesh,
                        options.projecting.savedGeometry};
    outputs.removeAll(QString());
    return outputs;
}

void requireNamedInputsSpared(const Options& options) {
    const QStringList outputs = outputsOf(options);
    if (outputs.size() > 1 && resolvedPath(outputs[0]) == resolvedPath(outputs[1]))
        throw UsageError(outputs[1] + " is named for two outputs");
    if (options.projecting.savedGeometry.endsWith(".raw", Qt::CaseInsensitive))
        throw Error(options.projecting.savedGeometry.toStdString() +
                    ": it could replace a header's data file; end the geometry's name in .txt");
    if (!options.mayRewriteInput) requireSpared(options.team.inputs, outputs);
}

void writeOutputVolume(const Volume& volume, const Options& options) {
    const auto isOutput = [&](const QString& word) { // or NAME=FILE
        return isSameFile(word, options.output) || isSameFile(word.section('=', 1), options.output);
    };
    if (std::ranges::any_of(options.files, isOutput)) requireRewrittenWhole(volume.info, options.output);
    Team team = options.team;
    team.inputs += pathsIn(volume.info.files);
    const Notices losses =
        writeConverted(volume, options.conversion, options.output, TerminalProgress("Writing").callback(), team);
    for (const Notice& loss : losses) printWarning(options.output, loss.worded());
}

} // namespace voxray
