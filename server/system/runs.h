// Sharing out a list among threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace slanglens::server {

/// Files that threads take in runs, since neighbours share imports.
class FileRuns {
public:
    FileRuns(std::vector<std::string> paths, size_t runLength) : paths_(std::move(paths)), runLength_(runLength) {}

    /// Calls `work` on the files that no other thread takes.
    template <typename Work>
    void drain(const Work& work) {
        for (size_t first = next_.fetch_add(runLength_); first < paths_.size(); first = next_.fetch_add(runLength_)) {
            for (size_t index = first; index < std::min(first + runLength_, paths_.size()); ++index)
                work(paths_[index]);
        }
    }

private:
    std::vector<std::string> paths_;
    size_t runLength_;
    std::atomic<size_t> next_ = 0;
};

}  // namespace slanglens::server
