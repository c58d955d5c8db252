#include "builtins/embed/parts.h"

#include <algorithm>

namespace slanglens::builtins {
namespace {

using syntax::Decl;
using syntax::DeclKind;
using syntax::ExprKind;
using Names = std::set<std::string>;

void collectTypes(const Decl& scope, Names& types) {
    for (const Decl* member : scope.members) {
        if (member->kind == DeclKind::Struct || member->kind == DeclKind::Enum) types.insert(member->name.str());
        if (member->kind == DeclKind::Namespace) collectTypes(*member, types);
    }
}

/// The struct or enum that the extension names plainly. Empty when it takes the checker to tell.
std::string targetOf(const Decl& extension, const Names& types) {
    const syntax::Expr* type = extension.type;
    if (type->kind == ExprKind::Generic) type = type->operands[0];
    const bool isParameter = std::ranges::any_of(extension.genericParameters,
                                                 [&](const Decl* parameter) { return parameter->name == type->name; });
    const bool isPlain = type->kind == ExprKind::Identifier && !isParameter && types.contains(type->name.str());
    return isPlain ? type->name.str() : "";
}

/// Adds the ways in which the declaration matters to code that does not name it.
void addEffects(const Decl& decl, const Names& types, Keys& keys) {
    if (decl.kind == DeclKind::Extension) {
        const std::string target = targetOf(decl, types);
        (target.empty() ? keys.declared : keys.extended).insert(target);
    }
    // `[BackwardDerivativeOf(f)]` and its kin.
    const auto speaksOfAnother = [](const syntax::Attribute& attribute) {
        return hasTrait(attribute.kind, AttributeInfo::attachesToOther);
    };
    if (std::ranges::any_of(decl.modifiers.attributes, speaksOfAnother)) keys.declared.insert("");
    for (const Decl* member : decl.members) addEffects(*member, types, keys);
}

void addKeys(const Decl& decl, const Names& types, Keys& keys) {
    if (decl.kind != DeclKind::Extension) keys.declared.insert(decl.kind == DeclKind::Using ? "" : decl.name.str());
    // The cases of an unscoped enum and the fields of a `cbuffer` are global names too.
    if (decl.kind == DeclKind::Enum || decl.kind == DeclKind::Buffer) {
        for (const Decl* member : decl.members) keys.declared.insert(member->name.str());
    }
    addEffects(decl, types, keys);
}

void cutFile(const syntax::ParsedFile& file, const Names& types, std::vector<Part>& parts) {
    const auto firstPart = static_cast<std::ptrdiff_t>(parts.size());
    const auto startOf = [&](const Decl* decl) { return file.tokens->tokenAt(decl->range); };
    const syntax::Decls members = file.root->members;
    const syntax::Token* begin = file.tokens->all.data();
    Keys keys;
    for (size_t index = 0; index < members.size(); ++index) {
        addKeys(*members[index], types, keys);
        const syntax::Token* end = index + 1 < members.size() ? startOf(members[index + 1]) : &file.tokens->all.back();
        // `int a, b;` is two declarations that start together.
        if (end == startOf(members[index])) continue;
        auto part = std::ranges::find(parts.begin() + firstPart, parts.end(), keys, &Part::keys);
        if (part == parts.end()) part = parts.insert(part, {file.file, keys, {}});
        part->tokens.insert(part->tokens.end(), begin, end);
        begin = end;
        keys = {};
    }
}

}  // namespace

std::vector<Part> cutIntoParts(const std::vector<std::unique_ptr<syntax::ParsedFile>>& files) {
    Names types;
    for (const auto& file : files) collectTypes(*file->root, types);
    std::vector<Part> parts;
    for (const auto& file : files) cutFile(*file, types, parts);
    return parts;
}

}  // namespace slanglens::builtins
