#include "server/system/process.h"

#ifdef _WIN32
#include <process.h>
#include <windows.h>
#else
#include <spawn.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>

extern char** environ;  // NOLINT(readability-redundant-declaration): no header has it on macOS
#endif

namespace slanglens::server {

std::optional<int> runProgram(std::vector<std::string> arguments) {
    const std::string program = arguments.front();
    std::vector<char*> words;
    for (std::string& argument : arguments) {
#ifdef _WIN32
        // The runtime joins them with spaces.
        argument = '"' + argument + '"';
#endif
        words.push_back(argument.data());
    }
    words.push_back(nullptr);
#ifdef _WIN32
    const intptr_t status = _spawnvp(_P_WAIT, program.c_str(), words.data());
    return status == -1 ? std::nullopt : std::optional(static_cast<int>(status));
#else
    pid_t child = 0;
    int status = 0;
    if (posix_spawnp(&child, program.c_str(), nullptr, nullptr, words.data(), environ) != 0) return std::nullopt;
    if (waitpid(child, &status, 0) != child || !WIFEXITED(status)) return 1;
    // POSIX also allows that way of saying that it could not be started.
    return WEXITSTATUS(status) == 127 ? std::nullopt : std::optional(WEXITSTATUS(status));
#endif
}

bool isProcessAlive(int id) {
    if (id <= 0) return false;
#ifdef _WIN32
    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, static_cast<DWORD>(id));
    if (process == nullptr) return false;
    const bool isAlive = WaitForSingleObject(process, 0) == WAIT_TIMEOUT;
    CloseHandle(process);
    return isAlive;
#else
    return kill(id, 0) == 0 || errno == EPERM;
#endif
}

}  // namespace slanglens::server
