// Runs the examples of the open files, and decides which of them each function shows.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>

#include "server/features/document.h"
#include "server/features/values/shown.h"

namespace slanglens::server {

/// By path. A text is the same only while its pointer is.
using OpenTexts = std::map<std::string, std::shared_ptr<const std::string>>;

struct FileValues : ShownValues {
    /// The open files that they were found from.
    OpenTexts basis;
};

bool mentionsExamples(std::string_view text);

/// One thread uses it. What throws `Cancelled` keeps the examples that have run.
class InlineValues {
public:
    using Clock = std::chrono::steady_clock;

    /// Forgets the values that no longer hold.
    void takeIn(Analysis& analysis, const OpenTexts& open);
    /// Runs the examples that can reach the file, and starts none after the deadline. Returns whether all have run.
    /// `pause` is called now and then.
    bool run(Analysis& analysis, const std::string& path, Clock::time_point deadline,
             const std::function<void()>& pause);
    /// `takeIn` comes next.
    void choose(const ValueChoice& choice);

    /// Those found so far, by path.
    std::map<std::string, FileValues> values() const;
    /// Changes whenever they may have.
    uint64_t version() const { return version_; }
    /// False when the disk or the settings have changed since `takeIn`.
    bool hasSeenDisk(const Analysis& analysis) const { return outsideRevision_ == analysis.outsideRevision(); }

private:
    using FilePlace = std::pair<std::string, uint32_t>;

    struct Item {
        ValueControl control;
        /// Its function's start and end.
        std::pair<uint32_t, uint32_t> extent;
        bool hasSiblings = false;
        /// Of a function's examples only one runs.
        bool isDue = false;
        std::string remark = {};
        std::map<FilePlace, ShownValues> functions = {};
    };
    /// A file with examples.
    struct Source {
        OpenTexts basis;
        std::vector<Item> items;
        std::map<std::string, uint64_t> dataStamps = {};
    };

    void moveChoices(const OpenTexts& open);
    void prepare(const Document& document, const OpenTexts& open);
    bool runSource(Analysis& analysis, const std::string& path, Clock::time_point deadline,
                   const std::function<void()>& pause);
    /// Higher for one that the user chose later, and zero for one that they did not choose.
    size_t rankOf(const std::string& path, const Item& item) const;

    std::map<std::string, Source> sources_;
    /// The latest is last.
    std::vector<ValueChoice> choices_;
    /// What the choices are offsets in.
    OpenTexts texts_;
    /// Those of the analysis that `takeIn` has seen to the end, or zero.
    uint64_t revision_ = 0;
    uint64_t outsideRevision_ = 0;
    uint64_t version_ = 0;
};

}  // namespace slanglens::server
