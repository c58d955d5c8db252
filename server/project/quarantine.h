// What a server leaves alone after a crash. Editors start it again, and it must not run into the same fault.
//
// The file that a crash was about is set aside until it is saved. The fault may lie in something that many files
// share, so after crashes about two files closed ones are not checked, and after three, every file waits to be saved.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "server/system/crash.h"

namespace slanglens::server {

/// Any thread may use it. It holds nothing back before `start`.
class Quarantine {
public:
    /// Reads the recent crashes of servers on these roots, and has this one add its own.
    void start(const std::vector<std::string>& roots);
    /// Releases the files that may be tried again, and returns whether there were any.
    bool refresh();

    /// Whether the file is not even read for those that import it.
    bool hides(const std::string& path);
    /// Whether the file gets no diagnostics and no answers.
    bool skips(const std::string& path);
    std::vector<std::string> hiddenFiles();
    bool allowsClosedFiles() const { return suspects_ < 2; }
    /// For the user. Empty when there was no crash.
    std::string notice();

private:
    using Time = std::chrono::system_clock::time_point;

    struct Hold {
        Time since;
        /// How many crashes were about this file.
        int crashes = 0;
        bool isOver = false;
    };

    static bool mayEnd(const std::string& path, const Hold& hold);

    /// How many different things the crashes were about.
    std::atomic<size_t> suspects_ = 0;
    std::mutex mutex_;
    Time lastCrash_;
    std::map<std::string, Hold> holds_;
};

}  // namespace slanglens::server
