// Completing the names that the checker can see: members, and what is in scope.
#include <algorithm>
#include <array>

#include "sema/differentiation.h"
#include "sema/types.h"
#include "server/features/completion/candidates.h"
#include "server/features/support/directives.h"
#include "server/features/support/uses.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

using sema::BuiltinType;

constexpr uint32_t macroRank = 300;
constexpr uint32_t keywordRank = 400;
constexpr uint32_t libraryRank = 400;

constexpr std::string_view bodyKeywords =
    "if else for while do switch case default break continue return discard defer throw try catch let var const static "
    "true false nullptr none this This is as sizeof alignof countof fwd_diff bwd_diff no_diff each expand typealias "
    "struct";
constexpr std::string_view headerKeywords =
    "import module implementing using namespace struct class interface enum extension typedef typealias associatedtype "
    "cbuffer func __init __subscript __include __exported property get set let var where throws each expand This "
    "public private "
    "internal static const uniform extern export inline override in out inout no_diff groupshared row_major "
    "column_major "
    "nointerpolation noperspective centroid true false";

bool isOffered(const sema::Found& found, std::string_view typed) {
    const std::string_view name = found.decl->name.text();
    if (!found.isAccessible || !isIdentifier(name) || found.decl->kind == DeclKind::Attribute) return false;
    if (found.decl->kind == DeclKind::Constructor || found.decl->kind == DeclKind::Subscript) return false;
    return !name.starts_with("__") || typed.starts_with('_') ||
           !(isBuiltin(found.decl) || name.starts_with("__anonymous"));
}

void addSwizzles(sema::Type type, std::string_view typed, Candidates& candidates) {
    const auto count = [&](size_t index) {
        return static_cast<size_t>(std::clamp<int64_t>(sema::integerValue((*type)[index]).value_or(4), 0, 4));
    };
    if (sema::is(type, BuiltinType::Vector) || sema::is(type, BuiltinType::Scalar)) {
        const bool isScalar = sema::is(type, BuiltinType::Scalar);
        const std::string component = sema::toString(sema::componentType(type));
        for (const std::string_view all : {"xyzw", "rgba"}) {
            const std::string_view letters = all.substr(0, isScalar ? 1 : count(1));
            const uint32_t rank = (all[0] == 'x' ? 0 : 2) + (isScalar ? 50 : 0);
            const auto add = [&](const std::string& swizzle) {
                if (swizzle.size() > 4) return;
                candidates.addWord(swizzle, SymbolKind::Field, rank,
                                   component + (swizzle.size() > 1 ? std::to_string(swizzle.size()) : ""));
            };
            const std::string start(typed.find_first_not_of(letters) == std::string_view::npos ? typed : "");
            add(start);
            for (const char letter : letters) add(start + letter);
            for (size_t length = 2; length <= letters.size(); ++length) add(std::string(letters.substr(0, length)));
        }
    } else if (sema::is(type, BuiltinType::Matrix)) {
        for (size_t cell = 0; cell < count(1) * count(2); ++cell) {
            candidates.addWord(fmt::format("_m{}{}", cell / count(2), cell % count(2)), SymbolKind::Field, 0,
                               sema::toString((*type)[0]));
        }
    } else if (sema::is(type, BuiltinType::Tuple) && (*type)[0]->kind == sema::TermKind::Pack) {
        const sema::Terms elements = (*type)[0]->arguments;
        for (size_t index = 0; index < elements.size(); ++index) {
            candidates.addWord(fmt::format("_{}", index), SymbolKind::Field, 0, sema::toString(elements[index]));
        }
    }
}

void addMembers(Decl* site, sema::Type base, bool isValue, Decl* space, std::string_view typed,
                Candidates& candidates) {
    const auto visit = [&](const sema::Found& found) {
        if (!isOffered(found, typed)) return;
        const Decl* decl = found.decl;
        const bool isOfInstance = !sema::isStatic(decl) && !isTypeDeclaration(decl) && decl->kind != DeclKind::EnumCase;
        if (space == nullptr && isValue && decl->kind == DeclKind::EnumCase) return;
        // `T.method` is rare but valid, as in `bwd_diff(T.method)`, and so are `value.staticMember` and `value.Type`.
        const uint32_t mismatch = space == nullptr && isOfInstance != isValue ? 100 : 0;
        candidates.addDeclaration(found.decl, mismatch + std::min<uint32_t>(found.distance, 40) + 1,
                                  found.outerArguments);
    };
    if (space != nullptr) {
        sema::forEachInNamespace(site, space, visit);
    } else if (base != nullptr && base->kind != sema::TermKind::Error) {
        if (isValue) addSwizzles(base, typed, candidates);
        sema::forEachMember(site, base, visit);
    }
}

