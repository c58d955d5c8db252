// The code that runs after a crash allocates nothing and takes no lock of ours.
#include "server/system/crash.h"

#include <fcntl.h>

#include <array>
#include <atomic>
#include <charconv>
#include <csignal>
#include <cstdlib>
#include <span>
#include <string_view>

#include "base/activity.h"
#include "server/system/files.h"
#include "server/system/text.h"
#include "server/system/version.h"

#ifdef _WIN32
#include <direct.h>
#include <io.h>
#include <windows.h>
#else
#include <sys/stat.h>
#include <unistd.h>
#include <unwind.h>
#endif
#if __has_include(<execinfo.h>)
#include <execinfo.h>
#endif
#ifdef __EMSCRIPTEN__
#include <emscripten/emscripten.h>
#endif

#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SLANGLENS_SANITIZED
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SLANGLENS_SANITIZED
#endif

namespace slanglens::server {
namespace {

using Microseconds = std::chrono::microseconds;

constexpr int faultStatus = 3;
constexpr int standardError = 2;

struct Frames {
    std::array<void*, 48> addresses{};
    size_t count = 0;
};

/// The file of `keepCrashesIn`. It holds a time in microseconds, a space, a path and a zero byte for each crash.
std::atomic<std::string*> recordPath = nullptr;

void put(int file, std::initializer_list<std::string_view> parts) {
    for (const std::string_view part : parts) {
        if (write(file, part.data(), static_cast<unsigned>(part.size())) < 0) return;
    }
}

std::string_view digitsOf(uint64_t number, int base, std::array<char, 24>& space) {
    return {space.data(), std::to_chars(space.data(), space.data() + space.size(), number, base).ptr};
}

void makeFoldersAbove(std::string& path) {
    for (size_t slash = path.find('/', 1); slash != std::string::npos; slash = path.find('/', slash + 1)) {
        path[slash] = '\0';
#ifdef _WIN32
        _mkdir(path.c_str());
#else
        mkdir(path.c_str(), 0700);
#endif
        path[slash] = '/';
    }
}

void addToRecord() {
    std::string* path = recordPath;
    if (path == nullptr) return;
    makeFoldersAbove(*path);
    const int file = open(path->c_str(), O_WRONLY | O_APPEND | O_CREAT, 0600);
    const Activity* activity = Activity::innermost();
    while (activity != nullptr && activity->path.empty()) activity = activity->outer;
    const auto now = std::chrono::duration_cast<Microseconds>(std::chrono::system_clock::now().time_since_epoch());
    std::array<char, 24> space{};
    constexpr char end = '\0';
    put(file, {digitsOf(static_cast<uint64_t>(now.count()), 10, space), " ",
               activity != nullptr ? activity->path : std::string_view(), std::string_view(&end, 1)});
}

void printBacktrace() {
    Frames frames;
#ifdef _WIN32
    frames.count = CaptureStackBackTrace(0, frames.addresses.size(), frames.addresses.data(), nullptr);
#elif !defined(__EMSCRIPTEN__)
    // Not `backtrace`, which loads a library when it is first called.
    const auto add = [](_Unwind_Context* context, void* argument) {
        Frames& found = *static_cast<Frames*>(argument);
        if (_Unwind_GetIP(context) == 0) return _URC_END_OF_STACK;
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        found.addresses[found.count++] = reinterpret_cast<void*>(_Unwind_GetIP(context));
        return found.count < found.addresses.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
    };
    _Unwind_Backtrace(add, &frames);
#endif
    if (frames.count == 0) return;
    put(standardError, {"backtrace:\n"});
#if __has_include(<execinfo.h>)
    backtrace_symbols_fd(frames.addresses.data(), static_cast<int>(frames.count), standardError);
#else
    std::array<char, 24> space{};
    for (const void* address : std::span(frames.addresses).first(frames.count))
        put(standardError, {"0x", digitsOf(reinterpret_cast<uintptr_t>(address), 16, space), "\n"});
#endif
}

[[noreturn, maybe_unused]] void report(std::string_view cause) {
    addToRecord();
    put(standardError, {"slanglens ", version(), " crashed, by a fault of its own: ", cause, "\n"});
    for (const Activity* activity = Activity::innermost(); activity != nullptr; activity = activity->outer)
        put(standardError, {"  in: ", activity->what, activity->path.empty() ? "" : " ", activity->path, "\n"});
    printBacktrace();
    std::_Exit(faultStatus);
}

}  // namespace

std::vector<Crash> keepCrashesIn(const std::string& path) {
    // Never freed, since another thread may be crashing.
    recordPath = new std::string(path);
    const std::string text = readFile(path).value_or("");
    std::vector<Crash> crashes;
    for (const std::string_view entry : split(text, '\0')) {
        int64_t time = 0;
        const char* last = entry.data() + entry.size();
        const auto [end, error] = std::from_chars(entry.data(), last, time);
        const bool isTime = time > 0 && time < INT64_MAX / 1000;
        if (error == std::errc() && isTime && end != last)
            crashes.push_back({std::chrono::system_clock::time_point(Microseconds(time)), {end + 1, last}});
    }
    return crashes;
}

#ifdef __EMSCRIPTEN__
/// wasm/library.js calls it on the thread that met the fault. The cause comes with its backtrace.
extern "C" EMSCRIPTEN_KEEPALIVE void slanglens_crash(const char* cause) { report(cause); }
#endif

#if defined(SLANGLENS_SANITIZED) || defined(__EMSCRIPTEN__)

void reportCrashes() {}
CrashStack::CrashStack() = default;
CrashStack::~CrashStack() = default;

#elif defined(_WIN32)

void reportCrashes() {
    std::signal(SIGABRT, [](int) { report("an abort"); });
    SetUnhandledExceptionFilter([](EXCEPTION_POINTERS*) -> LONG { report("an invalid memory access or operation"); });
}

CrashStack::CrashStack() {
    ULONG size = 64 << 10;
    SetThreadStackGuarantee(&size);
}

CrashStack::~CrashStack() = default;

#else

namespace {

struct Signal {
    int number;
    std::string_view meaning;
};
constexpr std::array signals{
    Signal{SIGSEGV, "an invalid memory access or a stack overflow (SIGSEGV)"},
    Signal{SIGBUS, "an invalid memory access (SIGBUS)"},
    Signal{SIGFPE, "an invalid arithmetic operation (SIGFPE)"},
    Signal{SIGILL, "an invalid instruction (SIGILL)"},
    Signal{SIGTRAP, "a trap (SIGTRAP)"},
    Signal{SIGABRT, "an abort (SIGABRT)"},
};

void onSignal(int number) {
    static std::atomic<bool> isReporting = false;
    constinit thread_local bool isReportingHere = false;
    // The report has itself crashed, on a damaged stack perhaps.
    if (isReportingHere) std::_Exit(faultStatus);
    // Both workers may meet the same fault. The first ends the process.
    while (isReporting.exchange(true)) pause();
    isReportingHere = true;
    // The report may wait for a full pipe, or for a lock of the system's library.
    std::signal(SIGALRM, [](int) { std::_Exit(faultStatus); });
    alarm(10);
    for (const Signal& signal : signals) {
        if (signal.number == number) report(signal.meaning);
    }
}

}  // namespace

void reportCrashes() {
    struct sigaction action{};
    action.sa_handler = onSignal;
    action.sa_flags = SA_ONSTACK | SA_NODEFER;
    for (const Signal& signal : signals) sigaction(signal.number, &action, nullptr);
}

CrashStack::CrashStack() {
    stack_t stack{};
    stack.ss_size = size_t{128} << 10;
    memory_ = std::make_unique_for_overwrite<char[]>(stack.ss_size);
    stack.ss_sp = memory_.get();
    sigaltstack(&stack, nullptr);
}

CrashStack::~CrashStack() {
    stack_t stack{};
    stack.ss_flags = SS_DISABLE;
    sigaltstack(&stack, nullptr);
}

#endif

}  // namespace slanglens::server
