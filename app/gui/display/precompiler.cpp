#include "app/gui/display/precompiler.hpp"

#include "app/gui/task.hpp"
#include "app/project/compiling/compiler_pool.hpp"
#include "app/project/compiling/likely_scenes.hpp"

namespace voxray {

Precompiler::Precompiler(ComputeOptions options, std::function<DeviceSupply()> newSupply)
    : options_(std::move(options)), newSupply_(std::move(newSupply)) {
    foreground_.setMaxThreadCount(8); // they only wait, and one view must not wait for another
    background_.setMaxThreadCount(1);
}

Precompiler::~Precompiler() {
    anticipation_.cancel();
}

void Precompiler::compile(const DeviceInfo& device, const ProgramSource& program) const {
    if (options_.beforeCompiling) options_.beforeCompiling();
    options_.compilers->compile(device, program);
}

QFuture<void> Precompiler::prepare(const ProgramAwaited& awaited) {
    return QFuture<void>(startTask(foreground_, [this, awaited](const Progress&) {
        compile(awaited.device, awaited.program);
        return true;
    }));
}

QFuture<void> Precompiler::prepare(const ViewScene& scene) {
    if (!options_.compilers) return {};
    const auto [known, isNew] = prepared_.try_emplace(sceneKindOf(scene));
    if (!isNew) return known->second;
    const auto compileAll = [this, held = std::make_shared<ViewScene>(scene), supply = newSupply_()](const Progress&) {
        const Device device = supply();
        const std::vector<ProgramSource> programs =
            programsLackedForView(standInFor(std::exchange(*held, {}), device), device, options_.render);
        options_.compilers->start(device.info(), programs);
        for (const ProgramSource& program : programs) compile(device.info(), program);
        return true;
    };
    return known->second = QFuture<void>(startTask(foreground_, compileAll));
}

QFuture<void> Precompiler::anticipate(const Project& project) {
    if (!options_.compilers) return {};
    anticipation_.cancel();
    // Only stand-ins are kept meanwhile, so that a volume which is closed is freed.
    const auto compileAll = [this, held = std::make_shared<Project>(project),
                             supply = newSupply_()](const Progress& progress) {
        std::vector<ViewScene> scenes = likelyNextScenes(std::exchange(*held, {}));
        std::erase_if(scenes, [this](const ViewScene& scene) { return anticipated_.contains(sceneKindOf(scene)); });
        std::vector<SceneKind> kinds(scenes.size());
        std::ranges::transform(scenes, kinds.begin(), sceneKindOf);
        for (ViewScene& scene : scenes) scene = standInFor(scene, supply());
        for (std::size_t index = 0; index < scenes.size(); ++index) {
            const Device device = supply();
            for (const ProgramSource& program : programsLackedForView(scenes[index], device, options_.render)) {
                report(progress, 0);
                options_.compilers->compileInBackground(device.info(), program);
            }
            anticipated_.insert(kinds[index]);
            report(progress, 0);
        }
        return true;
    };
    return anticipation_ = QFuture<void>(startTask(background_, compileAll));
}

void Precompiler::startOver() {
    prepared_.clear();
    anticipation_.cancel();
    background_.start([this] { anticipated_.clear(); });
}

} // namespace voxray
