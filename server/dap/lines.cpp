#include "server/dap/lines.h"

#include "server/system/text.h"

namespace slanglens::server::dap {
namespace {

std::string withoutGenericArguments(std::string_view name) {
    std::string bare;
    int depth = 0;
    for (const char c : name) {
        depth += c == '<' ? 1 : 0;
        if (depth == 0) bare += c;
        depth -= c == '>' && depth > 0 ? 1 : 0;
    }
    return bare;
}

/// With no spaces, and with `.` for `::`.
std::string normalized(std::string_view name) {
    std::string plain(name);
    std::erase(plain, ' ');
    for (size_t at = plain.find("::"); at != std::string::npos; at = plain.find("::")) plain.replace(at, 2, ".");
    return plain;
}

}  // namespace

Lines::Lines(Debuggee& debuggee) : sources_(debuggee.sources()), map_(*debuggee.recording->module().sourceMap) {
    using Kind = ir::SourcePoint::Kind;
    std::set<std::pair<FileId, uint32_t>> linesWithTests;
    std::vector<Site> steps;
    std::set<std::pair<SegmentId, uint32_t>> withCode;
    for (const SourceRange range : debuggee.recording->stopRanges()) withCode.emplace(range.segment, range.first);
    for (const ir::SourcePoint& point : map_.points) {
        const bool isStop = point.kind == Kind::Statement || point.kind == Kind::LoopTest ||
                            point.kind == Kind::LoopStep || point.kind == Kind::Exit;
        const bool runs = isStop && withCode.contains({point.range.segment, point.range.first});
        const FileRange place = runs ? sources_.resolve(point.range) : FileRange();
        if (!place.valid() || !Debuggee::isShown(&map_.functions[point.function])) continue;
        const SourceFile& file = sources_.file(place.file);
        const Site site{point.range,
                        place,
                        file.lineColumn(place.begin).line,
                        file.lineColumn(place.end).line,
                        point.kind == Kind::LoopTest,
                        sources_.resolve(map_.functions[point.function].range)};
        sites_[file.path()].push_back(site);
        if (site.isTest) linesWithTests.emplace(place.file, site.line);
        if (point.kind == Kind::LoopStep) steps.push_back(site);
    }
    for (auto& [path, sites] : sites_)
        std::ranges::stable_sort(sites, {}, [](const Site& site) { return site.place.begin; });
    for (const Site& step : steps) {
        if (linesWithTests.contains({step.place.file, step.line}))
            passedSteps_.emplace(step.range.segment, step.range.first);
    }
}

std::span<const Lines::Site> Lines::sitesIn(const std::string& path) const {
    const auto found = sites_.find(path);
    return found != sites_.end() ? std::span(found->second) : std::span<const Site>();
}

Lines::Binding Lines::bind(const std::string& path, uint32_t line, std::optional<uint32_t> column) const {
    const std::span<const Site> sites = sitesIn(path);
    if (sites.empty()) return {};
    const SourceFile& file = sources_.file(sites.front().place.file);
    auto first = std::ranges::lower_bound(sites, line, {}, &Site::line);
    if (first == sites.end() || first->line != line) {
        const auto around = std::find_if(std::reverse_iterator(first), sites.rend(),
                                         [&](const Site& site) { return site.lastLine >= line; });
        const bool isInFunction = first != sites.end() && (first->function.file != first->place.file ||
                                                           file.lineColumn(first->function.begin).line <= line);
        // In a lambda that spans lines, the statement around it is further away than its own next one.
        const bool isInLambda = isInFunction && around != sites.rend() && first->function != around->function &&
                                first->place.begin < around->place.end;
        if (around == sites.rend() && !isInFunction) return {};
        return bind(path, around != sites.rend() && !isInLambda ? around->line : first->line, std::nullopt);
    }
    std::span<const Site> onLine(first, std::ranges::upper_bound(sites, line, {}, &Site::line));
    if (column) {
        const uint32_t offset = file.lineStart(line) + bytesOfUnits(file.lineText(line), *column, Encoding::Utf16);
        uint32_t begin = onLine.front().place.begin;
        for (const Site& site : onLine) begin = site.place.begin <= offset ? site.place.begin : begin;
        const auto there =
            std::ranges::equal_range(onLine, begin, {}, [](const Site& site) { return site.place.begin; });
        onLine = {there.begin(), there.end()};
    }
    // One for each function on the line, so that a hit is one pass over it.
    std::vector<const Site*> chosen;
    for (const Site& site : onLine) {
        const auto same = std::ranges::find(chosen, site.function, &Site::function);
        if (same == chosen.end())
            chosen.push_back(&site);
        else if (site.isTest && !(*same)->isTest)
            *same = &site;
    }
    Binding binding{.place = chosen.front()->place};
    for (const Site* site : chosen) binding.stops.push_back(site->range);
    return binding;
}

std::vector<FileRange> Lines::statementsIn(const std::string& path, uint32_t firstLine, uint32_t lastLine) const {
    std::vector<FileRange> places;
    for (const Site& site : sitesIn(path)) {
        if (site.line >= firstLine && site.line <= lastLine &&
            (places.empty() || places.back().begin != site.place.begin))
            places.push_back(site.place);
    }
    return places;
}

std::vector<const ir::SourceFunction*> Lines::functionsNamed(std::string_view name) const {
    const std::string wanted = "." + normalized(name);
    std::vector<const ir::SourceFunction*> found;
    for (const ir::SourceFunction& function : map_.functions) {
        const std::string whole = "." + normalized(function.name.text());
        if (whole.ends_with(wanted) || withoutGenericArguments(whole).ends_with(wanted)) found.push_back(&function);
    }
    return found;
}

bool Lines::endsStep(const debug::Stop& stop) const {
    if (stop.kind == debug::Stop::Kind::Event || !Debuggee::isShown(stop.function)) return false;
    return stop.kind != debug::Stop::Kind::LoopStep || !passedSteps_.contains({stop.range.segment, stop.range.first});
}

}  // namespace slanglens::server::dap
