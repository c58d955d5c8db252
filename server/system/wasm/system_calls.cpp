// What the C library asks of a system, passed on to the host. Emscripten's own file system cannot wait for an editor,
// and sends each call to another thread.
#ifdef __EMSCRIPTEN__

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wasi/api.h>

#include <cerrno>
#include <cstdarg>
#include <cstring>
#include <map>
#include <mutex>
#include <span>

#include "base/paths.h"
#include "server/system/wasm/host.h"

namespace slanglens::server::wasm {
namespace {

/// One thread at a time uses each.
struct Descriptor {
    /// Only a folder has one, and its descriptor is unknown to the host.
    std::string folder;
    int64_t position = 0;
    /// Where the host goes on by itself, which is all that a pipe can do.
    int64_t hostPosition = 0;
    /// What has been read and not yet taken, from `taken` on. The C library reads 4 KB at a time.
    std::string ahead;
    size_t taken = 0;

    int64_t place() const { return position == hostPosition ? -1 : position; }
};

constexpr int firstFolder = 1 << 24;
std::mutex mutex;
std::map<int, Descriptor> descriptors;

Descriptor& descriptorOf(int number) {
    const std::lock_guard lock(mutex);
    return descriptors[number];
}

std::string pathAt(int folder, const char* path) {
    return folder == AT_FDCWD ? path : appendPath(descriptorOf(folder).folder, path);
}

int resultOf(const Answer& answer) { return answer.error != 0 ? -answer.error : answer.number; }

int fillStatus(const Answer& answer, struct stat* status) {
    if (answer.error != 0) return -answer.error;
    struct {
        double device, number, mode, links, user, group, size, writtenMilliseconds, changedMilliseconds;
    } told{};
    std::memcpy(&told, answer.bytes.data(), sizeof told);
    const auto whole = [](double value) { return static_cast<uint64_t>(value); };
    const auto timeOf = [](double milliseconds) {
        const auto nanoseconds = static_cast<int64_t>(milliseconds * 1e6);
        return timespec{nanoseconds / 1'000'000'000, static_cast<long>(nanoseconds % 1'000'000'000)};
    };
    *status = {};
    status->st_dev = static_cast<dev_t>(whole(told.device));
    status->st_ino = whole(told.number);
    status->st_mode = static_cast<mode_t>(told.mode);
    status->st_nlink = static_cast<nlink_t>(told.links);
    status->st_uid = static_cast<uid_t>(told.user);
    status->st_gid = static_cast<gid_t>(told.group);
    status->st_size = static_cast<off_t>(told.size);
    status->st_mtim = timeOf(told.writtenMilliseconds);
    status->st_ctim = timeOf(told.changedMilliseconds);
    return 0;
}

int openFolder(const std::string& path, int flags) {
    struct stat status{};
    if ((flags & O_NOFOLLOW) != 0 && lstat(path.c_str(), &status) == 0 && S_ISLNK(status.st_mode)) return -ELOOP;
    Answer listed = ask("list", {path});
    if (listed.error != 0) return -listed.error;
    const std::lock_guard lock(mutex);
    int number = firstFolder;
    while (descriptors.contains(number)) ++number;
    descriptors[number] = {.folder = path, .ahead = std::move(listed.bytes)};
    return number;
}

char* copyPath(const Answer& answer, char* buffer, size_t size) {
    if (answer.error != 0 || (buffer != nullptr && answer.bytes.size() >= size)) {
        errno = answer.error != 0 ? answer.error : ERANGE;
        return nullptr;
    }
    return buffer != nullptr ? std::strcpy(buffer, answer.bytes.c_str()) : strdup(answer.bytes.c_str());
}

}  // namespace

