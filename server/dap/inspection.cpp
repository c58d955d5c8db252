// The requests that look at a stopped run, and those that change its values.
#include <charconv>

#include "base/cancellation.h"
#include "server/dap/session.h"
#include "server/system/text.h"

namespace slanglens::server::dap {
namespace {

/// In the order of `debug::Sweep`.
constexpr std::array sweepNames{
    "", " (forward sweep)", " (backward sweep)", " (forward mode)", " (backward rule)", " (forward rule)"};
constexpr std::string_view originCommand = ":origin ";
constexpr size_t widestText = 1 << 20;
/// Of one answer. A client that wants more of a buffer asks for pages.
constexpr uint64_t mostVariables = 100'000;

/// The place and the new value of `PLACE = VALUE`, or of `PLACE += VALUE` and its kin.
std::optional<std::pair<std::string, std::string>> assignmentIn(const Phrase& phrase) {
    const auto sign = std::ranges::find_if(phrase.tokens, syntax::isAssignment, &syntax::Token::kind);
    if (sign == phrase.tokens.end()) return std::nullopt;
    const size_t at = sign - phrase.tokens.begin();
    const std::string place = phrase.between(0, at);
    const std::string value = phrase.between(at + 1, phrase.tokens.size());
    std::string_view op = sign->text.text();
    op.remove_suffix(1);
    return std::pair(place, op.empty() ? value : fmt::format("{} {} ({})", place, op, value));
}

}  // namespace

Thread Session::threadIn(const Json& arguments) const {
    const auto id = field<uint32_t>(arguments, "threadId", (halt_ ? halt_->thread : recording().firstThread()) + 1);
    if (id == 0 || id > recording().threads().size()) throw Refusal(fmt::format("there is no thread {}", id));
    return id - 1;
}

Spot Session::spotIn(const Json& arguments) {
    if (!lookup(arguments, "frameId").is_null()) {
        const auto found = frames_.find(field<uint32_t>(arguments, "frameId"));
        if (found == frames_.end()) throw Refusal("that frame is of an earlier stop");
        return found->second;
    }
    const std::optional<Position> own =
        halt_ ? launched_->debuggee->lastStopOf(halt_->thread, halt_->position) : std::nullopt;
    if (!own) throw Refusal("the thread has not reached its first statement");
    return {*own, halt_->thread};
}

Json Session::onThreads(const Json&) {
    Json list = Json::array();
    const bool isStopped = phase_ == Phase::Stopped && halt_;
    for (Thread thread = 0; launched_ && thread < recording().threads().size(); ++thread) {
        const debug::ThreadInfo& info = recording().threads()[thread];
        const bool isInactive = isStopped && !recording().isActive(halt_->position, thread);
        list.push_back({{"id", thread + 1}, {"name", info.name + (isInactive ? " (inactive)" : "")}});
    }
    return {{"threads", std::move(list)}};
}

Json Session::onStackTrace(const Json& arguments) {
    const Thread thread = threadIn(arguments);
    const std::optional<Position> own = halt_ ? launched_->debuggee->lastStopOf(thread, halt_->position) : std::nullopt;
    const std::vector<debug::Frame> stack = own ? recording().stack(*own) : std::vector<debug::Frame>();
    const auto first = field<uint32_t>(arguments, "startFrame");
    const auto most = field<uint32_t>(arguments, "levels");
    const SourceManager& sources = launched_->debuggee->sources();
    Json list = Json::array();
    size_t total = 0;
    const auto add = [&](size_t index, FileRange place, const std::string& name) {
        if (total++ < first || (most != 0 && list.size() == most)) return;
        frames_[++lastNumber_] = {*own, thread, index};
        list.push_back(places_.describe(sources, place));
        list.back().update({{"id", lastNumber_}, {"name", name}});
    };
    for (size_t index = 0; index < stack.size(); ++index) {
        const debug::Frame& frame = stack[index];
        if (!Debuggee::isShown(frame.function)) continue;
        const bool calls = index > 0 && frame.call.valid();
        FileRange place = sources.resolve(calls ? frame.call : frame.statement);
        if (index == 0 && halt_->event && *own == halt_->position) {
            // An operation of the library is shown at the statement that uses it.
            const FileRange operation = sources.resolve(halt_->event->range);
            if (operation.file == place.file && operation.begin >= place.begin && operation.end <= place.end)
                place = operation;
        }
        if (const syntax::MacroDefinition* macro = calls ? launched_->debuggee->macroBehind(frame.call) : nullptr)
            add(index, macro->range, macro->name.str() + " (macro)");
        add(index, place, frame.function->name.str() + sweepNames.at(static_cast<size_t>(frame.sweep)));
    }
    return {{"stackFrames", std::move(list)}, {"totalFrames", total}};
}

Json Session::describe(Container container, const char* textKey) {
    const Item& item = container.item;
    Json result = {{textKey, item.text}, {"variablesReference", 0}};
    if (!item.type.empty()) result["type"] = item.type;
    if (!item.value || !debug::Recording::canSet(*item.value)) result["presentationHint"]["attributes"] = {"readOnly"};
    if (item.children == nullptr) return result;
    if (item.isIndexed) result["indexedVariables"] = std::min<uint64_t>(item.childCount, INT32_MAX);
    result["variablesReference"] = ++lastNumber_;
    container.edits = edits_;
    containers_[lastNumber_] = std::move(container);
    return result;
}

Session::Container& Session::containerOf(uint32_t reference) {
    const auto found = containers_.find(reference);
    if (found == containers_.end()) throw Refusal("those variables are of an earlier stop");
    Container& container = found->second;
    if (container.edits != edits_ && container.renew != nullptr) container.item = container.renew();
    if (container.item.children == nullptr) throw Refusal("the value no longer has parts");
    container.edits = edits_;
    return container;
}

Json Session::onScopes(const Json& arguments) {
    const Spot spot = spotIn(arguments);
    Json list = Json::array();
    for (Item& scope : launched_->items.scopes(spot)) {
        Json described = {{"name", scope.name}, {"variablesReference", ++lastNumber_}, {"expensive", false}};
        if (list.empty()) described["presentationHint"] = "locals";
        list.push_back(std::move(described));
        containers_[lastNumber_] = {std::move(scope), spot};
    }
    return {{"scopes", std::move(list)}};
}

Json Session::onVariables(const Json& arguments) {
    const auto reference = field<uint32_t>(arguments, "variablesReference");
    const auto filter = field<std::string>(arguments, "filter");
    const auto first = field<uint32_t>(arguments, "start");
    const auto count = field<uint32_t>(arguments, "count");
    const Container& parent = containerOf(reference);
    Json list = Json::array();
    if (filter == (parent.item.isIndexed ? "named" : "indexed")) return {{"variables", list}};
    const bool inRanges = first == 0 && count == 0 &&
                          (!field<bool>(client_, "supportsVariablePaging") || parent.item.childCount > mostVariables);
    const auto childrenAt = [this, reference, inRanges](uint64_t start, uint64_t length) {
        const Item& whole = containerOf(reference).item;
        return (inRanges ? Items::inRanges(whole) : whole).children(start, length);
    };
    uint64_t index = first;
    for (Item& item : childrenAt(first, count != 0 ? std::min<uint64_t>(count, mostVariables) : mostVariables)) {
        Json names = {{"name", item.name}};
        if (!item.expression.empty()) names["evaluateName"] = item.expression;
        const auto renew = [childrenAt, at = index++] {
            std::vector<Item> again = childrenAt(at, 1);
            return again.empty() ? Item() : std::move(again.front());
        };
        list.push_back(describe({std::move(item), parent.spot, renew}, "value"));
        list.back().update(names);
    }
    return {{"variables", std::move(list)}};
}

Session::Container Session::evaluated(const std::string& expression, Spot spot, size_t width) {
    const auto renew = [this, expression, spot, width] { return launched_->items.evaluate(expression, spot, width); };
    return {renew(), spot, renew};
}

Session::Container Session::namedIn(const Json& arguments) {
    const auto name = field<std::string>(arguments, "name");
    const auto reference = field<uint32_t>(arguments, "variablesReference");
    if (reference == 0) return evaluated(name, spotIn(arguments));
    const auto renew = [this, name, reference] {
        const Item& parent = containerOf(reference).item;
        uint64_t index = 0;
        if (parent.isIndexed && name.starts_with('['))
            std::from_chars(name.data() + 1, name.data() + name.size(), index);
        for (Item& item : parent.children(index, parent.isIndexed ? 1 : mostVariables)) {
            if (item.name == name) return std::move(item);
        }
        throw Refusal("there is no '" + name + "' here");
    };
    return {renew(), containerOf(reference).spot, renew};
}

Json Session::assign(Container target, const std::string& text, const char* textKey) {
    const std::optional<debug::Value>& value = target.item.value;
    if (!value || !debug::Recording::canSet(*value))
        throw Refusal("only a variable, or a part of one, can be set, and not a constant or a resource");
    if (target.spot.position != halt_->position)
        throw Refusal("this thread is inactive, and shows the past; step it before you set a value");
    const interp::Values scalars = launched_->watches.valueFor(*value, text, target.spot);
    const debug::Stop before = recording().stop(halt_->position);
    // From here on the run is being replaced, which must not be left half done.
    const std::atomic<bool> never = false;
    const CancellationScope whole(never);
    recording().set(*value, scalars);
    ++edits_;
    breakpoints_.forgetHits();
    const bool arrives = recording().extend(halt_->position + 1);
    const debug::Stop now = recording().stop(std::min(halt_->position, recording().size() - 1));
    printed_ = recording().printedBefore(halt_->position).size();
    const std::span<const debug::Event> events = recording().events();
    reported_ = std::ranges::upper_bound(events, halt_->position, {}, &debug::Event::position) - events.begin();
    if (!arrives || now.range != before.range || now.depth != before.depth || now.sweep != before.sweep ||
        !recording().isActive(halt_->position, target.spot.thread)) {
        stopAt(Halt{Halt::Reason::Origin, std::min(halt_->position, recording().size() - 1), halt_->thread,
                    "With that value, the forward sweep takes another way"});
        return {{textKey, text}, {"variablesReference", 0}};
    }
    if (field<bool>(client_, "supportsInvalidatedEvent")) announce("invalidated", {{"areas", {"variables"}}});
    target.item = target.renew();
    return describe(std::move(target), textKey);
}

Json Session::onSetVariable(const Json& arguments) {
    Json result = assign(namedIn(arguments), field<std::string>(arguments, "value"), "value");
    result.erase("presentationHint");
    return result;
}

Json Session::onSetExpression(const Json& arguments) {
    return assign(evaluated(field<std::string>(arguments, "expression"), spotIn(arguments)),
                  field<std::string>(arguments, "value"), "value");
}

std::string Session::goToOrigin(const Item& item) {
    const std::string name = item.expression.empty() ? item.name : item.expression;
    if (!item.value) throw Refusal("only a variable, or a part of one, has an origin");
    const std::optional<debug::Write> write = recording().origin(*item.value);
    if (!write) throw Refusal(fmt::format("no statement wrote '{}': it is an input, or has its first value", name));
    std::string description = fmt::format("This makes {} = {}", name, item.text);
    stopAt(Halt{Halt::Reason::Origin, write->statement, write->thread, description});
    return description;
}

Json Session::onOrigin(const Json& arguments) { return {{"description", goToOrigin(namedIn(arguments).item)}}; }

Json Session::onEvaluate(const Json& arguments) {
    const auto text = field<std::string>(arguments, "expression");
    const auto context = field<std::string>(arguments, "context", "repl");
    const Spot spot = spotIn(arguments);
    if (context == "repl" && text.starts_with(originCommand)) {
        return {{"result", goToOrigin(evaluated(text.substr(originCommand.size()), spot).item)},
                {"variablesReference", 0}};
    }
    if (const auto assignment = context == "repl" ? assignmentIn(Phrase(text)) : std::nullopt)
        return assign(evaluated(assignment->first, spot), assignment->second, "result");
    return describe(evaluated(text, spot, context == "clipboard" ? widestText : 120), "result");
}

Json Session::onExceptionInfo(const Json&) {
    if (!halt_ || !halt_->event) throw Refusal("the run did not stop on an exception");
    const debug::Event& event = *halt_->event;
    const auto filter = std::ranges::find(exceptionFilters, event.kind, &ExceptionFilter::kind);
    const bool endsRun = filter == exceptionFilters.end();
    return {{"exceptionId", endsRun ? "error" : filter->id},
            {"description", event.message},
            {"breakMode", endsRun ? "unhandled" : "always"}};
}

Json Session::onSource(const Json& arguments) {
    const auto reference = field(arguments, "source/sourceReference", field<uint32_t>(arguments, "sourceReference"));
    const FileId file = places_.fileOf(reference);
    return {{"content", launched_->debuggee->sources().file(file).text()}};
}

}  // namespace slanglens::server::dap
