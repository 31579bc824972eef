#pragma once

#include "app/project/compiling/scene_programs.hpp"
#include "app/project/compute_options.hpp"

#include <QFuture>
#include <QThreadPool>

#include <map>
#include <set>

namespace voxray {

struct Project;

/// Thrown on the render thread, instead of waiting there, by work that needs a program which nobody foresaw.
struct ProgramAwaited : std::exception {
    ProgramAwaited(DeviceInfo forDevice, ProgramSource lacking)
        : device(std::move(forDevice)), program(std::move(lacking)) {}

    DeviceInfo device;
    ProgramSource program;
};

/// Has a scene's programs compiled before the render thread needs them, so that this never waits with other views'
/// frames behind it. It does nothing without a `CompilerPool`. For the UI thread.
class Precompiler {
public:
    /// Each supply is for one thread.
    Precompiler(ComputeOptions options, std::function<DeviceSupply()> newSupply);
    ~Precompiler();

    /// Finishes when the scene can be drawn, or would fail, without a wait for the compiler.
    QFuture<void> prepare(const ViewScene& scene);
    QFuture<void> prepare(const ProgramAwaited& awaited);

    /// Waits. Any thread may call.
    void compile(const DeviceInfo& device, const ProgramSource& program) const;

    /// Compiles in the background for the scenes that are likely to follow, instead of for any earlier project's.
    QFuture<void> anticipate(const Project& project);

    /// For another device.
    void startOver();

private:
    ComputeOptions options_;
    std::function<DeviceSupply()> newSupply_;
    std::map<SceneKind, QFuture<void>> prepared_;
    QFuture<void> anticipation_;
    std::set<SceneKind> anticipated_; // touched only on `background_`
    QThreadPool foreground_, background_;
};

} // namespace voxray
