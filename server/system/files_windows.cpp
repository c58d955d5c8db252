// The file system on Windows. The standard library's knows neither long paths nor network shares under MinGW.
#ifdef _WIN32

#include <fmt/core.h>
#include <windows.h>

#include <algorithm>
#include <random>
#include <system_error>

#include "base/hash.h"
#include "base/letters.h"
#include "base/paths.h"
#include "server/system/files.h"
#include "server/system/native_path.h"

namespace slanglens::server {
namespace {

constexpr std::wstring_view longPrefix = L"\\\\?\\";
constexpr std::wstring_view longShare = L"\\\\?\\UNC\\";
constexpr size_t longestPath = 32768;

std::wstring wide(std::string_view text) {
    std::wstring result(text.size(), L'\0');
    const int size = static_cast<int>(text.size());
    result.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, result.data(), size));
    return result;
}

std::string narrow(std::wstring_view text) {
    std::string result(3 * text.size(), '\0');
    result.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), result.data(),
                                      static_cast<int>(result.size()), nullptr, nullptr));
    return result;
}

/// Absolute, and in the form that has no limit of 260 characters.
std::wstring native(const std::string& path) {
    const std::wstring given = wide(path);
    std::wstring full(GetFullPathNameW(given.c_str(), 0, nullptr, nullptr), L'\0');
    full.resize(GetFullPathNameW(given.c_str(), static_cast<DWORD>(full.size()), full.data(), nullptr));
    // The second is a device, such as `NUL`.
    if (full.starts_with(longPrefix) || full.starts_with(L"\\\\.\\")) return full;
    return full.starts_with(L"\\\\") ? std::wstring(longShare) + full.substr(2) : std::wstring(longPrefix) + full;
}

std::string portable(std::wstring_view path) {
    std::string text = path.starts_with(longShare)    ? "//" + narrow(path.substr(longShare.size()))
                       : path.starts_with(longPrefix) ? narrow(path.substr(longPrefix.size()))
                                                      : narrow(path);
    if (text.size() > 1 && text[1] == ':') text[0] = upperLetter(text[0]);
    return joinPath("", text);
}

/// It keeps no other program from writing, renaming or deleting the file.
class OpenFile {
public:
    explicit OpenFile(const std::string& path, DWORD access = 0, DWORD disposition = OPEN_EXISTING)
        : handle(CreateFileW(native(path).c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                             nullptr, disposition, access == 0 ? FILE_FLAG_BACKUP_SEMANTICS : FILE_ATTRIBUTE_NORMAL,
                             nullptr)) {}
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;
    ~OpenFile() {
        if (isOpen()) CloseHandle(handle);
    }

    bool isOpen() const { return handle != INVALID_HANDLE_VALUE; }
    /// Nothing for a device or a pipe.
    std::optional<BY_HANDLE_FILE_INFORMATION> facts() const {
        BY_HANDLE_FILE_INFORMATION found{};
        if (!isOpen() || GetFileType(handle) != FILE_TYPE_DISK || GetFileInformationByHandle(handle, &found) == 0)
            return std::nullopt;
        return found;
    }

    const HANDLE handle;
};

uint64_t joined(DWORD high, DWORD low) { return uint64_t{high} << 32U | low; }

bool describesFolder(DWORD attributes) { return (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0; }

std::error_code lastError() { return {static_cast<int>(GetLastError()), std::system_category()}; }

std::error_code writeInPlace(const std::string& path, std::string_view content) {
    // Not CREATE_ALWAYS, which refuses a hidden file.
    const OpenFile file(path, GENERIC_WRITE, OPEN_ALWAYS);
    if (!file.isOpen()) return lastError();
    for (DWORD count = 0; !content.empty(); content.remove_prefix(count)) {
        const auto size = static_cast<DWORD>(std::min<size_t>(content.size(), 1U << 30U));
        if (WriteFile(file.handle, content.data(), size, &count, nullptr) == 0) return lastError();
    }
    return file.facts() && SetEndOfFile(file.handle) == 0 ? lastError() : std::error_code();
}

[[noreturn]] void failToWrite(const std::string& path, const std::error_code& error, const std::string& more = {}) {
    std::string reason = error.message();
    reason.erase(reason.find_last_not_of(".\r\n ") + 1);
    throw FileError(fmt::format("cannot write '{}': {}{}", path, reason, more));
}

void makeFolders(const std::string& folder) {
    if (folder.empty() || isFolder(folder)) return;
    makeFolders(parentPath(folder));
    CreateDirectoryW(native(folder).c_str(), nullptr);
}

}  // namespace

