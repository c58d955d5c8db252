#include "server/lsp/live_values.h"

#include <algorithm>
#include <array>

#include "base/diagnostics/server.h"
#include "server/features/diagnostics.h"
#include "server/lsp/file_diagnostics.h"
#include "server/lsp/worker.h"

namespace slanglens::server {
namespace {

using namespace std::chrono_literals;

/// After this, the worker sees whether its checks are due.
constexpr auto turn = 20ms;
/// Until then the client keeps the old values, so that they do not flicker.
constexpr auto patience = 100ms;
/// In a question, which an editor shows as buttons or as a short list.
constexpr uint32_t mostAnswers = 12;

struct ScopeWords {
    const char* command;
    const char* noun;
};
/// In the order of `ValueScope`.
constexpr std::array scopeWords{ScopeWords{"slanglens.chooseExample", "example"},
                                ScopeWords{"slanglens.chooseCall", "call"}, ScopeWords{"slanglens.chooseTrip", "trip"}};

const ScopeWords& wordsOf(ValueScope scope) { return scopeWords.at(static_cast<size_t>(scope)); }

OpenTexts textsOf(const Snapshot& snapshot) {
    OpenTexts texts;
    for (const OpenDocument& open : snapshot.documents) {
        if (!isGenerated(open.path)) texts.try_emplace(open.path, open.text);
    }
    return texts;
}

/// The innermost.
const ValueControl* controlAt(const FileValues* values, ValueScope scope, uint32_t offset) {
    if (values == nullptr) return nullptr;
    const ValueControl* found = nullptr;
    for (const ValueControl& control : values->controls) {
        const bool isAround = control.scope == scope && control.begin <= offset && offset <= control.end;
        if (isAround && (found == nullptr || control.begin > found->begin)) found = &control;
    }
    return found;
}

/// With no number, the command asks for one.
Json commandFor(Request& request, const Document& document, const ValueControl& control, const std::string& title,
                std::optional<uint32_t> number) {
    Json argument = {{"uri", request.uri(document.file)},
                     {"position", request.position(document.file, control.anchor)},
                     {"count", control.count}};
    if (number) argument["number"] = *number;
    return {{"title", title}, {"command", wordsOf(control.scope).command}, {"arguments", Json::array({argument})}};
}

Json labelOf(Request& request, const Document& document, const ValueControl& control) {
    const bool isExample = control.scope == ValueScope::Example;
    if (isExample ? control.chosen != 0 : control.count < 2) return control.label;
    const char* noun = wordsOf(control.scope).noun;
    Json parts = Json::array();
    const auto add = [&](const std::string& text, const std::string& title, std::optional<uint32_t> number) {
        parts.push_back({{"value", text}, {"command", commandFor(request, document, control, title, number)}});
    };
    if (control.chosen > 1) add("‹ ", fmt::format("Show the previous {}", noun), control.chosen - 1);
    add(control.label, fmt::format("Choose the {}", noun), std::nullopt);
    if (control.chosen != 0 && control.chosen < control.count)
        add(" ›", fmt::format("Show the next {}", noun), control.chosen + 1);
    return parts;
}

/// No line of it starts with a backtick, so it cannot end the block.
std::string codeBlock(const std::string& lines) { return "```text\n" + lines + "\n```"; }

Question questionFor(const Request& request, const ValueControl& control) {
    const char* noun = wordsOf(control.scope).noun;
    Question question{fmt::format("Which {} of {}?", noun, control.count), {}};
    const auto add = [&](std::string title, uint64_t number) {
        Json params = request.params;
        params["arguments"][0]["number"] = number;
        question.answers.emplace_back(std::move(title), std::move(params));
    };
    if (control.scope == ValueScope::Trip) add("All", 0);
    const uint32_t count = std::min(control.count, mostAnswers);
    for (uint64_t index = 0; index < count; ++index) {
        const uint64_t number = 1 + index * (control.count - 1) / std::max(count - 1, 1U);
        add(std::to_string(number), number);
    }
    return question;
}

}  // namespace

bool LiveValues::mayHaveWork(const Snapshot& snapshot) const {
    const auto mentions = [](const OpenDocument& open) { return mentionsExamples(*open.text); };
    return client_.isTrusted && (hasValues_ || std::ranges::any_of(snapshot.documents, mentions));
}

std::shared_ptr<const FileValues> LiveValues::currentFor(const Snapshot& snapshot, const std::string& path) const {
    std::unique_lock lock(mutex_);
    const std::shared_ptr<const Files> files = published_;
    lock.unlock();
    const auto found = files->find(path);
    if (found == files->end()) return nullptr;
    for (const auto& [input, text] : found->second.basis) {
        const OpenDocument* open = snapshot.findByPath(input);
        if (open == nullptr || open->text != text) return nullptr;
    }
    return {files, &found->second};
}

bool LiveValues::work(Analysis& analysis, const Snapshot& snapshot) {
    if (!faulty_.empty() && faulty_ == textsOf(snapshot)) return true;
    const auto pause = [&] {
        if (values_.version() == publishedVersion_) return;
        if (!outdatedSince_) outdatedSince_ = Clock::now();
        if (Clock::now() > *outdatedSince_ + patience) publish(analysis, snapshot);
    };
    try {
        const Clock::time_point deadline = Clock::now() + turn;
        values_.takeIn(analysis, textsOf(snapshot));
        pause();
        const bool isDone = std::ranges::all_of(snapshot.documents, [&](const OpenDocument& open) {
            return values_.run(analysis, open.path, deadline, pause);
        });
        isDone ? publish(analysis, snapshot) : pause();
        return isDone;
    } catch (const std::exception& error) {
        if (isFault(error)) faulty_ = textsOf(snapshot);
        throw;
    }
}

void LiveValues::finish(Request& request, const std::string& path) {
    values_.takeIn(request.analysis, textsOf(request.snapshot));
    values_.run(request.analysis, path, Clock::time_point::max(), [] {});
    publish(request.analysis, request.snapshot);
}

void LiveValues::publish(Analysis& analysis, const Snapshot& snapshot) {
    if (publishedVersion_ == values_.version()) return;
    const auto files = std::make_shared<const Files>(values_.values());
    const bool dims = client_.fadesUnneededCode();
    Converter converter(client_, analysis, snapshot);
    for (const OpenDocument& open : snapshot.documents) {
        const auto found = files->find(open.path);
        const bool hasAny = dims && found != files->end() && !found->second.untaken.empty();
        const std::optional<Document> document = hasAny ? openDocument(analysis, open.path) : std::nullopt;
        Diagnostics untaken;
        for (size_t index = 0; document && index < found->second.untaken.size(); ++index) {
            const auto [begin, end] = found->second.untaken[index];
            untaken.report(document->sources().bytes({document->file, begin, end}), diag::notRunByExample);
        }
        board_.setUntaken(open, document ? listFor(converter, *document, withSeverities(untaken, document->settings()))
                                         : Json::array());
    }
    {
        const std::lock_guard lock(mutex_);
        published_ = files;
    }
    publishedVersion_ = values_.version();
    outdatedSince_.reset();
    const bool isAny = std::ranges::any_of(*files, [](const auto& file) { return !file.second.controls.empty(); });
    if ((hasValues_.exchange(isAny) || isAny) && client_.can("workspace/inlayHint/refreshSupport"))
        client_.connection.request("workspace/inlayHint/refresh", nullptr);
}

void LiveValues::addHints(Request& request, const Document& document, FileRange range, Json& hints) {
    if (!mayHaveWork(request.snapshot) || faulty_ == textsOf(request.snapshot)) return;
    // A client that cannot be told to ask again has to wait for them.
    if (!client_.can("workspace/inlayHint/refreshSupport")) finish(request, document.path());
    const std::shared_ptr<const FileValues> values = currentFor(request.snapshot, document.path());
    if (values == nullptr || !values_.hasSeenDisk(request.analysis)) return;
    const auto add = [&](uint32_t offset, Json label) -> Json& {
        hints.push_back({{"position", request.position(document.file, offset)},
                         {"label", std::move(label)},
                         {"paddingLeft", true}});
        return hints.back();
    };
    for (const ValueControl& control : values->controls) {
        if (!control.label.empty() && range.touches(document.file, control.hintOffset))
            add(control.hintOffset, labelOf(request, document, control));
    }
    for (const ValueNote& note : values->notes) {
        if (range.touches(document.file, note.hintOffset))
            add(note.hintOffset, note.label)["tooltip"] = {{"kind", "markdown"}, {"value", codeBlock(note.whole)}};
    }
}

std::optional<Hover> LiveValues::hover(const Request& request, const Document& document, uint32_t offset) const {
    const std::shared_ptr<const FileValues> values = currentFor(request.snapshot, document.path());
    if (values == nullptr) return std::nullopt;
    const auto found = std::ranges::find_if(
        values->notes, [&](const ValueNote& note) { return note.begin <= offset && offset <= note.end; });
    if (found == values->notes.end()) return std::nullopt;
    return Hover{{document.file, found->begin, found->end}, codeBlock(found->whole)};
}

std::vector<Json> LiveValues::commandsAt(Request& request, const Document& document, uint32_t offset) const {
    const std::shared_ptr<const FileValues> values = currentFor(request.snapshot, document.path());
    std::vector<Json> commands;
    for (const ValueScope scope : {ValueScope::Example, ValueScope::Trip, ValueScope::Call}) {
        const ValueControl* control = controlAt(values.get(), scope, offset);
        if (control == nullptr) continue;
        const auto add = [&](const std::string& title, std::optional<uint32_t> number) {
            commands.push_back(commandFor(request, document, *control, title, number));
        };
        const char* noun = wordsOf(scope).noun;
        const uint32_t chosen = control->chosen;
        if (scope == ValueScope::Example) add("Show this example's values, also in what it calls", 1);
        if (control->count < 2) continue;
        if (chosen < control->count)
            add(fmt::format("Show the values of {} {} of {}", noun, chosen + 1, control->count), chosen + 1);
        if (chosen != 1) {
            const uint32_t earlier = chosen == 0 ? control->count : chosen - 1;
            add(fmt::format("Show the values of {} {} of {}", noun, earlier, control->count), earlier);
        }
        if (scope == ValueScope::Trip && chosen != 0) add("Show the values of all trips", 0);
        if (control->count > 2) add(fmt::format("Show the values of another {}...", noun), std::nullopt);
    }
    return commands;
}

Json LiveValues::choose(Request& request, ValueScope scope, const Json& argument) {
    if (!client_.isTrusted) throw Refusal("examples do not run in a workspace that is not trusted");
    const Document document = request.documentAt(argument.at("uri"));
    finish(request, document.path());
    const std::shared_ptr<const FileValues> values = currentFor(request.snapshot, document.path());
    const uint32_t offset = client_.offset(document.source(), argument.at("position"));
    const ValueControl* control = controlAt(values.get(), scope, offset);
    const char* noun = wordsOf(scope).noun;
    if (control == nullptr)
        throw Refusal(fmt::format("no {} has values here", scope == ValueScope::Trip ? "loop" : noun));
    const Json number = scope == ValueScope::Example ? Json(1) : lookup(argument, "number");
    if (number.is_null()) {
        request.question = questionFor(request, *control);
        return nullptr;
    }
    if (!number.is_number_integer() || number < 0 || number > control->count)
        throw Refusal(fmt::format("there is no {} {}; the last is {}", noun, number.dump(), control->count));
    values_.choose({document.path(), scope, control->anchor, number.get<uint32_t>()});
    finish(request, document.path());
    return nullptr;
}

}  // namespace slanglens::server
