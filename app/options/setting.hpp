#pragma once

#include "app/options/options.hpp"

#include <functional>

namespace voxray {

/// The user asked for something that cannot be meant.
class UsageError : public Error {
public:
    enum class Hint { SeeHelp, None };

    explicit UsageError(const QString& message, Hint wanted = Hint::SeeHelp)
        : Error(message.toStdString()), hint(wanted) {}

    Hint hint;
};

/// Commands take settings by whole groups.
enum class SettingGroup {
    Input,
    Device,
    View,
    Light,
    Layer,
    Picture,
    Export,
    Frames,
    Surface,
    Subject,
    Scanner,
    Scan,
    Projecting,
    Conversion,
    Output,
    Bench,
    Report
};

/// The one declaration of a setting, from which its flag, its help and its reference entry come.
struct Setting {
    SettingGroup group;
    QString name;
    QString valueName;                                        ///< empty for a switch
    QString help;                                             ///< with its range and default
    std::function<void(Options&, const QString& text)> apply; ///< throws `UsageError`, which says what was expected
    QString shortName;
};

/// In the order in which they are applied. Two may have one name, if no command takes both.
const std::vector<Setting>& settings();

/// Those of the groups View, Light and Layer: one or two for each property of a scene, and a few that set several at
/// once.
std::vector<Setting> viewSettings();

/// Those of the groups Scanner, Scan and Projecting.
std::vector<Setting> scanSettings();

} // namespace voxray
