// The places in the source at which a run can stop.
#pragma once

#include <set>

#include "server/dap/debuggee.h"

namespace slanglens::server::dap {

class Lines {
public:
    explicit Lines(Debuggee& debuggee);

    struct Binding {
        /// Empty when nothing can stop there.
        std::vector<SourceRange> stops;
        FileRange place;
    };
    /// What a breakpoint on a line means: its loop's test if it has one, and else its first statement. With a column,
    /// which counts UTF-16 units, it is the statement there. A line with none gives way to the next in its function.
    Binding bind(const std::string& path, uint32_t line, std::optional<uint32_t> column) const;
    /// Where each statement on those lines starts.
    std::vector<FileRange> statementsIn(const std::string& path, uint32_t firstLine, uint32_t lastLine) const;
    /// By `eval`, `Lobe.eval` or `sum<float, 4>`.
    std::vector<const ir::SourceFunction*> functionsNamed(std::string_view name) const;
    /// Whether a step ends there. It passes over events, and over a loop's `i++` on the line of its test.
    bool endsStep(const debug::Stop& stop) const;

private:
    struct Site {
        SourceRange range;
        FileRange place;
        uint32_t line = 0;
        uint32_t lastLine = 0;
        bool isTest = false;
        FileRange function;
    };
    std::span<const Site> sitesIn(const std::string& path) const;

    SourceManager& sources_;
    const ir::SourceMap& map_;
    /// By path, in the order of the text.
    std::map<std::string, std::vector<Site>> sites_;
    std::set<std::pair<SegmentId, uint32_t>> passedSteps_;
};

}  // namespace slanglens::server::dap
