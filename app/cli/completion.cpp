#include "app/cli/completion.hpp"

#include "app/cli/commands.hpp"

namespace voxray {
namespace {

/// The window, which has no name, comes last, for whatever is no command.
std::vector<Command> commandsThenWindow() {
    std::vector<Command> all = commands();
    std::rotate(all.begin(), all.begin() + 1, all.end());
    return all;
}

std::vector<Flag> listedFlagsOf(const Command& command) {
    std::vector<Flag> listed;
    std::ranges::copy_if(flags(), std::back_inserter(listed),
                         [&](const Flag& flag) { return command.takes(flag) && !flag.help.isEmpty(); });
    return listed;
}

QString namesOfCommands() {
    QStringList names;
    for (const Command& command : commands()) names.append(command.name);
    return names.join(' ').trimmed();
}

/// The branches of a shell's `case`, each of which sets `flags`.
QString flagsByCommand() {
    QString branches;
    for (const Command& command : commandsThenWindow()) {
        QStringList names{"--help"};
        for (const Flag& flag : listedFlagsOf(command)) names.append("--" + flag.name);
        branches +=
            QString("    %1) flags='%2' ;;\n").arg(command.name.isEmpty() ? "*" : command.name, names.join(' '));
    }
    return branches;
}

QString quotedForFish(QString text) {
    return '\'' + text.replace('\\', "\\\\").replace('\'', "\\'") + '\'';
}

} // namespace

QString bashCompletion() {
    return QString(R"sh(_voxray() {
    local word=${COMP_WORDS[COMP_CWORD]} flags
    case ${COMP_WORDS[1]} in
%1    esac
    if [[ $word == -* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$flags" -- "$word")
    elif ((COMP_CWORD == 1)); then
        mapfile -t COMPREPLY < <(compgen -f -W '%2' -- "$word")
    fi
}
complete -o default -o filenames -F _voxray voxray
)sh")
        .arg(flagsByCommand(), namesOfCommands());
}

QString zshCompletion() {
    return QString(R"sh(#compdef voxray
local flags
case $words[2] in
%1esac
if [[ $PREFIX == -* ]]; then
    compadd -- ${=flags}
else
    ((CURRENT == 2)) && compadd %2
    _files
fi
)sh")
        .arg(flagsByCommand(), namesOfCommands());
}

QString fishCompletion() {
    QString script;
    for (const Command& command : commands()) {
        const QString condition = command.name.isEmpty() ? "not __fish_seen_subcommand_from " + namesOfCommands()
                                                         : "__fish_seen_subcommand_from " + command.name;
        if (!command.name.isEmpty())
            script += QString("complete -c voxray -n __fish_use_subcommand -a %1 -d %2\n")
                          .arg(command.name, quotedForFish(command.summary));
        for (const Flag& flag : listedFlagsOf(command))
            script += QString("complete -c voxray -n '%1' -l %2%3 -d %4\n")
                          .arg(condition, flag.name, flag.valueName.isEmpty() ? "" : " -r", quotedForFish(flag.help));
    }
    return script;
}

} // namespace voxray
