// Completing what follows `.`, `::` or `->`.
#include <algorithm>

#include "sema/types.h"
#include "server/features/completion/candidates.h"
#include "server/features/support/guesses.h"

namespace slanglens::server {
namespace {

using sema::BuiltinType;

constexpr std::string_view commonMethods =
    " Sample SampleLevel Load Store GetDimensions InterlockedAdd SampleGrad SampleCmp Gather ";

/// All of up to three letters, and those of four that repeat no letter or are all one.
void addSpellings(const std::string& start, std::string_view letters, std::vector<std::string>& all) {
    for (const char letter : letters) {
        std::string swizzle = start + letter;
        if (swizzle.size() < 4) addSpellings(swizzle, letters, all);
        const auto isUsed = [&](char each) { return swizzle.find(each) != std::string::npos; };
        const ptrdiff_t distinct = std::ranges::count_if(letters, isUsed);
        if (swizzle.size() < 4 || distinct == 1 || distinct == 4) all.push_back(std::move(swizzle));
    }
}

void addComponents(sema::Type type, size_t count, std::string_view typed, Candidates& candidates) {
    const std::string component = sema::toString(sema::componentType(type));
    for (const std::string_view alphabet : {"xyzw", "rgba"}) {
        const std::string_view letters = alphabet.substr(0, count);
        const std::string start(typed.find_first_not_of(letters) == std::string_view::npos ? typed : "");
        std::vector<std::string> swizzles{start};
        addSpellings("", letters, swizzles);
        for (const char letter : letters) swizzles.push_back(start + letter);
        for (const std::string& swizzle : swizzles) {
            const bool isRare = !letters.starts_with(swizzle) && swizzle.size() > 1;
            const int rank = (count == 1 ? 50 : 0) + (isRare ? 60 : 0) + (alphabet[0] == 'x' ? -10 : -5) +
                             static_cast<int>(swizzle.size());
            if (swizzle.size() > 4) continue;
            candidates.addWord(swizzle, SymbolKind::Field, rank,
                               component + (swizzle.size() > 1 ? std::to_string(swizzle.size()) : ""));
        }
    }
}

/// Returns whether more letters would bring more of them.
bool addSwizzles(sema::Type type, std::string_view typed, Candidates& candidates) {
    const auto count = [&](size_t index) {
        return static_cast<size_t>(std::clamp<int64_t>(sema::integerValue((*type)[index]).value_or(4), 0, 4));
    };
    if (sema::is(type, BuiltinType::Vector) || sema::is(type, BuiltinType::Scalar)) {
        addComponents(type, sema::is(type, BuiltinType::Scalar) ? 1 : count(1), typed, candidates);
        return true;
    }
    if (sema::is(type, BuiltinType::Matrix)) {
        const std::string element = sema::toString((*type)[0]);
        for (size_t cell = 0; cell < count(1) * count(2); ++cell) {
            const size_t row = cell / count(2);
            const size_t column = cell % count(2);
            candidates.addWord(fmt::format("_m{}{}", row, column), SymbolKind::Field, 0, element);
            candidates.addWord(fmt::format("_{}{}", row + 1, column + 1), SymbolKind::Field, 60, element);
        }
    } else if (sema::is(type, BuiltinType::Tuple) && (*type)[0]->kind == sema::TermKind::Pack) {
        const sema::Terms elements = (*type)[0]->arguments;
        for (size_t index = 0; index < elements.size(); ++index)
            candidates.addWord(fmt::format("_{}", index), SymbolKind::Field, 0, sema::toString(elements[index]));
    }
    return false;
}

Completions membersOf(const Document& document, const Cursor& cursor, Decl* site, sema::Type base, bool isValue,
                      Decl* space) {
    const std::string_view typed = textOf(document.sources(), cursor.word);
    Candidates candidates(typed);
    const auto visit = [&](const sema::Found& found) {
        const Decl* decl = found.decl;
        if (!isOffered(found, typed) || (space == nullptr && isValue && decl->kind == DeclKind::EnumCase)) return;
        const bool isOfInstance = !sema::isStatic(decl) && !isTypeDeclaration(decl) && decl->kind != DeclKind::EnumCase;
        const std::optional<int> common =
            sema::isInLibrary(decl) ? placeIn(commonMethods, decl->name.text()) : std::nullopt;
        // `T.method` is rare but valid, as in `bwd_diff(T.method)`, and so are `value.staticMember` and `value.Type`.
        const int mismatch = space == nullptr && isOfInstance != isValue ? 100 : 0;
        candidates.addDeclaration(found.decl,
                                  mismatch + (common ? *common - 20 : std::min<int>(found.distance, 40) + 1),
                                  found.outerArguments);
    };
    bool hasMore = false;
    if (space != nullptr) {
        sema::forEachInNamespace(site, space, visit);
    } else if (base->kind != sema::TermKind::Error) {
        hasMore = isValue && addSwizzles(base, typed, candidates);
        sema::forEachMember(site, base, visit);
    }
    Completions result = candidates.finish(cursor.word);
    result.isIncomplete = result.isIncomplete || hasMore;
    return result;
}

}  // namespace

Completions completeMember(const Document& document, const Cursor& cursor) {
    std::optional<Completions> result;
    const auto gather = [&](Decl* site, sema::Type base, bool isValue, Decl* space) {
        if (!result && (base != nullptr || space != nullptr))
            result = membersOf(document, cursor, site, base, isValue, space);
    };
    runProbe(document, {document.file, cursor.word.end, gather});
    if (result) return *result;

    // The parser may have dropped the member access, or the whole declaration, or the code may be inactive.
    const TokenKind last = cursor.before(2).kind;
    std::optional<OpenBracket> angle = last == TokenKind::Greater || last == TokenKind::ShiftRight
                                           ? cursor.enclosing(TokenKind::Less, 2)
                                           : std::nullopt;
    if (angle && last == TokenKind::ShiftRight) angle = cursor.enclosing(TokenKind::Less, angle->distance);
    const size_t name = angle ? angle->distance + 1 : 2;
    if (cursor.before(name).kind != TokenKind::Identifier)
        return cursor.before().kind == TokenKind::Scope ? completeInScope(document, cursor) : Completions{cursor.word};
    std::optional<Use> use = useAt(document, cursor.before(name).range.begin);
    if (!use || use->role == Role::Declaration) use = guessQualified(document, cursor, name);
    if (use) {
        const bool isSpace = use->decl != nullptr && use->decl->kind == DeclKind::Namespace;
        gather(declarationAround(document, cursor.word.begin), use->type,
               use->decl == nullptr || !isTypeDeclaration(use->decl), isSpace ? use->decl : nullptr);
    }
    return result.value_or(Completions{cursor.word});
}

}  // namespace slanglens::server
