#include "server/system/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>
#include <random>
#include <system_error>

#include "base/hash.h"
#include "base/paths.h"

#ifndef _WIN32
#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace slanglens::server {
namespace {

namespace fs = std::filesystem;

fs::path native(std::string_view path) { return {std::u8string(path.begin(), path.end())}; }

std::string portable(const fs::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

[[noreturn]] void failToWrite(const std::string& path, const std::error_code& error) {
    throw FileError(fmt::format("cannot write '{}': {}", path, error.message()));
}

std::error_code writeInPlace(const fs::path& path, std::string_view content) {
    errno = 0;
    std::ofstream stream(path, std::ios::binary);
    stream.write(content.data(), static_cast<std::streamsize>(content.size()));
    stream.close();
    return stream ? std::error_code() : std::error_code(errno != 0 ? errno : EIO, std::generic_category());
}

/// The mode counts too, since the system lets root write to anything.
bool isReadOnly(const std::string& path, fs::perms mode) {
#ifndef _WIN32
    if (access(path.c_str(), W_OK) != 0) return true;
#endif
    return (mode & (fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write)) == fs::perms::none;
}

/// Gives `replacement` the owner and the group of `original`, if the system allows it.
bool copyOwner([[maybe_unused]] const fs::path& original, [[maybe_unused]] const fs::path& replacement) {
#ifdef _WIN32
    return true;
#else
    struct stat status{};
    return stat(original.c_str(), &status) == 0 && chown(replacement.c_str(), status.st_uid, status.st_gid) == 0;
#endif
}

}  // namespace

const std::string& currentFolder() {
    static const std::string folder = [] {
        std::error_code error;
        return portable(fs::current_path(error));
    }();
    return folder;
}

std::string environmentVariable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::string cacheFolder() {
    for (const char* variable : {"XDG_CACHE_HOME", "LOCALAPPDATA"}) {
        const std::string folder = environmentVariable(variable);
        if (!folder.empty()) return canonicalPath(joinPath(folder, "slanglens"));
    }
    const std::string home = environmentVariable("HOME");
#ifdef __APPLE__
    if (!home.empty()) return canonicalPath(joinPath(home, "Library/Caches/slanglens"));
#else
    if (!home.empty()) return canonicalPath(joinPath(home, ".cache/slanglens"));
#endif
    std::error_code error;
    return canonicalPath(portable(fs::temp_directory_path(error) / "slanglens"));
}

std::string canonicalPath(const std::string& path) {
    std::error_code error;
    const fs::path resolved = fs::weakly_canonical(native(currentFolder()) / native(path), error);
    return joinPath(currentFolder(), error ? path : portable(resolved));
}

bool isFile(const std::string& path) {
    std::error_code error;
    return fs::is_regular_file(native(path), error);
}

bool isFolder(const std::string& path) {
    std::error_code error;
    return fs::is_directory(native(path), error);
}

uint64_t fileStamp(const std::string& path) {
#ifndef _WIN32
    // Archivers and build tools keep a file's size and time. They cannot keep its number and its time of change.
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) return 0;
#ifdef __APPLE__
    const timespec changed = status.st_ctimespec;
#else
    const timespec changed = status.st_ctim;
#endif
    uint64_t stamp = hashCombine(hashCombine(0, status.st_ino), static_cast<uint64_t>(status.st_size));
    for (const int64_t part : std::array<int64_t, 3>{changed.tv_sec, changed.tv_nsec, status.st_mtime})
        stamp = hashCombine(stamp, static_cast<uint64_t>(part));
    return stamp | 1;
#else
    std::error_code error;
    const fs::path file = native(path);
    const auto time = fs::last_write_time(file, error);
    if (error) return 0;
    return hashCombine(hashCombine(0, static_cast<uint64_t>(time.time_since_epoch().count())),
                       fs::file_size(file, error)) |
           1;
#endif
}

std::optional<std::chrono::system_clock::time_point> timeOfWrite(const std::string& path) {
    using Clock = std::chrono::system_clock;
    std::error_code error;
    const fs::file_time_type time = fs::last_write_time(native(path), error);
    if (error) return std::nullopt;
    return Clock::now() + std::chrono::duration_cast<Clock::duration>(time - fs::file_time_type::clock::now());
}

bool canListFolder(const std::string& folder) {
    std::error_code error;
    const fs::directory_iterator first(native(folder), error);
    return !error;
}

