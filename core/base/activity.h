// What each thread is doing, for the report of a crash.
#pragma once

#include <string>
#include <string_view>

namespace slanglens {

/// While it lives, it is the thread's innermost activity.
class Activity {
public:
    /// `what` must outlive it.
    explicit Activity(std::string_view what, std::string path = {});
    Activity(const Activity&) = delete;
    Activity& operator=(const Activity&) = delete;
    ~Activity();

    /// Null when the thread has none. A signal handler may call it.
    static const Activity* innermost();

    const std::string_view what;
    /// Empty when it is about no one file.
    const std::string path;
    const Activity* const outer;
};

}  // namespace slanglens
