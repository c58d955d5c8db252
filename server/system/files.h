// The file system, on the paths of `paths.h`.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace slanglens::server {

class FileError : public std::runtime_error {
public:
    using runtime_error::runtime_error;
};

const std::string& currentFolder();
/// Empty when it is not set.
std::string environmentVariable(const char* name);
/// Empty when the environment names none.
std::string homeFolder();
/// Where files that are safe to delete go. It may not exist yet.
std::string cacheFolder();

/// Absolute, with links resolved as far as the path exists.
std::string canonicalPath(const std::string& path);
bool isFile(const std::string& path);
bool isFolder(const std::string& path);
/// Changes when the file does. Zero when there is no file.
uint64_t fileStamp(const std::string& path);
/// Nothing when there is no file.
std::optional<std::chrono::system_clock::time_point> timeOfWrite(const std::string& path);

struct FolderEntry {
    std::string name;
    bool isFolder = false;
    bool isLink = false;
};
bool canListFolder(const std::string& folder);
/// Sorted by name, and empty when it cannot be read.
std::vector<FolderEntry> listFolder(const std::string& folder);

/// Enough for the compiler to see that a file is past its limit of 32 MB.
inline constexpr size_t mostSourceBytes = size_t{33} << 20;

/// Null unless it is an ordinary file that can be read. A longer one is cut to `most` bytes.
std::optional<std::string> readFile(const std::string& path, size_t most = SIZE_MAX);
/// Without a byte order mark, as an editor shows it, and cut likewise.
std::optional<std::string> readText(const std::string& path, size_t most = mostSourceBytes);
/// Whether both exist and are one ordinary file, by whatever link.
bool isSameFile(const std::string& first, const std::string& second);
/// Readers see the old content or the new, never a part, unless the file has to be written in place to keep its hard
/// links or its owner. Throws `FileError`, also for a read-only file.
void writeFile(const std::string& path, std::string_view content);
/// The same for a generated file, which it makes read-only, creating the folders above it.
void writeReadOnlyFile(const std::string& path, std::string_view content);

/// A new folder that only this user can enter. It is removed with all that is in it.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::string& path() const { return path_; }

private:
    std::string path_;
};

}  // namespace slanglens::server
