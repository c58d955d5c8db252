// The names that an expression can use at one spot of a run, and the paths from them, such as `hits[i].normal.grad`.
#pragma once

#include "server/dap/debuggee.h"
#include "syntax/token.h"

namespace slanglens::server::dap {

/// An expression's text and its tokens.
struct Phrase {
    explicit Phrase(std::string written);

    /// From one token up to another.
    std::string between(size_t first, size_t end) const;
    bool has(size_t index, syntax::TokenKind kind) const { return index < tokens.size() && tokens[index].kind == kind; }
    /// It is a name, and neither a member's nor that of a parameter of a lambda in this text.
    bool isFreeName(size_t index) const;

    std::string text;
    std::vector<syntax::Token> tokens;
};

struct Path {
    debug::Value value;
    /// The token after it.
    size_t end = 0;
    /// It is within a shader parameter, which a compiled expression can read for itself.
    bool isUniform = false;
};

/// A gradient was named in a forward sweep.
class NoGradientYet : public Refusal {
public:
    using Refusal::Refusal;
};

class Scope {
public:
    /// Gives the value of an index's expression, or nothing.
    using Indexer = std::function<std::optional<int64_t>(const std::string&)>;

    Scope(Debuggee& debuggee, Spot spot) : recording_(*debuggee.recording), sources_(debuggee.sources()), spot_(spot) {}

    /// A local, a field of `this`, or a global.
    std::optional<debug::Value> find(std::string_view name);
    /// The one that the name means in the frame's function.
    std::optional<debug::Value> findGlobal(std::string_view name);
    const std::vector<debug::Value>& globals();
    debug::Frame frame() const;
    /// The longest one that starts at the token. Throws `Refusal` for the gradient of what has none.
    std::optional<Path> pathAt(const Phrase& phrase, size_t first, const Indexer& indexOf);

private:
    std::optional<Path> rootAt(const Phrase& phrase, size_t first, const Indexer& indexOf);
    std::optional<debug::Value> memberOf(const debug::Value& value, std::string_view name);

    debug::Recording& recording_;
    const SourceManager& sources_;
    Spot spot_;
    std::optional<std::vector<debug::Value>> locals_;
    std::optional<std::vector<debug::Value>> globals_;
};

}  // namespace slanglens::server::dap
