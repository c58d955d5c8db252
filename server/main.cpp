// The program: it runs one command and turns what goes wrong into an exit status.
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "base/file_names.h"
#include "server/cli/invocation.h"
#include "server/system/crash.h"
#include "server/system/files.h"
#include "server/system/heap.h"
#include "server/system/process.h"
#include "server/system/wasm/host.h"
#include "server/vulkan/job.h"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
// This one needs windows.h first.
#include <shellapi.h>

#include <filesystem>
#endif

namespace {

using slanglens::server::ExitStatus;

/// Makes the streams carry bytes unchanged, and returns the arguments in UTF-8.
std::vector<std::string> prepareProcess([[maybe_unused]] int count, [[maybe_unused]] char** arguments) {
#ifdef _WIN32
    for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
    SetConsoleOutputCP(CP_UTF8);
    wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> result;
    for (int index = 1; index < count; ++index) {
        const std::u8string text = std::filesystem::path(wide[index]).u8string();
        result.emplace_back(text.begin(), text.end());
    }
    return result;
#else
    // A reader that goes away is then an error from `write`.
    std::signal(SIGPIPE, SIG_IGN);
#ifdef __EMSCRIPTEN__
    slanglens::fileNamesIgnoreCase = slanglens::server::wasm::ask("ignoresCase").number != 0;
#endif
    return {arguments + 1, arguments + count};
#endif
}

ExitStatus run(int count, char** arguments) {
    try {
        const std::vector<std::string> words = prepareProcess(count, arguments);
        if (slanglens::server::startsPrograms && words.size() == 2 && words[0] == slanglens::vulkan::hostCommand)
            slanglens::vulkan::host(std::stoi(words[1]));
        slanglens::server::reportCrashes();
        const auto invocation = slanglens::server::parseCommandLine(words);
        return invocation.command != nullptr ? invocation.command(invocation) : ExitStatus::Success;
    } catch (const slanglens::server::UsageError& error) {
        std::fprintf(stderr, "slanglens: error: %s\n", error.what());
        return ExitStatus::Usage;
    } catch (const slanglens::server::FileError& error) {
        std::fprintf(stderr, "slanglens: error: %s\n", error.what());
        return ExitStatus::Usage;
    } catch (const std::bad_alloc&) {
        std::fprintf(stderr, "slanglens: error: %s\n", slanglens::server::outOfMemory);
        return ExitStatus::Fault;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "slanglens: internal error: %s\n", error.what());
        return ExitStatus::Fault;
    }
}

}  // namespace

int main(int count, char** arguments) {
    const slanglens::server::CrashStack stack;
    const ExitStatus status = run(count, arguments);
    std::fflush(nullptr);
    // Destructors would only free what the system is about to.
    std::_Exit(static_cast<int>(status));
}
