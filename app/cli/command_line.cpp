#include "app/cli/command_line.hpp"

#include "app/cli/cluster.hpp"
#include "app/cli/completion.hpp"
#include "app/cli/help.hpp"
#include "app/cli/output.hpp"
#include "app/cli/terminal.hpp"
#include "app/formats/streaming/voxel_cache.hpp"
#include "app/formats/writers/interruption.hpp"
#include "app/gui/application.hpp"
#include "app/options/values.hpp"
#include "app/scene/input_files.hpp"
#include "compute/device/failure.hpp"

#include <QCommandLineParser>
#include <QFileInfo>
#include <QGuiApplication>
#include <QLoggingCategory>
#include <QRegularExpression>

#include <iostream>

namespace voxray {
namespace {

void declareFlags(QCommandLineParser& parser) {
    parser.addOptions({QCommandLineOption(QStringList{"h", "help"}), QCommandLineOption("version"),
                       QCommandLineOption("reference"), QCommandLineOption("describe", {}, "KIND")});
    for (const Setting& setting : settings()) {
        if (&*std::ranges::find(settings(), setting.name, &Setting::name) != &setting) continue;
        QStringList names{setting.name};
        if (!setting.shortName.isEmpty()) names.append(setting.shortName);
        parser.addOption(QCommandLineOption(names, {}, setting.valueName));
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

Options optionsOf(const QCommandLineParser& parser, const Command& command) {
    Options options{.mayRewriteInput = command.mayRewriteInput()};
    options.files = parser.positionalArguments().mid(command.name.isEmpty() ? 0 : 1);
    for (const Setting& setting : settings()) {
        if (!parser.isSet(setting.name)) continue;
        const QString flag = "--" + setting.name;
        const auto isTakenNamesake = [&](const Setting& other) {
            return other.name == setting.name && command.takes(other);
        };
        if (std::ranges::none_of(settings(), isTakenNamesake))
            throw UsageError(flag + " is not an option of " + (command.name.isEmpty() ? "the window" : command.name));
        if (!command.takes(setting)) continue;
        for (const QString& text : setting.valueName.isEmpty() ? QStringList{""} : parser.values(setting.name)) {
            try {
                setting.apply(options, text);
            } catch (const UsageError& error) {
                throw UsageError(flag + " " + text + ": " + error.what());
            }
        }
    }
    const auto isForAllLayers = [&](const char* flag) {
        return parser.isSet(flag) && !parser.value(flag).contains(QRegularExpression("^[0-9]+:"));
    };
    if (isForAllLayers("preset") && isForAllLayers("tf")) throw UsageError("give --preset or --tf, not both");
    if (options.conversion.spacing && options.conversion.size)
        throw UsageError("give --resample or --resize, not both");
    if (options.picture.leavesSceneOut && options.picture.keepsPaths)
        throw UsageError("give --no-scene or --keep-paths, not both");
    if (options.usesSample && !options.files.isEmpty() && !command.takesExpression)
        throw UsageError("give a file or --sample, not both");
    return options;
}

/// The device and its limits are no part of a job, so that a run which lacked memory can go on with more.
void describeJob(const QCommandLineParser& parser, Team& team) {
    QStringList words = parser.positionalArguments(), named = words.mid(1);
    for (const Setting& setting : settings()) {
        if (setting.group == SettingGroup::Device || !parser.isSet(setting.name)) continue;
        const QStringList values = setting.valueName.isEmpty() ? QStringList() : parser.values(setting.name);
        words << "--" + setting.name << values;
        if ((setting.valueName == "FILE" && setting.name != "save-geometry") || namesFile(setting.name))
            named << values;
    }
    team.job = VOXRAY_VERSION + QString('\n') + words.join('\n');
    for (const QString& value : named)
        for (const QString& path : {value, value.section(':', 1)}) // after a layer's number
            if (QFileInfo::exists(path)) team.inputs.append(path);
}

std::unique_ptr<QCoreApplication> applicationFor(const Command& command, const Options& options, int& argc,
                                                 char** argv) {
    if (command.name.isEmpty() || options.inWindow) return makeGuiApplication(argc, argv, !options.inWindow);
    if (std::ranges::count(command.groups, SettingGroup::Picture) == 0)
        return std::make_unique<QCoreApplication>(argc, argv);
    // Overlays need fonts, but no display.
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("QT_QPA_PLATFORMTHEME"); // GTK's would want one
    // Qt warns where there is no desktop session, as on a cluster.
    QLoggingCategory::setFilterRules("default.warning=false");
    return std::make_unique<QGuiApplication>(argc, argv);
}

void run(int& argc, char** argv) {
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
    options.compute.beforeCompiling = countCompiledKernel;
    describeJob(parser, options.team);
    if (command.canBeDivided != nullptr && command.canBeDivided(options)) {
        joinCluster(options);
        if (!options.team.leads()) std::cerr.setstate(std::ios::failbit); // all have the same warnings
    }
    int programNameOnly = 1; // or Qt would take flags for its own
    const std::unique_ptr<QCoreApplication> application = applicationFor(command, options, programNameOnly, argv);
    QCoreApplication::setApplicationVersion(VOXRAY_VERSION);
    requireNamedInputsSpared(options);
    if (std::ranges::count(command.groups, SettingGroup::Scan) > 0) requireScanSpared(options, outputsOf(options));
    command.run(options);
}

int runAndReport(int argc, char** argv) {
    const auto fail = [](int exitCode, const QString& message) {
        std::cerr.clear();
        printMessage(message);
        return exitCode;
    };
    try {
        run(argc, argv);
        return 0;
    } catch (const UsageError& error) {
        return fail(2, error.what() + QString(error.hint == UsageError::Hint::SeeHelp ? "; see --help" : ""));
    } catch (const RawLayoutNeeded& error) {
        return fail(1, error.what() + QString(" (--raw-size XxYxZ --raw-type TYPE)"));
    } catch (const std::exception& failure) {
        return fail(1, QString::fromStdString(describeFailure(failure).worded()));
    }
}

} // namespace

int runCommandLine(int argc, char** argv) {
    handleInterruptions();
    const int exitCode = runAndReport(argc, argv);
    leaveCluster(exitCode);
    return exitCode;
}

} // namespace voxray