std::vector<FolderEntry> listFolder(const std::string& folder) {
    std::vector<FolderEntry> entries;
    std::error_code error;
#ifdef _WIN32
    for (fs::directory_iterator at(native(folder), error); !error && at != fs::directory_iterator();
         at.increment(error)) {
        std::error_code ignored;
        entries.push_back({portable(at->path().filename()), at->is_directory(ignored), at->is_symlink(ignored)});
    }
#else
    // The first answer in a workspace waits for its scan, and `directory_iterator` builds a whole path for each entry.
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(folder.c_str()), closedir);
    while (const dirent* entry = stream != nullptr ? readdir(stream.get()) : nullptr) {
        std::string name = entry->d_name;
        if (name == "." || name == "..") continue;
        if (entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN) {
            const fs::path path = native(folder) / name;
            entries.push_back({std::move(name), fs::is_directory(path, error), fs::is_symlink(path, error)});
        } else {
            entries.push_back({std::move(name), entry->d_type == DT_DIR, false});
        }
    }
#endif
    std::sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
    return entries;
}

std::optional<std::string> readFile(const std::string& path, size_t most) {
    std::error_code error;
    const fs::path file = native(path);
    const uintmax_t size = std::min<uintmax_t>(fs::file_size(file, error), most);
    // Offsets are 32 bits wide.
    if (error || size > INT32_MAX) return std::nullopt;
    std::ifstream stream(file, std::ios::binary);
    std::string content(size, '\0');
    stream.read(content.data(), static_cast<std::streamsize>(size));
    if (!stream) return std::nullopt;
    return content;
}

std::optional<std::string> readText(const std::string& path) {
    std::optional<std::string> text = readFile(path, mostSourceBytes);
    if (text && text->starts_with("\xEF\xBB\xBF")) text->erase(0, 3);
    return text;
}

bool isSameFile(const std::string& first, const std::string& second) {
    std::error_code error;
    return isFile(first) && fs::equivalent(native(first), native(second), error);
}

void writeFile(const std::string& path, std::string_view content) {
    std::error_code error;
    const fs::file_status old = fs::status(native(path), error);
    // A device or a pipe cannot be replaced, and a folder's name gets the system's error.
    if (path.ends_with('/') || (fs::exists(old) && !fs::is_regular_file(old))) {
        error = writeInPlace(native(path), content);
        if (error) failToWrite(path, error);
        return;
    }
    if (fs::exists(old) && isReadOnly(path, old.permissions()))
        throw FileError(fmt::format("cannot write '{}': it is read-only", path));
    const fs::path target = native(canonicalPath(path));
    const fs::path temporary = native(fmt::format("{}.{:08x}.tmp", portable(target), std::random_device()()));
    error = writeInPlace(temporary, content);
    if (!error && fs::exists(old) && (fs::hard_link_count(target, error) > 1 || !copyOwner(target, temporary))) {
        // The copy has shown that there is room, and keeps the content if this fails all the same.
        error = writeInPlace(target, content);
        if (error) {
            throw FileError(fmt::format("cannot write '{}': {}. Its new content is in '{}'", path, error.message(),
                                        portable(temporary)));
        }
        fs::remove(temporary, error);
        return;
    }
    if (!error && fs::exists(old)) fs::permissions(temporary, old.permissions(), error);
    if (!error) fs::rename(temporary, target, error);
    if (!error) return;
    std::error_code ignored;
    fs::remove(temporary, ignored);
    failToWrite(path, error);
}

void writeReadOnlyFile(const std::string& path, std::string_view content) {
    if (readFile(path) == content) return;
    std::error_code error;
    fs::create_directories(native(parentPath(path)), error);
    if (error) failToWrite(path, error);
    // Windows does not replace a read-only file.
    fs::permissions(native(path), fs::perms::owner_write, fs::perm_options::add, error);
    writeFile(path, content);
    fs::permissions(native(path), fs::perms::owner_read, error);
}

TemporaryFolder::TemporaryFolder() {
    std::error_code error;
    path_ = portable(fs::temp_directory_path(error) / fmt::format("slanglens-{:08x}", std::random_device()()));
    if (!fs::create_directory(native(path_), error)) failToWrite(path_, error);
    fs::permissions(native(path_), fs::perms::owner_all, error);
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(native(path_), ignored);
}

}  // namespace slanglens::server
