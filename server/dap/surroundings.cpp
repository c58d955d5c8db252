#include "server/dap/surroundings.h"

#include "sema/check.h"
#include "server/features/support/declarations.h"

namespace slanglens::server::dap {
namespace {

/// Those of `Layer<3, 8>.eval<float>` are `3`, `8` and `float`.
std::vector<std::string> genericArgumentsIn(std::string_view name) {
    std::vector<std::string> arguments;
    int depth = 0;
    for (const char c : name) {
        depth -= c == '>' ? 1 : 0;
        if ((c == '<' && depth == 0) || (c == ',' && depth == 1)) {
            arguments.emplace_back();
        } else if (depth > 0) {
            arguments.back() += c;
        }
        depth += c == '<' ? 1 : 0;
    }
    return arguments;
}

}  // namespace

Surroundings::Surroundings(std::span<sema::Module* const> modules, const ir::SourceFunction& function) {
    Decl* found = nullptr;
    const FileRange place = modules.front()->unit.program.sources().resolve(function.range);
    for (sema::Module* module : modules) {
        sema::forEachDecl(module->root, [&](Decl* decl) {
            if (isCallable(decl) && contains(extentOf(decl), place)) found = decl;
        });
    }
    if (found == nullptr) return;
    const std::string_view name = function.name.text();
    std::vector<Decl*> parameters;
    std::ranges::copy_if(sema::genericParameters(found), std::back_inserter(parameters),
                         [](const Decl* parameter) { return parameter->kind != DeclKind::Constraint; });
    const std::vector<std::string> arguments = genericArgumentsIn(name);
    for (size_t index = 0; arguments.size() == parameters.size() && index < arguments.size(); ++index)
        spellings_[parameters[index]->name.str()] = arguments[index];

    const std::string_view type = name.substr(0, name.rfind('.'));
    for (scope = found->parent; scope->kind != DeclKind::Module && scope->kind != DeclKind::Namespace;
         scope = scope->parent) {
        for (const Decl* member : writtenMembersOf(scope)) {
            const bool isOfValue = member->kind == DeclKind::Function || member->kind == DeclKind::Property ||
                                   member->kind == DeclKind::Variable;
            const std::string_view owner = isOfValue && !member->has(syntax::Modifier::Static) ? "this" : type;
            spellings_.try_emplace(member->name.str(), fmt::format("{}.{}", owner, member->name));
        }
    }
}

std::string Surroundings::spelledOut(const Phrase& phrase, Scope& variables) const {
    std::string text;
    for (size_t at = 0; at < phrase.tokens.size(); ++at) {
        const std::string_view word = phrase.tokens[at].text.text();
        const auto spelling = spellings_.find(word);
        if (phrase.tokens[at].hasSpaceBefore) text += ' ';
        text +=
            spelling != spellings_.end() && phrase.isFreeName(at) && !variables.find(word) ? spelling->second : word;
    }
    return text;
}

}  // namespace slanglens::server::dap
