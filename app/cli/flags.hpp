#pragma once

#include "app/cli/options.hpp"

#include <functional>

namespace voxray {

/// Commands take flags by whole groups.
enum class FlagGroup {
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
    Mesh,
    Plot,
    Header,
    Scanner,
    Scan,
    Projecting,
    Registering,
    Conversion,
    Output,
    Bench,
    Report
};

/// A declared setting as the command line spells it.
struct Flag {
    FlagGroup group;
    const Declaration* setting = nullptr;
    QString name;
    QString valueName;                                        ///< empty for a switch
    QString help;                                             ///< with its range and default; empty if it is not listed
    std::function<void(Options&, const QString& text)> apply; ///< throws `Error`, which says what was expected
    QString shortName;
};

/// In the order in which they are applied. Two may have one name, if no command takes both.
const std::vector<Flag>& flags();

/// Takes "2:" off the front of a layer's flag's text.
std::pair<std::optional<std::size_t>, QString> layerAndValueOf(const QString& text);

} // namespace voxray
