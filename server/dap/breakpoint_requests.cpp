// The requests that set breakpoints.
#include "server/dap/session.h"

namespace slanglens::server::dap {
namespace {

using List = std::vector<Json>;

Breakpoint breakpointOf(const Json& written, std::string subject) {
    return {.subject = std::move(subject),
            .condition = field<std::string>(written, "condition"),
            .hitCondition = field<std::string>(written, "hitCondition"),
            .logMessage = field<std::string>(written, "logMessage")};
}

}  // namespace

Json Session::describe(const Breakpoint& breakpoint) {
    Json result = Json::object();
    if (breakpoint.binding.place.valid()) {
        result = places_.describe(launched_->debuggee->sources(), breakpoint.binding.place);
        // With a column, a client would draw the breakpoint inside its line.
        if (!breakpoint.column) result.erase("column");
    }
    result.update({{"id", breakpoint.id}, {"verified", launched_ && breakpoint.problem.empty()}});
    if (!breakpoint.problem.empty())
        result.update({{"reason", "failed"}, {"message", breakpoint.problem}});
    else if (!launched_)
        result["reason"] = "pending";
    return result;
}

Json Session::replaceBreakpoints(Halt::Reason kind, const std::string& path, std::vector<Breakpoint> wanted) {
    Json list = Json::array();
    for (const Breakpoint& breakpoint : breakpoints_.replace(kind, path, std::move(wanted)))
        list.push_back(describe(breakpoint));
    return {{"breakpoints", std::move(list)}};
}

Json Session::onSetBreakpoints(const Json& arguments) {
    const auto reference = field<uint32_t>(arguments, "source/sourceReference");
    const auto written = field<std::string>(arguments, "source/path");
    if (reference == 0 && written.empty()) throw Refusal("'source' must have a 'path'");
    const FileId file = reference != 0 ? places_.fileOf(reference) : FileId::None;
    const std::string path =
        reference != 0 ? launched_->debuggee->sources().file(file).path() : places_.pathOf(written);
    List places = field<List>(arguments, "breakpoints");
    // The older form of the request.
    for (const Json& line : places.empty() ? field<List>(arguments, "lines") : List())
        places.push_back({{"line", line}});
    std::vector<Breakpoint> wanted;
    for (const Json& place : places) {
        Breakpoint& breakpoint = wanted.emplace_back(breakpointOf(place, path));
        breakpoint.line = places_.lineIn(place, "line");
        breakpoint.column = places_.columnIn(place);
    }
    return replaceBreakpoints(Halt::Reason::Line, path, std::move(wanted));
}

Json Session::onSetFunctionBreakpoints(const Json& arguments) {
    std::vector<Breakpoint> wanted;
    for (const Json& each : field<List>(arguments, "breakpoints"))
        wanted.push_back(breakpointOf(each, field<std::string>(each, "name")));
    return replaceBreakpoints(Halt::Reason::Function, "", std::move(wanted));
}

Json Session::onSetDataBreakpoints(const Json& arguments) {
    std::vector<Breakpoint> wanted;
    for (const Json& each : field<List>(arguments, "breakpoints")) {
        Breakpoint& breakpoint = wanted.emplace_back(breakpointOf(each, ""));
        if (const auto known = data_.find(field<std::string>(each, "dataId")); known != data_.end())
            std::tie(breakpoint.subject, breakpoint.data) = known->second;
        if (field<std::string>(each, "accessType", "write") != "write")
            breakpoint.problem = "only writes can stop the run";
    }
    return replaceBreakpoints(Halt::Reason::Data, "", std::move(wanted));
}

Json Session::onDataBreakpointInfo(const Json& arguments) {
    try {
        const Item item = namedIn(arguments).item;
        if (!item.value || (!debug::Recording::canSet(*item.value) && item.value->kind != debug::Value::Kind::Buffer))
            throw Refusal("the program never writes this");
        const std::string id = std::to_string(data_.size() + 1);
        const std::string name = item.expression.empty() ? item.name : item.expression;
        data_.try_emplace(id, name, *item.value);
        return {{"dataId", id}, {"description", name}, {"accessTypes", {"write"}}, {"canPersist", false}};
    } catch (const Refusal& refusal) {
        return {{"dataId", nullptr}, {"description", refusal.what()}};
    }
}

Json Session::onSetExceptionBreakpoints(const Json& arguments) {
    Json list = Json::array();
    std::set<debug::Event::Kind> kinds = launchFilters_;
    for (const std::string& filter : field<Words>(arguments, "filters")) {
        try {
            kinds.merge(eventKindsOf({filter}));
            list.push_back({{"verified", true}});
        } catch (const Refusal& refusal) {
            list.push_back({{"verified", false}, {"message", refusal.what()}});
        }
    }
    breakpoints_.eventKinds = std::move(kinds);
    return {{"breakpoints", std::move(list)}};
}

Json Session::onBreakpointLocations(const Json& arguments) {
    const uint32_t first = places_.lineIn(arguments, "line");
    const uint32_t last = lookup(arguments, "endLine").is_null() ? first : places_.lineIn(arguments, "endLine");
    const auto written = field<std::string>(arguments, "source/path");
    Json list = Json::array();
    if (launched_ && !written.empty()) {
        for (const FileRange statement : launched_->lines.statementsIn(places_.pathOf(written), first, last)) {
            list.push_back(places_.describe(launched_->debuggee->sources(), statement));
            list.back().erase("source");
        }
    }
    return {{"breakpoints", std::move(list)}};
}

}  // namespace slanglens::server::dap
