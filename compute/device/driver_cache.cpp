#include "compute/device/driver_cache.hpp"

#ifdef __linux__
#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>
#endif

namespace voxray {
namespace {

#ifdef __linux__
std::filesystem::path folderNamedBy(const char* variable) {
    const char* const value = std::getenv(variable);
    return value != nullptr ? value : "";
}

/// Empty where PoCL would choose one that all users share.
std::filesystem::path usualDriverCache() {
    if (auto own = folderNamedBy("POCL_CACHE_DIR"); !own.empty()) return own;
    if (const auto caches = folderNamedBy("XDG_CACHE_HOME"); !caches.empty()) return caches / "pocl/kcache";
    const std::filesystem::path home = folderNamedBy("HOME");
    return home.empty() ? home : home / ".cache/pocl/kcache";
}

/// Why programs cannot be written below that folder, which need not exist yet, and loaded from there.
std::optional<std::string> obstacleToCompilingIn(std::filesystem::path folder) {
    const auto cause = [] { return std::generic_category().message(errno); };
    if (folder.empty()) return "there is no home folder";
    std::error_code ignored;
    folder = std::filesystem::absolute(folder, ignored);
    while (folder.has_relative_path() && !std::filesystem::exists(std::filesystem::symlink_status(folder, ignored)))
        folder = folder.parent_path();
    const std::string name = folder.string() + ": ";

    // Only writing shows a spent quota.
    std::string probe = (folder / ".voxray-XXXXXX").string();
    const int file = mkstemp(probe.data());
    if (file < 0) return name + cause();
    unlink(probe.c_str());
    const bool isWritten = write(file, probe.data(), probe.size()) > 0;
    if (close(file) != 0 || !isWritten) return name + cause();

    constexpr std::uintmax_t leastBytes = 16 << 20;
    struct statvfs disk {};
    if (statvfs(folder.c_str(), &disk) != 0) return std::nullopt;
    if ((disk.f_flag & ST_NOEXEC) != 0) return name + "it is mounted noexec";
    if (disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < leastBytes) return name + "its disk is full";
    return std::nullopt;
}

/// Code is loaded from it, so one that somebody else made, or can write to, will not do.
bool makePrivateDriverCache(const std::filesystem::path& folder) {
    mkdir(folder.c_str(), S_IRWXU);
    struct stat status {};
    return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

std::optional<std::string> settleDriverCache() {
    // PoCL's binaries hold each kernel for any work-group size. It would compile it once more for the size of its first
    // launch, which gains nothing: our kernels bring their own vectors.
    setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
    // PoCL sets this on whichever thread opens its device. A new name would move the environment under the others.
    setenv("HWLOC_PLUGINS_PATH", "/dev/null", 0);
    const std::optional<std::string> obstacle = obstacleToCompilingIn(usualDriverCache());
    if (!obstacle) return std::nullopt;
    for (const std::filesystem::path& parent :
         {folderNamedBy("TMPDIR"), std::filesystem::path("/tmp"), folderNamedBy("XDG_RUNTIME_DIR")}) {
        const std::filesystem::path folder = parent / ("voxray-kernels-" + std::to_string(geteuid()));
        if (parent.empty() || !makePrivateDriverCache(folder) || obstacleToCompilingIn(folder)) continue;
        setenv("POCL_CACHE_DIR", folder.c_str(), 1);
        return std::nullopt;
    }
    return "PoCL, the CPU's OpenCL driver, can use neither its cache folder (" + *obstacle +
           ") nor a temporary one; set POCL_CACHE_DIR to a folder that you can write to";
}
#else
std::optional<std::string> settleDriverCache() {
    return std::nullopt;
}
#endif

} // namespace

const std::optional<std::string>& prepareDriverCache() {
    static const std::optional<std::string> trouble = settleDriverCache();
    return trouble;
}

} // namespace voxray
