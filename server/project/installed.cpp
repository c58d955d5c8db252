#include "server/project/installed.h"

#include <sstream>

#include "base/paths.h"
#include "server/system/files.h"

namespace slanglens::server {
namespace {

#ifdef _WIN32
constexpr char pathSeparator = ';';
constexpr const char* compilerName = "slangc.exe";
#else
constexpr char pathSeparator = ':';
constexpr const char* compilerName = "slangc";
#endif

std::vector<std::string> findPackageFolders() {
    std::vector<std::string> folders;
    for (const char* variable : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
        const std::string value = environmentVariable(variable);
        if (value.empty()) continue;
        const std::string prefix = canonicalPath(value);
        folders.push_back(prefix + "/Lib/site-packages");
        for (const FolderEntry& entry : listFolder(prefix + "/lib")) {
            if (entry.name.starts_with("python") && !entry.isLink) {
                folders.push_back(prefix + "/lib/" + entry.name + "/site-packages");
            }
        }
    }
    std::erase_if(folders, [](const std::string& folder) { return !isFolder(folder); });
    return folders;
}

/// The standard modules lie beside Slang's shared library, which is in `bin` on Windows and in `lib` elsewhere.
std::vector<std::string> libraryFolders() {
    std::vector<std::string> folders;
    std::istringstream path(environmentVariable("PATH"));
    for (std::string folder; std::getline(path, folder, pathSeparator);) {
        const std::string compiler = folder + "/" + compilerName;
        if (folder.empty() || !isFile(compiler)) continue;
        const std::string bin = parentPath(canonicalPath(compiler));
        folders.insert(folders.end(), {bin, joinPath(parentPath(bin), "lib")});
    }
    if (const std::string sdk = environmentVariable("VULKAN_SDK"); !sdk.empty())
        folders.insert(folders.end(), {canonicalPath(sdk + "/lib"), canonicalPath(sdk + "/Bin")});
    for (const std::string& packages : pythonPackageFolders()) folders.push_back(joinPath(packages, "slangpy"));
    return folders;
}

std::vector<std::string> standardModuleFolders() {
    std::vector<std::string> folders;
    for (const std::string& library : libraryFolders()) {
        const std::vector<FolderEntry> entries = listFolder(library);
        // An upgrade in place may have left older versions.
        for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
            if (entry->name.starts_with("slang-standard-module")) folders.push_back(joinPath(library, entry->name));
        }
    }
    return folders;
}

}  // namespace

const std::vector<std::string>& pythonPackageFolders() {
    static const std::vector<std::string> folders = findPackageFolders();
    return folders;
}

std::string findStandardModule(const std::string& relative) {
    if (!relative.starts_with("slang/") && !relative.starts_with("experimental/")) return {};
    static const std::vector<std::string> folders = standardModuleFolders();
    for (const std::string& folder : folders) {
        if (const std::string path = joinPath(folder, relative); isFile(path)) return canonicalPath(path);
    }
    return {};
}

}  // namespace slanglens::server
