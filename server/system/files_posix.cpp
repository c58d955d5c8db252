// The file system on all systems but Windows.
#ifndef _WIN32

#include <dirent.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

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
#include "server/system/files.h"
#include "server/system/native_path.h"

namespace slanglens::server {
namespace {

namespace fs = std::filesystem;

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
    if (access(path.c_str(), W_OK) != 0) return true;
    return (mode & (fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write)) == fs::perms::none;
}

/// Gives `replacement` the owner and the group of `original`, if the system allows it.
bool copyOwner(const fs::path& original, const fs::path& replacement) {
    struct stat status{};
    return stat(original.c_str(), &status) == 0 && chown(replacement.c_str(), status.st_uid, status.st_gid) == 0;
}

}  // namespace

fs::path nativePath(const std::string& path) { return pathOfText(path); }

std::string canonicalPath(const std::string& path) {
    std::error_code error;
    const fs::path resolved = fs::weakly_canonical(pathOfText(currentFolder()) / pathOfText(path), error);
    return joinPath(currentFolder(), error ? path : textOfPath(resolved));
}

bool isFile(const std::string& path) {
    std::error_code error;
    return fs::is_regular_file(pathOfText(path), error);
}

bool isFolder(const std::string& path) {
    std::error_code error;
    return fs::is_directory(pathOfText(path), error);
}

uint64_t fileStamp(const std::string& path) {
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
}

std::optional<std::chrono::system_clock::time_point> timeOfWrite(const std::string& path) {
    using Clock = std::chrono::system_clock;
    std::error_code error;
    const fs::file_time_type time = fs::last_write_time(pathOfText(path), error);
    if (error) return std::nullopt;
    return Clock::now() + std::chrono::duration_cast<Clock::duration>(time - fs::file_time_type::clock::now());
}

bool canListFolder(const std::string& folder) {
    std::error_code error;
    const fs::directory_iterator first(pathOfText(folder), error);
    return !error;
}

std::vector<FolderEntry> listFolder(const std::string& folder) {
    std::vector<FolderEntry> entries;
    std::error_code error;
    // The first answer in a workspace waits for its scan, and `directory_iterator` builds a whole path for each entry.
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(folder.c_str()), closedir);
    while (const dirent* entry = stream != nullptr ? readdir(stream.get()) : nullptr) {
        std::string name = entry->d_name;
        if (name == "." || name == "..") continue;
        if (entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN) {
            const fs::path path = pathOfText(folder) / name;
            entries.push_back({std::move(name), fs::is_directory(path, error), fs::is_symlink(path, error)});
        } else {
            entries.push_back({std::move(name), entry->d_type == DT_DIR, false});
        }
    }
    std::sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
    return entries;
}

std::optional<std::string> readFile(const std::string& path, size_t most) {
    std::error_code error;
    const fs::path file = pathOfText(path);
    const uintmax_t size = std::min<uintmax_t>(fs::file_size(file, error), most);
    // Offsets are 32 bits wide.
    if (error || size > INT32_MAX) return std::nullopt;
    std::ifstream stream(file, std::ios::binary);
    std::string content(size, '\0');
    stream.read(content.data(), static_cast<std::streamsize>(size));
    if (!stream) return std::nullopt;
    return content;
}

bool isSameFile(const std::string& first, const std::string& second) {
    std::error_code error;
    return isFile(first) && fs::equivalent(pathOfText(first), pathOfText(second), error);
}

void writeFile(const std::string& path, std::string_view content) {
    std::error_code error;
    const fs::file_status old = fs::status(pathOfText(path), error);
    // A device or a pipe cannot be replaced, and a folder's name gets the system's error.
    if (path.ends_with('/') || (fs::exists(old) && !fs::is_regular_file(old))) {
        error = writeInPlace(pathOfText(path), content);
        if (error) failToWrite(path, error);
        return;
    }
    if (fs::exists(old) && isReadOnly(path, old.permissions()))
        throw FileError(fmt::format("cannot write '{}': it is read-only", path));
    const fs::path target = pathOfText(canonicalPath(path));
    const fs::path temporary = pathOfText(fmt::format("{}.{:08x}.tmp", textOfPath(target), std::random_device()()));
    error = writeInPlace(temporary, content);
    if (!error && fs::exists(old) && (fs::hard_link_count(target, error) > 1 || !copyOwner(target, temporary))) {
        // The copy has shown that there is room, and keeps the content if this fails all the same.
        error = writeInPlace(target, content);
        if (error) {
            throw FileError(fmt::format("cannot write '{}': {}. Its new content is in '{}'", path, error.message(),
                                        textOfPath(temporary)));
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
    fs::create_directories(pathOfText(parentPath(path)), error);
    if (error) failToWrite(path, error);
    fs::permissions(pathOfText(path), fs::perms::owner_write, fs::perm_options::add, error);
    writeFile(path, content);
    fs::permissions(pathOfText(path), fs::perms::owner_read, error);
}

}  // namespace slanglens::server

#endif
