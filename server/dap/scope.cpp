#include "server/dap/scope.h"

#include "syntax/lexer.h"

namespace slanglens::server::dap {
namespace {

using debug::Value;
using syntax::TokenKind;

std::optional<Value> lastNamed(const std::vector<Value>& values, std::string_view name) {
    const auto found =
        std::find_if(values.rbegin(), values.rend(), [&](const Value& each) { return each.name == name; });
    return found != values.rend() ? std::optional(*found) : std::nullopt;
}

/// Past the end if nothing closes it.
size_t closingBracket(const Phrase& phrase, size_t open) {
    int depth = 0;
    for (size_t at = open; at < phrase.tokens.size(); ++at) {
        depth += phrase.has(at, TokenKind::LeftBracket) ? 1 : phrase.has(at, TokenKind::RightBracket) ? -1 : 0;
        if (depth == 0) return at;
    }
    return phrase.tokens.size();
}

}  // namespace

Phrase::Phrase(std::string written) : text(std::move(written)) {
    syntax::Lexer lexer(FileId::None, text);
    for (syntax::Token token = lexer.next(); token.kind != TokenKind::EndOfFile; token = lexer.next())
        tokens.push_back(token);
    if (!tokens.empty() && tokens.back().kind == TokenKind::Semicolon) tokens.pop_back();
}

std::string Phrase::between(size_t first, size_t end) const {
    if (first >= end) return {};
    return text.substr(tokens[first].range.begin, tokens[end - 1].range.end - tokens[first].range.begin);
}

bool Phrase::isFreeName(size_t index) const {
    using enum TokenKind;
    if (!has(index, Identifier) || has(index - 1, Dot) || has(index - 1, Arrow) || has(index - 1, Scope)) return false;
    for (size_t at = 1; at <= index; ++at) {
        const bool isDeclared = has(at - 1, Identifier) && tokens[at - 1].word == syntax::Word::Plain;
        if (isDeclared && tokens[at].text == tokens[index].text) return false;
    }
    return true;
}

std::optional<Value> Scope::memberOf(const Value& value, std::string_view name) {
    using enum Value::Kind;
    if (value.kind == Pointer && value.partCount == 1) return memberOf(recording_.parts(value).front(), name);
    if (const size_t channel = std::string_view("rgba").find(name);
        value.kind == Vector && name.size() == 1 && channel < 4)
        name = std::string_view("xyzw").substr(channel, 1);
    const bool hasNames = value.kind == Struct || value.kind == Vector || value.kind == Optional;
    return hasNames ? lastNamed(recording_.parts(value), name) : std::nullopt;
}

std::optional<Value> Scope::find(std::string_view name) {
    if (!locals_) locals_ = recording_.locals(spot_.position, spot_.thread, spot_.frame);
    if (std::optional<Value> local = lastNamed(*locals_, name)) return local;
    if (const std::optional<Value> self = lastNamed(*locals_, "this"); self && self->kind == Value::Kind::Struct) {
        if (std::optional<Value> member = memberOf(*self, name)) return member;
    }
    return findGlobal(name);
}

const std::vector<Value>& Scope::globals() {
    if (!globals_) globals_ = recording_.globals(spot_.position, spot_.thread);
    return *globals_;
}

debug::Frame Scope::frame() const { return recording_.stack(spot_.position).at(spot_.frame); }

std::optional<Value> Scope::findGlobal(std::string_view name) {
    const ir::SourceFunction& function = *frame().function;
    // The innermost namespace or type around the function comes first, and then the function's own file.
    std::optional<Value> found;
    std::pair<size_t, bool> best;
    for (const Value& global : globals()) {
        if (!global.name.ends_with(name)) continue;
        const std::string_view owner = std::string_view(global.name).substr(0, global.name.size() - name.size());
        if (!owner.empty() && !(owner.ends_with('.') && function.name.text().starts_with(owner))) continue;
        const std::pair rank(owner.size(),
                             sources_.resolve(global.variable->range).file == sources_.resolve(function.range).file);
        if (rank < best) continue;
        found = global;
        best = rank;
    }
    // A `cbuffer` is named as its type is, and its fields need no qualifier.
    for (auto global = globals_->begin(); !found && global != globals_->end(); ++global) {
        if (global->name == global->typeName) found = memberOf(*global, name);
    }
    return found;
}

/// A variable's name may take several tokens: `values[1]` in a pack, or `Type::member`.
std::optional<Path> Scope::rootAt(const Phrase& phrase, size_t first, const Indexer& indexOf) {
    using enum TokenKind;
    if (!phrase.has(first, Identifier)) return std::nullopt;
    std::string name = phrase.tokens[first].text.str();
    size_t end = first + 1;
    std::optional<Value> root = find(name);
    if (!root && phrase.has(end, LeftBracket) && find(name + "[0]")) {
        end = closingBracket(phrase, end) + 1;
        const auto index = end <= phrase.tokens.size() ? indexOf(phrase.between(first + 2, end - 1)) : std::nullopt;
        if (index) root = find(fmt::format("{}[{}]", name, *index));
    }
    for (; !root && (phrase.has(end, Dot) || phrase.has(end, Scope)) && phrase.has(end + 1, Identifier); end += 2)
        root = findGlobal(name += "." + phrase.tokens[end + 1].text.str());
    if (!root) return std::nullopt;
    const bool isUniform = root->variable != nullptr && root->variable->kind == ir::SourceVariable::Kind::Uniform;
    return Path{std::move(*root), end, isUniform};
}

std::optional<Path> Scope::pathAt(const Phrase& phrase, size_t first, const Indexer& indexOf) {
    std::optional<Path> root = rootAt(phrase, first, indexOf);
    if (!root) return std::nullopt;
    Path path = std::move(*root);
    for (;;) {
        const bool isMember = phrase.has(path.end, TokenKind::Dot) || phrase.has(path.end, TokenKind::Arrow);
        std::optional<Value> next;
        size_t end = path.end + 2;
        if (isMember && phrase.has(path.end + 1, TokenKind::Identifier) && !phrase.has(end, TokenKind::LeftParen)) {
            const std::string_view name = phrase.tokens[path.end + 1].text.text();
            next = memberOf(path.value, name);
            if (name == "grad" && path.value.type->tensorElement != nullptr) {
                if (const std::optional<Value> wrapper = memberOf(path.value, "diff"))
                    next = memberOf(*wrapper, "diff");
            }
            if (!next && (name == "grad" || name == "tangent") && !(next = recording_.derivativeOf(path.value))) {
                const std::string subject = phrase.between(first, path.end);
                if (name == "grad" && frame().sweep == debug::Sweep::Primal)
                    throw NoGradientYet(fmt::format("'{}' has no gradient in the forward sweep", subject));
                throw Refusal(fmt::format("'{}' has no {} here", subject, name == "grad" ? "gradient" : name));
            }
        } else if (phrase.has(path.end, TokenKind::LeftBracket) && path.value.kind != Value::Kind::Struct &&
                   path.value.kind != Value::Kind::Optional) {
            end = closingBracket(phrase, path.end) + 1;
            const auto index = end <= phrase.tokens.size() && path.value.partCount != 0
                                   ? indexOf(phrase.between(path.end + 1, end - 1))
                                   : std::nullopt;
            if (index && static_cast<uint64_t>(*index) < path.value.partCount)
                next = recording_.parts(path.value, *index, 1).front();
        }
        if (!next) return path;
        path.value = std::move(*next);
        path.end = end;
    }
}

}  // namespace slanglens::server::dap
