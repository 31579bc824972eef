#include "app/cli/commands.hpp"

#include "app/cli/input.hpp"
#include "app/cli/output.hpp"
#include "app/cli/terminal.hpp"
#include "app/formats/placement.hpp"
#include "app/options/device_from_options.hpp"
#include "app/scene/source.hpp"
#include "compute/calculator/calculator.hpp"

namespace voxray {
namespace {

/// The message, and under it the expression with a mark at the mistake.
QString pointingAt(const ExpressionError& error, QString text) {
    const QList<uint> characters = text.replace('\n', ' ').replace('\t', ' ').toUcs4();
    const qsizetype reach = 50, first = std::max<qsizetype>(error.column - 1 - reach, 0);
    const QList<uint> shown = characters.mid(first, 2 * reach);
    return error.what() + ("\n  " + QString::fromStdU32String({shown.begin(), shown.end()})) + "\n  " +
           QString(error.column - 1 - first, ' ') + '^';
}

struct NamedFiles {
    std::vector<std::string> names;
    std::vector<QStringList> paths;
};

NamedFiles namedFilesOf(const Options& options) {
    NamedFiles named;
    if (options.usesSample) named = {{"a"}, {{}}};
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
        named.paths.push_back({word.section('=', 1)});
    }
    return named;
}

/// In the unit of the first that has one.
std::vector<Volume> openedInputs(const NamedFiles& named, Options options, const DeviceSupply& device) {
    std::vector<Volume> inputs;
    LengthUnit common;
    for (const QStringList& paths : named.paths) {
        VolumeInfo& info = inputs.emplace_back(volumeAt(paths, options, device)).info;
        options.input.allowance = options.input.allowance.besides(inputs.back());
        const LengthUnit own = lengthUnit(QString::fromStdString(info.unit));
        if (!common.metres) common = own;
        if (own.metres) info = inUnit(info, common);
    }
    return inputs;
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
        throw UsageError(pointingAt(error, text), UsageError::Hint::None);
    }

    Calculation calculation;
    try {
        const DeviceSupply device = deviceSupplyFor(options.compute);
        const std::vector<Volume> inputs = openedInputs(named, options, device);
        calculation = calculate(expression, inputs, device, TerminalProgress("Computing").callback());
    } catch (const ExpressionError& error) {
        throw Error(pointingAt(error, text).toStdString());
    }
    for (const Notice& warning : calculation.warnings)
        printMessage(QString::fromStdString("warning.worded(): " + warning.worded()));
    if (calculation.number) {
        const Conversion& conversion = options.conversion;
        if (conversion.crop || conversion.spacing || conversion.size || conversion.type)
            throw UsageError("the result is one number, but --crop, --resample, --resize and --type change only a "
                             "volume that is written; convert the input first");
        if (!options.output.isEmpty())
            printWarning(options.output, "the result is one number, so this file is not written");
        return printResult(QString::fromStdString(textOfNumber(*calculation.number) + '\n'));
    }
    if (options.output.isEmpty()) throw UsageError("the result is a volume; name the file to write with -o");
    writeOutputVolume(*calculation.volume, options);
}

} // namespace voxray
