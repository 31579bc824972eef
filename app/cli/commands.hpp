#pragma once

#include "app/options/setting.hpp"

namespace voxray {

struct Command {
    QString name; ///< empty for the window
    QString arguments;
    QString summary;
    std::vector<SettingGroup> groups;
    void (*run)(const Options& options);
    bool takesExpression = false;                           ///< as its first argument, which is then no file
    bool (*canBeDivided)(const Options& options) = nullptr; ///< among the ranks of a cluster

    /// It writes the volume that it read, changed, and so may write it in place.
    bool mayRewriteInput() const { return std::ranges::count(groups, SettingGroup::Conversion) != 0; }
    bool takes(const Setting& setting) const { return std::ranges::count(groups, setting.group) != 0; }
};

/// The window comes first.
const std::vector<Command>& commands();

void runDevices(const Options& options);
void runInfo(const Options& options);
void runRender(const Options& options);
void runBench(const Options& options);
void runConvert(const Options& options);
void runCalc(const Options& options);
void runReformat(const Options& options);
void runReconstruct(const Options& options);
void runProject(const Options& options);
void runMesh(const Options& options);
void runStats(const Options& options);

} // namespace voxray
