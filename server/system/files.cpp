// What is the same on all systems. The rest is in `files_posix.cpp` and `files_windows.cpp`.
#include "server/system/files.h"

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>
#include <random>

#include "base/paths.h"
#include "server/system/native_path.h"

namespace slanglens::server {
namespace {

namespace fs = std::filesystem;

std::string temporaryPath(std::string_view name) {
    std::error_code error;
    return textOfPath(fs::temp_directory_path(error) / name);
}

}  // namespace

const std::string& currentFolder() {
    static const std::string folder = [] {
#ifdef _WIN32
        return canonicalPath(".");
#else
        std::error_code error;
        return fs::current_path(error).string();
#endif
    }();
    return folder;
}

std::string environmentVariable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::string homeFolder() {
    const std::string home = environmentVariable("HOME");
    return joinPath("", home.empty() ? environmentVariable("USERPROFILE") : home);
}

std::string cacheFolder() {
    for (const char* variable : {"XDG_CACHE_HOME", "LOCALAPPDATA"}) {
        const std::string folder = environmentVariable(variable);
        if (!folder.empty()) return canonicalPath(folder + "/slanglens");
    }
    const std::string home = homeFolder();
#ifdef __APPLE__
    if (!home.empty()) return canonicalPath(joinPath(home, "Library/Caches/slanglens"));
#else
    if (!home.empty()) return canonicalPath(joinPath(home, ".cache/slanglens"));
#endif
    return canonicalPath(temporaryPath("slanglens"));
}

std::optional<std::string> readText(const std::string& path, size_t most) {
    std::optional<std::string> text = readFile(path, most);
    if (text && text->starts_with("\xEF\xBB\xBF")) text->erase(0, 3);
    return text;
}

TemporaryFolder::TemporaryFolder() {
    std::error_code error;
    path_ = temporaryPath(fmt::format("slanglens-{:08x}", std::random_device()()));
    if (!fs::create_directory(pathOfText(path_), error))
        throw FileError(fmt::format("cannot write '{}': {}", path_, error.message()));
    fs::permissions(pathOfText(path_), fs::perms::owner_all, error);
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(pathOfText(path_), ignored);
}

}  // namespace slanglens::server
