// Completing the names in scope, and keywords. What is near, what the code around uses, and what fits comes first.
#include <algorithm>

#include "server/features/completion/candidates.h"
#include "server/features/completion/expectation.h"
#include "server/features/support/declarations.h"
#include "server/features/support/directives.h"
#include "server/features/support/example_places.h"
#include "server/features/support/vocabulary.h"
#include "server/system/text.h"
#include "syntax/file_tokens.h"

namespace slanglens::server {
namespace {

using Kind = Expectation::Kind;

constexpr int moduleRank = 110;
constexpr int commonRank = 140;
constexpr int importedRank = 220;
constexpr int macroRank = 260;
constexpr int libraryRank = 400;
/// Half-typed code can mislead about what is expected, so nothing is left out for not fitting.
constexpr int misfit = 700;

/// The library's names that shaders use most, the commonest first.
constexpr std::string_view commonNames =
    " float float3 uint int float4 float2 void bool uint3 uint2 int2 uint4 int3 float4x4 float3x3 half double dot max "
    "min normalize mul abs saturate lerp clamp length sqrt pow exp log sin cos floor cross frac select any all reflect "
    "diffPair detach DifferentialPair IDifferentiable RWStructuredBuffer StructuredBuffer Texture2D RWTexture2D "
    "SamplerState ConstantBuffer ParameterBlock ByteAddressBuffer RWByteAddressBuffer vector matrix Optional IFloat ";

std::string_view keywordsFor(Kind kind) {
    switch (kind) {
    case Kind::Global:
        return "struct static const import public interface enum extension uniform cbuffer namespace typealias typedef "
               "groupshared internal extern export module implementing using func let var class inline row_major "
               "column_major __exported __include";
    case Kind::Member:
        return "static const public private property __init no_diff typealias associatedtype __subscript struct enum "
               "This override internal typedef func let var nointerpolation noperspective centroid row_major "
               "column_major";
    case Kind::Parameter: return "inout out in const no_diff uniform This nointerpolation expand each";
    case Kind::Accessor: return "get set ref";
    case Kind::Type:
    case Kind::Base: return "This each expand no_diff where throws";
    case Kind::Statement:
        return "return if for let var const else while break case continue switch default do this bwd_diff static "
               "discard defer throw try catch typealias struct This no_diff expand";
    case Kind::Value:
        return "true false this no_diff fwd_diff bwd_diff sizeof none nullptr This is as try alignof countof each "
               "expand let";
    case Kind::NewName: break;
    }
    return {};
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

class Ranking {
public:
    Ranking(const Document& document, const Cursor& cursor, const Expectation& expectation)
        : document_(document), expectation_(expectation) {
        constexpr uint32_t reach = 8000;
        const FileRange around{document.file, cursor.word.begin - std::min(cursor.word.begin, reach),
                               cursor.word.end + reach};
        for (const Token& token : parseOf(document).tokens->all) {
            if (token.kind == TokenKind::Identifier && contains(around, token.range) &&
                !overlaps(token.range, cursor.word))
                ++uses_[token.text];
        }
    }

    int ofWord(Name name, int rank) const {
        const auto found = uses_.find(name);
        return found == uses_.end() || rank < moduleRank
                   ? rank
                   : std::min(rank, commonRank - 10) - 3 * std::min(found->second, 10);
    }

    int ofDeclaration(const sema::Found& found) const {
        Decl* decl = found.decl;
        int rank = std::min<int>(found.distance, 49);
        if (decl->parent->kind == DeclKind::Module || decl->parent->kind == DeclKind::Namespace)
            rank = decl->module == &document_.module ? moduleRank : importedRank;
        if (sema::isInLibrary(decl)) {
            const std::optional<int> common = placeIn(commonNames, decl->name.text());
            rank = common ? commonRank + *common : libraryRank;
        }
        return ofWord(decl->name, rank) + fitOf(decl, rank);
    }

private:
    int fitOf(Decl* decl, int rank) const {
        const bool isType = isTypeDeclaration(decl) || decl->kind == DeclKind::Namespace;
        const bool isInterface = decl->kind == DeclKind::Interface;
        switch (expectation_.kind) {
        case Kind::Base: return isInterface ? -200 : isType ? 0 : misfit;
        case Kind::Statement: return isInterface ? 100 : 0;
        case Kind::Value:
            return isInterface ? 200
                               : (isType ? 20 : 0) - (hasExpectedType(decl, rank) ? 60 : 0) -
                                     (decl->name == expectation_.name ? 30 : 0);
        case Kind::Type: return isType ? 0 : kindOf(decl) == SymbolKind::Constant ? 100 : misfit;
        default: return isType ? 0 : misfit;
        }
    }

    /// Working out a type takes time, so the library's names are not asked.
    bool hasExpectedType(Decl* decl, int rank) const {
        if (expectation_.type.empty() || isTypeDeclaration(decl)) return decl->name == expectation_.type;
        const bool isValue = decl->kind == DeclKind::Variable || decl->kind == DeclKind::Parameter ||
                             decl->kind == DeclKind::Property || decl->kind == DeclKind::Function;
        return isValue && rank <= moduleRank && sema::toString(sema::typeOf(decl)) == expectation_.type;
    }

    const Document& document_;
    const Expectation& expectation_;
    HashMap<Name, int> uses_;
};

Completions namesAt(const Document& document, const Cursor& cursor, const Expectation& expectation, Decl* site) {
    const std::string_view typed = textOf(document.sources(), cursor.word);
    const Ranking ranking(document, cursor, expectation);
    Candidates candidates(typed);
    const auto matches = [&](std::string_view name) { return candidates.matches(name); };
    sema::forEachVisible(site, matches, [&](const sema::Found& found) {
        Decl* decl = found.decl;
        if (!isOffered(found, typed)) return;
        if (!sema::isInLibrary(decl) && nameRangeOf(decl).touches(document.file, cursor.word.end)) return;
        if (decl->parent->kind == DeclKind::Block && nameRangeOf(decl).begin >= cursor.word.begin) return;
        // In `int a = |`, the variable itself has the right type and is the least likely.
        const bool isBeingDeclared =
            cursor.before().kind == TokenKind::Assign && isLocal(decl) && nameRangeOf(decl) == cursor.before(2).range;
        if (!isBeingDeclared) candidates.addDeclaration(decl, ranking.ofDeclaration(found), found.outerArguments);
    });
    for (Decl* member : expectation.enumeration != nullptr ? sema::membersOf(expectation.enumeration) : sema::Decls()) {
        if (member->kind == DeclKind::EnumCase)
            candidates.addDeclaration(member, -70, {}, expectation.type + "." + member->name.str());
    }
    const bool wantsValue = expectation.kind == Kind::Value || expectation.kind == Kind::Statement;
    for (const syntax::MacroDefinition& macro : recordOf(document).macros) {
        const bool isOwn = macro.nameRange.file == document.file;
        if ((isOwn && macro.nameRange.begin > cursor.word.begin) ||
            (!typed.starts_with('_') && macro.name.text().starts_with('_')))
            continue;
        const int rank = ranking.ofWord(macro.name, isOwn ? moduleRank : macroRank) + (wantsValue ? 0 : 200);
        candidates.addWord(macro.name.text(), SymbolKind::Macro, rank, "macro");
    }
    int rank = expectation.kind == Kind::Accessor ? -100
               : expectation.kind == Kind::Value  ? commonRank
                                                  : moduleRank - 20;
    for (const std::string_view keyword : split(keywordsFor(expectation.kind), ' '))
        candidates.addWord(keyword, SymbolKind::Keyword, rank += 3, {}, meaningOfKeyword(keyword));
    for (const Kind other : {Kind::Global, Kind::Member, Kind::Parameter, Kind::Statement, Kind::Value, Kind::Type}) {
        for (const std::string_view keyword : split(keywordsFor(other), ' ')) {
            if (matches(keyword))
                candidates.addWord(keyword, SymbolKind::Keyword, misfit, {}, meaningOfKeyword(keyword));
        }
    }
    return candidates.finish(cursor.word);
}

}  // namespace

Completions completeInScope(const Document& document, const Cursor& cursor) {
    const Expectation expectation = expectationAt(document, cursor);
    if (expectation.kind == Kind::NewName) return {cursor.word};
    if (cursor.before().kind == TokenKind::Scope) return namesAt(document, cursor, expectation, document.module.root);
    const uint32_t offset = cursor.word.end;
    std::optional<Completions> result;
    const auto gather = [&](Decl* site, sema::Type base, bool, Decl* space) {
        if (!result && base == nullptr && space == nullptr) result = namesAt(document, cursor, expectation, site);
    };
    if (cursor.word.begin < offset || exampleAt(document, offset)) runProbe(document, {document.file, offset, gather});
    if (result) return *result;
    Decl* site = declarationAround(document, offset);
    if (bodyRangeOf(site).touches(document.file, offset)) {
        if (const sema::Body* body = sema::bodyOf(site)) findScope(document, body->root, cursor.word.begin, site);
    }
    return namesAt(document, cursor, expectation, site);
}

}  // namespace slanglens::server
