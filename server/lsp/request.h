// A request as its handler sees it, and the table of handlers.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "server/features/document.h"
#include "server/lsp/client.h"

namespace slanglens::server {

/// Turns a feature's values into the protocol's.
class Converter {
public:
    Converter(const Client& owner, Analysis& compiler, const Snapshot& state)
        : client(owner), analysis(compiler), snapshot(state) {}

    const std::string& uri(FileId file);
    Json position(FileId file, uint32_t offset) const;
    Json range(FileRange range) const;
    Json location(FileRange range);
    Json locations(const std::vector<FileRange>& ranges);
    /// With the documents' versions, if the client takes them. `guesses` are for a client that can ask to confirm each.
    Json workspaceEdit(const std::vector<TextEdit>& edits, const std::vector<TextEdit>& guesses = {});
    /// One with no range is put at the start of `file`.
    Json diagnostic(const Diagnostic& diagnostic, FileId file);
    /// Each with its `uri`.
    Json diagnostics(const Diagnostics& all, FileId file);
    /// Markdown if the capability lists it, and else the same text as plain.
    Json markup(const std::string& markdown, std::string_view capability) const;

    const Client& client;
    Analysis& analysis;
    const Snapshot& snapshot;

private:
    ColumnCounter& columns() const;

    std::map<FileId, std::string> uris_;
    mutable ColumnCounter columns_{client.encoding};
    mutable uint64_t countedRevision_ = 0;
};

class LiveValues;
class Previews;

/// For the user. The request is then handled again, with the parameters of the answer.
struct Question {
    std::string text;
    /// Each title, with its parameters.
    std::vector<std::pair<std::string, Json>> answers;
};

class Request : public Converter {
public:
    Request(const Client& owner, Analysis& compiler, const Snapshot& state, const Json& parameters)
        : Converter(owner, compiler, state), params(parameters) {}

    std::string pathAt(const Json& uri) const;
    /// The one that `textDocument` names. Throws `NoAnswer` when it cannot be read.
    Document document() const { return documentAt(params.at("textDocument").at("uri")); }
    Document documentAt(const Json& uri) const;
    uint32_t offsetIn(const Document& document) const {
        return client.offset(document.source(), params.at("position"));
    }
    /// The whole file when there is no `range`.
    FileRange rangeIn(const Document& document) const;

    /// Throws `Refusal` when the user has changed one of their files since the request came.
    void refuseIfEdited(const std::vector<TextEdit>& edits) const;

    /// No document is valid afterwards.
    void trim() const;

    const Json& params;
    /// The editor's state now.
    std::function<std::shared_ptr<const Snapshot>()> latest;
    Previews* previews = nullptr;
    LiveValues* values = nullptr;
    /// A handler that sets it has not answered yet. The result is null if the user chooses nothing.
    std::optional<Question> question;
};

/// The request's result is null.
class NoAnswer : public Refusal {
public:
    NoAnswer() : Refusal("the file cannot be read") {}
};

enum class Lane : uint8_t {
    /// For what someone waits on as they type.
    Quick,
    /// The same, for what only decorates the text. It is dropped if the text changes before its turn.
    Decoration,
    /// For pulled diagnostics, which give way to edits and to other requests as pushed ones do.
    Check,
    /// For what compiles, or reads the whole workspace.
    Slow,
    SlowDecoration,
    SlowCheck,
    /// For a preview, which gives way to all else.
    Drawing,
};

/// What `initialize` announces for a handler. It has no default, so a handler without one does not compile.
struct Capability {
    /// `value` gives what stands under the key, where that is not `true`.
    constexpr Capability(const char* key, Json (*value)(const Client&) = nullptr) : key(key), value(value) {}

    /// With `/` between nested keys. Handlers may share one, and then at most one of them has a `value`.
    std::string_view key;
    Json (*value)(const Client&);
};

/// For a capability that must be an object.
inline Json noOptions(const Client&) { return Json::object(); }

struct Handler {
    std::string_view method;
    Lane lane;
    Json (*handle)(Request&);
    Capability capability;
};

/// For a handler that may load the whole workspace: it frees what no open file needs, also after a refusal.
template <Json (*handle)(Request&)>
Json thenTrim(Request& request) {
    try {
        Json result = handle(request);
        request.trim();
        return result;
    } catch (const Refusal&) {
        request.trim();
        throw;
    }
}

std::span<const Handler> navigationHandlers();
std::span<const Handler> editingHandlers();
std::span<const Handler> decorationHandlers();
std::span<const Handler> actionHandlers();
/// Those of the four tables.
const std::vector<Handler>& allHandlers();

/// What `workspace/executeCommand` takes.
Json commandNames();

}  // namespace slanglens::server