/// The innermost scope at a place where no name is written for the probe to find.
void findScope(const Document& document, const sema::Stmt* statement, uint32_t offset, Decl*& site) {
    if (statement == nullptr) return;
    const FileRange place = document.sources().resolve(statement->range);
    if (place.valid() && place.begin >= offset) return;
    if (statement->kind == sema::StmtKind::Variable && !statement->decl->name.empty() &&
        !statement->decl->isSynthesized)
        site = statement->decl->parent;
    const bool isBraced = statement->syntax != nullptr && statement->syntax->kind != syntax::StmtKind::Declaration;
    if (isBraced && place.valid() && place.end <= offset &&
        textOf(document.sources(), place).find_last_of(";}") + 1 == place.end - place.begin)
        return;
    for (const sema::Stmt* child : statement->statements) findScope(document, child, offset, site);
    findScope(document, statement->body, offset, site);
    findScope(document, statement->other, offset, site);
}

Completions namesAt(const Document& document, const Cursor& cursor, Decl* site) {
    const std::string_view typed = textOf(document.sources(), cursor.word);
    Candidates candidates(typed);
    sema::forEachVisible(site, [&](const sema::Found& found) {
        if (!isOffered(found, typed)) return;
        Decl* decl = found.decl;
        const bool isLater = decl->parent != nullptr && decl->parent->kind == DeclKind::Block &&
                             nameRangeOf(decl).begin >= cursor.word.begin;
        if (isLater || nameRangeOf(decl).touches(document.file, cursor.word.end)) return;
        const uint32_t rank = std::min<uint32_t>(found.distance, 99) + (decl->module != &document.module ? 100 : 0);
        candidates.addDeclaration(decl, isBuiltin(decl) ? libraryRank : rank, found.outerArguments);
    });
    for (const syntax::MacroDefinition& macro : recordOf(document).macros) {
        const bool isLater = macro.nameRange.file == document.file && macro.nameRange.begin > cursor.word.begin;
        if (!isLater && (typed.starts_with('_') || !macro.name.text().starts_with('_')))
            candidates.addWord(macro.name.text(), SymbolKind::Macro, macroRank, "macro");
    }
    const Decl* function = functionAround(document, cursor.word.begin);
    const bool isInBody =
        function != nullptr && bodyRangeOf(function).valid() && bodyRangeOf(function).begin < cursor.word.begin;
    for (const std::string_view keyword : split(isInBody ? bodyKeywords : headerKeywords, ' ')) {
        candidates.addWord(keyword, SymbolKind::Keyword, keywordRank);
    }
    return candidates.finish(cursor.word);
}

}  // namespace

Completions completeMember(const Document& document, const Cursor& cursor) {
    const std::string_view typed = textOf(document.sources(), cursor.word);
    std::optional<Completions> result;
    const auto gather = [&](Decl* site, sema::Type base, bool isValue, Decl* space) {
        if (result || (base == nullptr && space == nullptr)) return;
        Candidates candidates(typed);
        addMembers(site, base, isValue, space, typed, candidates);
        result = candidates.finish(cursor.word);
    };
    runProbe(document, {document.file, cursor.word.end, gather});
    if (result) return *result;

    // The parser may have dropped the member access, and kept the name before it.
    const Token& name = cursor.before(2);
    if (name.kind != TokenKind::Identifier)
        return cursor.before().kind == TokenKind::Scope ? namesAt(document, cursor, document.module.root)
                                                        : Completions{cursor.word};
    Decl* site = declarationAround(document, cursor.word.begin);
    if (const std::optional<Use> use = useAt(document, name.range.begin); use && use->role != Role::Declaration) {
        const bool isSpace = use->decl != nullptr && use->decl->kind == DeclKind::Namespace;
        gather(site, use->type, use->decl == nullptr || !isTypeDeclaration(use->decl), isSpace ? use->decl : nullptr);
    }
    return result.value_or(Completions{cursor.word});
}

Completions completeInScope(const Document& document, const Cursor& cursor) {
    const uint32_t offset = cursor.word.end;
    std::optional<Completions> result;
    if (cursor.word.begin < offset) {
        runProbe(document, {document.file, offset, [&](Decl* site, sema::Type base, bool, Decl* space) {
                                if (!result && base == nullptr && space == nullptr)
                                    result = namesAt(document, cursor, site);
                            }});
    }
    if (result) return *result;
    // Behind a type, the user is making up a name.
    const Token& previous = cursor.before();
    if (cursor.tokensOnLine > 0 && previous.kind == TokenKind::Identifier) {
        using syntax::Word;
        const bool declares = previous.word == Word::Let || previous.word == Word::Var ||
                              previous.word == Word::Struct || previous.word == Word::Interface ||
                              previous.word == Word::Enum || previous.word == Word::Func;
        if (declares || previous.word == Word::Plain) return {cursor.word};
    }
    Decl* site = declarationAround(document, offset);
    if (bodyRangeOf(site).touches(document.file, offset)) {
        if (const sema::Body* body = sema::bodyOf(site)) findScope(document, body->root, cursor.word.begin, site);
    }
    return namesAt(document, cursor, site);
}

}  // namespace slanglens::server