extern "C" {

int __syscall_openat(int folder, const char* path, int flags, ...) {
    if ((flags & O_DIRECTORY) != 0) return openFolder(pathAt(folder, path), flags);
    va_list rest;
    va_start(rest, flags);
    const int mode = (flags & O_CREAT) != 0 ? va_arg(rest, int) : 0;
    va_end(rest);
    const char* use = (flags & O_ACCMODE) == O_RDONLY ? "r" : (flags & O_APPEND) != 0 ? "a" : "w";
    return resultOf(ask("open", {pathAt(folder, path), use, mode}));
}

__wasi_errno_t __wasi_fd_close(__wasi_fd_t file) {
    {
        const std::lock_guard lock(mutex);
        descriptors.erase(file);
    }
    return file >= firstFolder ? 0 : ask("close", {static_cast<int>(file)}).error;
}

__wasi_errno_t __wasi_fd_read(__wasi_fd_t file, const __wasi_iovec_t* parts, size_t count, __wasi_size_t* done) {
    Descriptor& open = descriptorOf(file);
    if (open.taken == open.ahead.size()) {
        Answer answer = file == STDIN_FILENO ? ask("input") : ask("read", {static_cast<int>(file), open.place()});
        if (answer.error != 0) return answer.error;
        if (open.place() < 0) open.hostPosition += answer.bytes.size();
        open.ahead = std::move(answer.bytes);
        open.taken = 0;
    }
    *done = 0;
    for (const __wasi_iovec_t& part : std::span(parts, count))
        *done += open.ahead.copy(reinterpret_cast<char*>(part.buf), part.buf_len, open.taken + *done);
    open.taken += *done;
    open.position += *done;
    return 0;
}

__wasi_errno_t __wasi_fd_write(__wasi_fd_t file, const __wasi_ciovec_t* parts, size_t count, __wasi_size_t* done) {
    std::string bytes;
    for (const __wasi_ciovec_t& part : std::span(parts, count))
        bytes.append(reinterpret_cast<const char*>(part.buf), part.buf_len);
    *done = bytes.size();
    return ask("write", {static_cast<int>(file), {bytes, Argument::Kind::Bytes}}).error;
}

/// Only reading follows it.
__wasi_errno_t __wasi_fd_seek(__wasi_fd_t file, __wasi_filedelta_t offset, __wasi_whence_t whence,
                              __wasi_filesize_t* position) {
    Descriptor& open = descriptorOf(file);
    struct stat status{};
    if (whence == SEEK_END && fstat(file, &status) != 0) return errno;
    offset += whence == SEEK_END ? status.st_size : whence == SEEK_CUR ? open.position : 0;
    if (offset < 0) return EINVAL;
    if (offset != open.position) open.taken = open.ahead.size();
    *position = open.position = offset;
    return 0;
}

__wasi_errno_t __wasi_fd_fdstat_get(__wasi_fd_t file, __wasi_fdstat_t* status) {
    const bool isTerminal = ask("isTerminal", {static_cast<int>(file)}).number != 0;
    *status = {};
    status->fs_filetype = isTerminal ? __WASI_FILETYPE_CHARACTER_DEVICE : __WASI_FILETYPE_REGULAR_FILE;
    return 0;
}

int __syscall_getdents64(int folder, dirent* entry, size_t /*size*/) {
    Descriptor& open = descriptorOf(folder);
    if (open.taken == open.ahead.size()) return 0;
    const std::string_view text = open.ahead.c_str() + open.taken;
    open.taken += text.size() + 1;
    *entry = {.d_ino = 1, .d_reclen = sizeof(dirent)};
    entry->d_type = text[0] == 'd' ? DT_DIR : text[0] == 'l' ? DT_LNK : DT_REG;
    text.copy(entry->d_name, sizeof entry->d_name - 1, 1);
    return sizeof(dirent);
}

int __syscall_newfstatat(int folder, const char* path, struct stat* status, int flags) {
    return fillStatus(ask((flags & AT_SYMLINK_NOFOLLOW) != 0 ? "linkStatus" : "status", {pathAt(folder, path)}),
                      status);
}
int __syscall_stat64(const char* path, struct stat* status) { return __syscall_newfstatat(AT_FDCWD, path, status, 0); }
int __syscall_lstat64(const char* path, struct stat* status) {
    return __syscall_newfstatat(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
}
int __syscall_fstat64(int file, struct stat* status) {
    return file >= firstFolder ? __syscall_newfstatat(file, ".", status, 0)
                               : fillStatus(ask("openStatus", {file}), status);
}

int __syscall_mkdirat(int folder, const char* path, int mode) {
    return resultOf(ask("makeFolder", {pathAt(folder, path), mode}));
}
int __syscall_unlinkat(int folder, const char* path, int flags) {
    return resultOf(ask((flags & AT_REMOVEDIR) != 0 ? "removeFolder" : "removeFile", {pathAt(folder, path)}));
}
int __syscall_rmdir(const char* path) { return __syscall_unlinkat(AT_FDCWD, path, AT_REMOVEDIR); }
int __syscall_renameat(int oldFolder, const char* oldPath, int newFolder, const char* newPath) {
    return resultOf(ask("rename", {pathAt(oldFolder, oldPath), pathAt(newFolder, newPath)}));
}
int __syscall_fchmodat2(int folder, const char* path, int mode, int /*flags*/) {
    return resultOf(ask("setMode", {pathAt(folder, path), mode}));
}
int __syscall_chmod(const char* path, int mode) { return __syscall_fchmodat2(AT_FDCWD, path, mode, 0); }
int __syscall_fchownat(int folder, const char* path, int user, int group, int /*flags*/) {
    return resultOf(ask("setOwner", {pathAt(folder, path), user, group}));
}
int __syscall_faccessat(int folder, const char* path, int use, int /*flags*/) {
    return resultOf(ask("access", {pathAt(folder, path), use}));
}
int __syscall_chdir(const char* path) { return resultOf(ask("enterFolder", {path})); }
int __syscall_fcntl64(int /*file*/, int /*command*/, ...) { return 0; }
int __syscall_ioctl(int /*file*/, int /*request*/, ...) { return -ENOTTY; }
int __syscall_readlinkat(int /*folder*/, const char* /*path*/, char* /*buffer*/, size_t /*size*/) { return -ENOSYS; }
int __syscall_pipe(int* /*ends*/) { return -ENOSYS; }

// The C library's own take no path that starts with a drive.
char* getcwd(char* buffer, size_t size) { return copyPath(ask("currentFolder"), buffer, size); }
char* realpath(const char* path, char* buffer) { return copyPath(ask("realPath", {path}), buffer, PATH_MAX); }

int kill(pid_t process, int signal) {
    errno = signal == 0 ? ask("findProcess", {process}).error : ENOSYS;
    return errno == 0 ? 0 : -1;
}

void _Exit(int status) {
    ask("exit", {status});
    for (;;) sleep(1);
}
}

}  // namespace slanglens::server::wasm

#endif