std::filesystem::path nativePath(const std::string& path) { return native(path); }

std::string canonicalPath(const std::string& path) {
    const std::string whole = portable(native(path.empty() ? "." : path));
    for (std::string known = whole; !known.empty(); known = parentPath(known)) {
        const OpenFile file(known);
        if (!file.isOpen()) continue;
        // It has the case that is on the disk, and no links or short names.
        std::wstring real(longestPath, L'\0');
        real.resize(GetFinalPathNameByHandleW(file.handle, real.data(), longestPath, 0));
        if (real.empty()) break;
        return known == whole ? portable(real) : joinPath(portable(real), relativePath(whole, known));
    }
    return whole;
}

bool isFile(const std::string& path) {
    const auto facts = OpenFile(path).facts();
    return facts && !describesFolder(facts->dwFileAttributes);
}

bool isFolder(const std::string& path) {
    const auto facts = OpenFile(path).facts();
    return facts && describesFolder(facts->dwFileAttributes);
}

uint64_t fileStamp(const std::string& path) {
    const OpenFile file(path);
    const auto facts = file.facts();
    if (!facts) return 0;
    // Archivers and build tools keep a file's size and time. They cannot keep its number and its time of change.
    FILE_BASIC_INFO times{};
    GetFileInformationByHandleEx(file.handle, FileBasicInfo, &times, sizeof times);
    uint64_t stamp = 0;
    for (const uint64_t part :
         {joined(facts->nFileIndexHigh, facts->nFileIndexLow), joined(facts->nFileSizeHigh, facts->nFileSizeLow),
          static_cast<uint64_t>(times.LastWriteTime.QuadPart), static_cast<uint64_t>(times.ChangeTime.QuadPart)})
        stamp = hashCombine(stamp, part);
    return stamp | 1;
}

