#include "app/cli/command_line.hpp"

#include "app/cli/cluster.hpp"
#include "app/cli/completion.hpp"
#include "app/cli/help.hpp"
#include "app/cli/output.hpp"
#include "app/cli/remedies.hpp"
#include "app/cli/terminal.hpp"
#include "app/formats/streaming/voxel_cache.hpp"
#include "app/formats/writers/interruption.hpp"
#include "app/project/files/picture_file.hpp"
#include "app/project/settings/text_values.hpp"
#include "app/project/sources/input_files.hpp"
#include "app/project/window_front_end.hpp"
#include "compute/device/failure.hpp"

#include <QCommandLineParser>
#include <QFileInfo>
#include <QGuiApplication>
#include <QLoggingCategory>

#include <iostream>

namespace voxray {
namespace {

void declareFlags(QCommandLineParser& parser) {
    parser.addOptions({QCommandLineOption(QStringList{"h", "help"}), QCommandLineOption("version"),
                       QCommandLineOption("reference"), QCommandLineOption("describe", {}, "KIND")});
    for (const Flag& flag : flags()) {
        if (&*std::ranges::find(flags(), flag.name, &Flag::name) != &flag) continue;
        QStringList names{flag.name};
        if (!flag.shortName.isEmpty()) names.append(flag.shortName);
        parser.addOption(QCommandLineOption(names, {}, flag.valueName));
    }
}

const Command& commandOf(const QStringList& words) {
    if (words.isEmpty()) return commands().front();
    const QString& first = words.front();
    if (const auto named = std::ranges::find(commands(), first, &Command::name); named != commands().end())
        return *named;
    if (!QFileInfo::exists(first) && !first.contains('.') && !first.contains('/'))
        throw UsageError("\"" + first + "\" is neither a command nor a file");
    return commands().front();
}

/// For a layer's flag: without a layer's number.
bool isGivenForAll(const QCommandLineParser& parser, const Flag& flag, const QString& name) {
    return parser.isSet(name) && (flag.group != FlagGroup::Layer || !layerAndValueOf(parser.value(name)).first);
}

void applyFlag(const QCommandLineParser& parser, const Flag& flag, Options& options) {
    const Declaration& setting = *flag.setting;
    for (const QString& text : flag.valueName.isEmpty() ? QStringList{""} : parser.values(flag.name)) {
        try {
            flag.apply(options, text);
        } catch (const UsageError& error) {
            throw UsageError("--" + flag.name + " " + text + ": " + inFlags(error.notice()));
        }
    }
    if (!setting.excludes.isEmpty() && isGivenForAll(parser, flag, flag.name) &&
        isGivenForAll(parser, flag, setting.excludes))
        throw UsageError("give --" + flag.name + " or --" + setting.excludes + ", not both");
    if (setting.type == SettingType::OutputFile) options.outputs.append(parser.value(flag.name));
}

Options optionsOf(const QCommandLineParser& parser, const Command& command) {
    Options options{.mayRewriteInput = command.mayRewriteInput()};
    options.files = parser.positionalArguments().mid(command.name.isEmpty() ? 0 : 1);
    for (const Flag& flag : flags()) {
        if (!parser.isSet(flag.name)) continue;
        const auto isTakenNamesake = [&](const Flag& other) { return other.name == flag.name && command.takes(other); };
        if (std::ranges::none_of(flags(), isTakenNamesake))
            throw UsageError("--" + flag.name + " is not an option of " +
                             (command.name.isEmpty() ? "the window" : command.name));
        if (command.takes(flag)) applyFlag(parser, flag, options);
    }
    options.input.allowance = options.compute.allowance;
    options.outputs.removeAll(QString());
    if (options.picture.movie && namesPicture(options.output)) options.outputs.removeOne(options.output);
    if (options.usesSample && !options.files.isEmpty() && !command.takesExpression)
        throw UsageError("give a file or --sample, not both");
    return options;
}

/// The device and its limits are no part of a job, so that a run which lacked memory can go on with more.
void describeJob(const QCommandLineParser& parser, Communicator& communicator) {
    QStringList words = parser.positionalArguments(), named = words.mid(1);
    for (const Flag& flag : flags()) {
        if (flag.group == FlagGroup::Device || !parser.isSet(flag.name)) continue;
        const QStringList values = flag.valueName.isEmpty() ? QStringList() : parser.values(flag.name);
        words << "--" + flag.name << values;
        if (flag.setting->namesInput()) named << values;
    }
    communicator.job = VOXRAY_VERSION + QString('\n') + words.join('\n');
    for (const QString& value : named)
        for (const QString& path : {value, value.section(':', 1)}) // after a layer's number
            if (QFileInfo::exists(path)) communicator.inputs.append(path);
}

std::unique_ptr<QCoreApplication> applicationFor(const Command& command, const Options& options, int& argc,
                                                 char** argv) {
    if (command.name.isEmpty() || options.inWindow)
        return options.window->makeApplication(argc, argv, !options.inWindow);
    if (std::ranges::count(command.groups, FlagGroup::Picture) == 0)
        return std::make_unique<QCoreApplication>(argc, argv);
    // Overlays need fonts, but no display.
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("QT_QPA_PLATFORMTHEME"); // GTK's would want one
    // Qt warns where there is no desktop session, as on a cluster.
    QLoggingCategory::setFilterRules("default.warning=false");
    return std::make_unique<QGuiApplication>(argc, argv);
}

void run(int& argc, char** argv, const WindowFrontEnd& window) {
    // Which kind of application to make depends on the arguments, so they cannot come from one.
    QStringList arguments;
    for (int index = 0; index < argc; ++index) arguments.append(QString::fromLocal8Bit(argv[index]));
    QCommandLineParser parser;
    declareFlags(parser);
    if (!parser.parse(arguments)) {
        const auto named = std::ranges::find(commands(), arguments.value(1), &Command::name);
        const bool mayBeExpression = named != commands().end() && named->takesExpression;
        throw UsageError(parser.errorText().chopped(1) +
                         (mayBeExpression ? "; an expression that begins with - goes after --" : ""));
    }

    const Command& command = commandOf(parser.positionalArguments());
    if (parser.isSet("help")) return printResult(helpFor(command));
    if (parser.isSet("version")) return printResult(QString("voxray " VOXRAY_VERSION "\n"));
    if (parser.isSet("reference")) return printResult(referencePage());
    if (parser.isSet("describe")) {
        const std::array writers{manualPage, bashCompletion, zshCompletion, fishCompletion};
        return printResult(writers.at(choiceFrom(parser.value("describe"), {"man", "bash", "zsh", "fish"}))());
    }

    secureVoxelCache(); // which an earlier version may have left open to others
    Options options = optionsOf(parser, command);
    options.window = &window;
    options.compute.beforeCompiling = countCompiledKernel;
    describeJob(parser, options.communicator);
    if (command.canBeDivided != nullptr && command.canBeDivided(options)) {
        joinCluster(options);
        if (!options.communicator.isRoot()) std::cerr.setstate(std::ios::failbit); // all have the same warnings
    }
    int programNameOnly = 1; // or Qt would take flags for its own
    const std::unique_ptr<QCoreApplication> application = applicationFor(command, options, programNameOnly, argv);
    QCoreApplication::setApplicationVersion(VOXRAY_VERSION);
    requireNamedInputsSpared(options);
    if (std::ranges::count(command.groups, FlagGroup::Scan) > 0)
        requireScanSpared({options.files, options.scan}, options.input, options.outputs);
    command.run(options);
}

int runAndReport(int argc, char** argv, const WindowFrontEnd& window) {
    const auto fail = [](int exitCode, const QString& message) {
        std::cerr.clear();
        printMessage(message);
        return exitCode;
    };
    try {
        run(argc, argv, window);
        return 0;
    } catch (const ExplainedUsageError& error) {
        return fail(2, error.what());
    } catch (const SettingError& error) {
        return fail(2, "--" + inFlags(error.notice()) + "; see --help");
    } catch (const UsageError& error) {
        return fail(2, inFlags(error.notice()) + "; see --help");
    } catch (const RawLayoutNeeded& error) {
        return fail(1, error.what() + QString(" (--raw-size XxYxZ --raw-type TYPE)"));
    } catch (const std::exception& failure) {
        return fail(1, inFlags(describeFailure(failure)));
    }
}

} // namespace

int runCommandLine(int argc, char** argv, const WindowFrontEnd& window) {
    handleInterruptions();
    const int exitCode = runAndReport(argc, argv, window);
    leaveCluster(exitCode);
    return exitCode;
}

} // namespace voxray
