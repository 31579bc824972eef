#include "app/cli/commands.hpp"

#include "app/cli/input.hpp"
#include "app/cli/output.hpp"
#include "app/cli/remedies.hpp"
#include "app/cli/terminal.hpp"
#include "app/project/compute_options.hpp"
#include "compute/calculator/calculator.hpp"

namespace voxray {
namespace {

/// The message, and under it the expression with a mark at the mistake.
QString pointingAt(const ExpressionError& error, QString text) {
    const QList<uint> characters = text.replace('\n', ' ').replace('\t', ' ').toUcs4();
    const qsizetype reach = 50, first = std::max<qsizetype>(error.column - 1 - reach, 0);
    const QList<uint> shown = characters.mid(first, 2 * reach);
    return inFlags(error.notice()) + ("\n  " + QString::fromStdU32String({shown.begin(), shown.end()})) + "\n  " +
           QString(error.column - 1 - first, ' ') + '^';
}

struct NamedFiles {
    std::vector<std::string> names;
    std::vector<VolumeRequest> volumes;
};

NamedFiles namedFilesOf(const Options& options) {
    NamedFiles named;
    if (options.usesSample) named = {{"a"}, {volumeRequestOf({}, options)}};
    for (const QString& word : options.files.mid(1)) {
        const std::string name = word.section('=', 0, 0).trimmed().toStdString();
        if (word.startsWith('-'))
            throw UsageError("after --, \"" + word + "\" is no option; put the options before it");
        if (!isInputName(name) || word.section('=', 1).isEmpty())
            throw UsageError("expected NAME=FILE, as in a=scan.nii, instead of \"" + word +
                             "\"; put the expression in quotes");
        if (std::ranges::count(named.names, name) > 0)
            throw UsageError("two volumes are named " + QString::fromStdString(name));
        named.names.push_back(name);
        named.volumes.push_back(volumeRequestOf({word.section('=', 1)}, options));
    }
    return named;
}

} // namespace

void runCalc(const Options& options) {
    if (options.files.isEmpty())
        throw UsageError(R"(give an expression and its volumes, as in calc "a - b" a=one.nii b=two.nii)");
    if (!options.output.isEmpty()) requireVolumeName(options);
    const QString& text = options.files.front();
    const NamedFiles named = namedFilesOf(options);
    Expression expression;
    try {
        expression = parseExpression(text.toStdString(), named.names);
    } catch (const ExpressionError& error) {
        throw ExplainedUsageError(pointingAt(error, text));
    }

    Calculation calculation;
    std::vector<VolumeInfo> described;
    try {
        const DeviceSupply device = deviceSupplyFor(options.compute);
        const std::vector<Volume> inputs = printingWarnings([&](Notices& notices) {
            return openInOneUnit(named.volumes, device, notices, TerminalProgress("Reading").callback());
        });
        for (const Volume& input : inputs) described.push_back(input.info);
        calculation = calculate(expression, inputs, device, TerminalProgress("Computing").callback());
    } catch (const ExpressionError& error) {
        throw Error(pointingAt(error, text).toStdString());
    }
    printWarnings(calculation.warnings);
    if (calculation.number) {
        const Conversion& conversion = options.conversion;
        if (conversion.crop || conversion.spacing || conversion.size || conversion.type)
            throw UsageError("the result is one number, but --crop, --resample, --resize and --type change only a "
                             "volume that is written; convert the input first");
        if (!options.output.isEmpty())
            printMessage("warning: " + options.output + ": the result is one number, so this file is not written");
        return printResult(QString::fromStdString(textOfNumber(*calculation.number) + '\n'));
    }
    if (options.output.isEmpty()) throw UsageError("the result is a volume; name the file to write with -o");
    writeOutputVolume(*calculation.volume, options, described);
}

} // namespace voxray
