#include "workspace/lone_values.h"

#include <algorithm>

#include "base/diagnostics/declarations.h"
#include "base/diagnostics/expressions.h"
#include "base/letters.h"

namespace slanglens::workspace {
namespace {

using syntax::Token;
using enum syntax::TokenKind;

/// About 50 lines. In fewer, one use of a missing file's variable is nothing unusual.
constexpr size_t longModuleTokens = 400;

struct Use {
    const Diagnostic* error = nullptr;
    const syntax::FileTokens* file = nullptr;
    const Token* name = nullptr;
};

bool isLower(char c) { return c >= 'a' && c <= 'z'; }

/// Libraries start all their names with one word, as in `nrcMask` and `NrcQuery`.
bool sharesFirstWord(const Use& use, const std::vector<Use>& all) {
    const std::string_view text = use.name->text.text();
    const std::string_view word(text.begin(), std::ranges::find_if_not(text, isLower));
    return word.size() < text.size() &&
           std::ranges::any_of(
               all,
               [&](const Use& other) {
                   const std::string_view start = other.name->text.text().substr(0, word.size() + 1);
                   return &other != &use && start.size() > word.size() && !isLower(start.back()) &&
                          std::ranges::equal(start.substr(0, word.size()), word, {}, lowerLetter);
               });
}

bool isMisspelling(const Use& use) {
    const Token& name = *use.name;
    const std::string& message = use.error->message;
    if (!message.ends_with('?') || use.name[1].kind == LeftParen || use.name[1].kind == Identifier ||
        !isLower(name.text.text()[0]))
        return false;
    // Back over the function's parameters.
    const Token* first = use.name - use.error->range.first;
    while (first != use.file->all.data() && first[-1].kind != Semicolon && first[-1].kind != RightBrace) --first;
    return std::any_of(first, use.name, [&](const Token& other) {
        return other.kind == Identifier && message.ends_with(fmt::format(" '{}'?", other.text));
    });
}

}  // namespace

bool isPlainValue(const Token& name, const Token& next) {
    const std::string_view text = name.text.text();
    const bool hasPrefix = text.size() > 1 && std::string_view("cgksu").find(text[0]) != std::string_view::npos &&
                           (text[1] == '_' || (text[1] >= 'A' && text[1] <= 'Z'));
    return isLower(text[0]) && !hasPrefix && next.kind != LeftParen && next.kind != Identifier && next.kind != Scope &&
           (next.kind != Less || next.hasSpaceBefore);
}

HashSet<const Diagnostic*> loneValuesIn(ModuleGraph& graph, const LoadedModule& loaded, const Diagnostics& found) {
    std::vector<Use> uses;
    HashMap<Name, size_t> counts;
    for (const Diagnostic& error : found.items()) {
        for (const auto& file : loaded.files) {
            const syntax::FileTokens& tokens = *file->tokens;
            if (error.kind != &diag::undefinedName || error.range.segment == tokens.header) continue;
            const Token* name = tokens.tokenAt(error.range);
            if (name == nullptr || name->kind != Identifier) continue;
            uses.push_back({&error, &tokens, name});
            counts.try_emplace(name->text);
        }
    }
    if (uses.empty()) return {};
    size_t length = 0;
    for (const auto& file : loaded.files) {
        length += file->tokens->all.size();
        for (const Token& token : file->tokens->all) {
            if (const auto entry = counts.find(token.text); entry != counts.end()) ++entry.value();
        }
    }
    const std::string& path = graph.program().sources().file(loaded.key.file).path();
    HashSet<const Diagnostic*> likely;
    std::vector<const Diagnostic*> strangers;
    for (const Use& use : uses) {
        if (counts.at(use.name->text) != 1) continue;
        if (isMisspelling(use)) {
            likely.insert(use.error);
        } else if (strangers.size() < 2 && isPlainValue(*use.name, use.name[1]) && !use.name->isFromMacro &&
                   !sharesFirstWord(use, uses) && !graph.host().isDeclaredNear(path, use.name->text)) {
            strangers.push_back(use.error);
        }
    }
    if (strangers.size() == 1 && length >= longModuleTokens) likely.insert(strangers.front());
    return likely;
}

}  // namespace slanglens::workspace
