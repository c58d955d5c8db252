#include "server/system/child.h"

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/cancellation.h"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#else
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

extern char** environ;  // NOLINT(readability-redundant-declaration): no header has it on macOS
#endif
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace slanglens::server {
namespace {

constexpr size_t mostAtOnce = 1 << 20;
using Ends = std::array<int, 2>;

#ifdef _WIN32

HANDLE handleOf(int descriptor) { return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)); }

bool openPipe(Ends& ends) { return _pipe(ends.data(), mostAtOnce, _O_BINARY | _O_NOINHERIT) == 0; }

/// Waits a moment at most. A broken pipe is ready, since a read of it returns at once.
bool isReady(int descriptor) {
    DWORD waiting = 0;
    if (PeekNamedPipe(handleOf(descriptor), nullptr, 0, nullptr, &waiting, nullptr) == 0 || waiting > 0) return true;
    Sleep(1);
    return false;
}

intptr_t startCopy(const std::string& command, int input, int output) {
    std::wstring path(32768, L'\0');
    GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size()));
    const std::string words = "slanglens " + command + " " + std::to_string(GetCurrentProcessId());
    std::wstring line(words.begin(), words.end());
    for (const int end : {input, output}) SetHandleInformation(handleOf(end), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    STARTUPINFOW start{.cb = sizeof start,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = handleOf(input),
                       .hStdOutput = handleOf(output),
                       .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION made{};
    if (CreateProcessW(path.c_str(), line.data(), nullptr, nullptr, TRUE, CREATE_NO_WINDOW, nullptr, nullptr, &start,
                       &made) == 0)
        return 0;
    CloseHandle(made.hThread);
    return reinterpret_cast<intptr_t>(made.hProcess);
}

void endProcess(intptr_t process) {
    TerminateProcess(reinterpret_cast<HANDLE>(process), 1);
    CloseHandle(reinterpret_cast<HANDLE>(process));
}

#else

std::string ownPath() {
#ifdef __APPLE__
    std::array<char, 4096> path{};
    uint32_t size = path.size();
    return _NSGetExecutablePath(path.data(), &size) == 0 ? path.data() : "";
#else
    return "/proc/self/exe";
#endif
}

bool openPipe(Ends& ends) {
    if (pipe(ends.data()) != 0) return false;
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
    return true;
}

bool isReady(int descriptor) {
    pollfd wanted{descriptor, POLLIN, 0};
    return poll(&wanted, 1, 5) > 0;
}

intptr_t startCopy(const std::string& command, int input, int output) {
    std::array<std::string, 3> words{"slanglens", command, std::to_string(getpid())};
    const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    pid_t child = 0;
    const int error = posix_spawn(&child, ownPath().c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    return error == 0 ? child : 0;
}

void endProcess(intptr_t process) {
    kill(static_cast<pid_t>(process), SIGKILL);
    waitpid(static_cast<pid_t>(process), nullptr, 0);
}

#endif

template <typename Byte>
std::span<Byte> restAfter(std::span<Byte> bytes, int64_t moved) {
    if (moved < 0 && errno == EINTR) return bytes;
    if (moved <= 0) throw BrokenPipe("the other process has ended");
    return bytes.subspan(static_cast<size_t>(moved));
}

}  // namespace

Pipe Pipe::toParent() {
    Pipe pipe;
    pipe.input_ = 0;
    pipe.output_ = dup(1);
    dup2(2, 1);
    return pipe;
}

void Pipe::read(std::span<uint8_t> bytes) const {
    while (!bytes.empty()) {
        checkCancelled();
        if (isReady(input_)) bytes = restAfter(bytes, ::read(input_, bytes.data(), std::min(bytes.size(), mostAtOnce)));
    }
}

void Pipe::write(std::span<const uint8_t> bytes) const {
    while (!bytes.empty()) bytes = restAfter(bytes, ::write(output_, bytes.data(), std::min(bytes.size(), mostAtOnce)));
}

Child::Child(const std::string& command) {
    Ends down{-1, -1};
    Ends up{-1, -1};
    if (openPipe(down) && openPipe(up)) process_ = startCopy(command, down[0], up[1]);
    input_ = up[0];
    output_ = down[1];
    for (const int end : {down[0], up[1]}) close(end);
    if (process_ != 0) return;
    for (const int end : {input_, output_}) close(end);
    throw BrokenPipe("a second process cannot be started");
}

Child::~Child() {
    endProcess(process_);
    for (const int end : {input_, output_}) close(end);
}

void lowerThreadPriority() {
#ifdef _WIN32
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_LOWEST);
#elif defined(__linux__)
    // Here the value belongs to a thread, and not to its process.
    setpriority(PRIO_PROCESS, 0, std::max(getpriority(PRIO_PROCESS, 0), 15));
#endif
}

}  // namespace slanglens::server