std::optional<std::chrono::system_clock::time_point> timeOfWrite(const std::string& path) {
    using Ticks = std::chrono::duration<int64_t, std::ratio<1, 10'000'000>>;
    constexpr std::chrono::seconds from1601To1970(11'644'473'600);
    const auto facts = OpenFile(path).facts();
    if (!facts) return std::nullopt;
    const Ticks ticks(joined(facts->ftLastWriteTime.dwHighDateTime, facts->ftLastWriteTime.dwLowDateTime));
    return std::chrono::system_clock::time_point(ticks - from1601To1970);
}

bool canListFolder(const std::string& folder) {
    WIN32_FIND_DATAW entry{};
    HANDLE search = FindFirstFileW(native(appendPath(folder, "*")).c_str(), &entry);
    // The root of an empty drive has not even `.`.
    return search != INVALID_HANDLE_VALUE ? FindClose(search) != 0 : GetLastError() == ERROR_FILE_NOT_FOUND;
}

std::vector<FolderEntry> listFolder(const std::string& folder) {
    std::vector<FolderEntry> entries;
    WIN32_FIND_DATAW entry{};
    HANDLE search = FindFirstFileExW(native(appendPath(folder, "*")).c_str(), FindExInfoBasic, &entry,
                                     FindExSearchNameMatch, nullptr, FIND_FIRST_EX_LARGE_FETCH);
    if (search == INVALID_HANDLE_VALUE) return entries;
    for (bool hasEntry = true; hasEntry; hasEntry = FindNextFileW(search, &entry) != 0) {
        std::string name = narrow(entry.cFileName);
        // A file that OneDrive keeps is a reparse point too, but no link.
        const bool isLink = (entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
                            IsReparseTagNameSurrogate(entry.dwReserved0) != 0;
        if (name != "." && name != "..")
            entries.push_back({std::move(name), describesFolder(entry.dwFileAttributes), isLink});
    }
    FindClose(search);
    std::ranges::sort(entries, {}, &FolderEntry::name);
    return entries;
}

std::optional<std::string> readFile(const std::string& path, size_t most) {
    const OpenFile file(path, GENERIC_READ);
    const auto facts = file.facts();
    if (!facts) return std::nullopt;
    const uint64_t size = std::min<uint64_t>(joined(facts->nFileSizeHigh, facts->nFileSizeLow), most);
    // Offsets are 32 bits wide.
    if (size > INT32_MAX) return std::nullopt;
    std::string content(size, '\0');
    DWORD count = 0;
    if (ReadFile(file.handle, content.data(), static_cast<DWORD>(size), &count, nullptr) == 0 || count != size)
        return std::nullopt;
    return content;
}

bool isSameFile(const std::string& first, const std::string& second) {
    const auto one = OpenFile(first).facts();
    const auto other = OpenFile(second).facts();
    return one && other && !describesFolder(one->dwFileAttributes) &&
           one->dwVolumeSerialNumber == other->dwVolumeSerialNumber && one->nFileIndexHigh == other->nFileIndexHigh &&
           one->nFileIndexLow == other->nFileIndexLow;
}

void writeFile(const std::string& path, std::string_view content) {
    const auto old = OpenFile(path).facts();
    if (path.ends_with('/') || path.ends_with('\\') || (old && describesFolder(old->dwFileAttributes)))
        failToWrite(path, std::make_error_code(std::errc::is_a_directory));
    // A device or a pipe cannot be replaced.
    if (!native(path).starts_with(longPrefix)) {
        if (const std::error_code error = writeInPlace(path, content)) failToWrite(path, error);
        return;
    }
    if (old && (old->dwFileAttributes & FILE_ATTRIBUTE_READONLY) != 0)
        throw FileError(fmt::format("cannot write '{}': it is read-only", path));
    const std::string target = canonicalPath(path);
    const std::string temporary = fmt::format("{}.{:08x}.tmp", target, std::random_device()());
    std::error_code error = writeInPlace(temporary, content);
    if (!error && !old) {
        if (MoveFileExW(native(temporary).c_str(), native(target).c_str(), MOVEFILE_REPLACE_EXISTING) != 0) return;
        error = lastError();
    } else if (!error) {
        // Most programs let nobody delete a file that they have open. Replacing keeps its owner and its rights.
        const bool isFree = OpenFile(target, DELETE).isOpen();
        if (isFree && old->nNumberOfLinks == 1 &&
            ReplaceFileW(native(target).c_str(), native(temporary).c_str(), nullptr, REPLACEFILE_IGNORE_MERGE_ERRORS,
                         nullptr, nullptr) != 0)
            return;
        // The copy has shown that there is room, and keeps the content if this fails after it has begun.
        error = writeInPlace(target, content);
        if (error && error.value() != ERROR_SHARING_VIOLATION)
            failToWrite(path, error, fmt::format(". Its new content is in '{}'", temporary));
    }
    DeleteFileW(native(temporary).c_str());
    if (error) failToWrite(path, error);
}

void writeReadOnlyFile(const std::string& path, std::string_view content) {
    if (readFile(path) == content) return;
    makeFolders(parentPath(path));
    SetFileAttributesW(native(path).c_str(), FILE_ATTRIBUTE_NORMAL);
    writeFile(path, content);
    SetFileAttributesW(native(path).c_str(), FILE_ATTRIBUTE_READONLY);
}

}  // namespace slanglens::server

#endif
