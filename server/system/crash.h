// What happens on an invalid memory access, a stack overflow or an abort. Locks may then be held and the heap may be
// damaged, so nothing goes on: the process says what it was doing, prints a backtrace and ends with status 3.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

namespace slanglens::server {

/// Call it once. It does nothing in a sanitized build, whose own reports say more.
void reportCrashes();

/// Lets the thread that owns it report that its stack is full.
class CrashStack {
public:
    CrashStack();
    CrashStack(const CrashStack&) = delete;
    CrashStack& operator=(const CrashStack&) = delete;
    ~CrashStack();

private:
    std::unique_ptr<char[]> memory_;
};

struct Crash {
    std::chrono::system_clock::time_point time;
    /// That of the innermost `Activity` with one, or empty.
    std::string path;
};

/// Returns the crashes in this file, oldest first. If this process crashes, it adds to them.
std::vector<Crash> keepCrashesIn(const std::string& path);

}  // namespace slanglens::server
