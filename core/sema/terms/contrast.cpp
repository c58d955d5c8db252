#include "sema/terms/contrast.h"

#include "base/paths.h"
#include "sema/decls/terms.h"

namespace slanglens::sema {
namespace {

using Pair = std::pair<const Term*, const Term*>;

/// The innermost parts in which the two differ. A witness counts only when all else agrees.
Pair differenceOf(const Term* own, const Term* other) {
    const bool isAlike = own->kind == other->kind && own->decl == other->decl && own->op == other->op &&
                         own->arguments.size() == other->arguments.size();
    for (const bool countsWitnesses : {false, true}) {
        for (size_t index = 0; isAlike && index < own->arguments.size(); ++index) {
            const Pair parts{(*own)[index], (*other)[index]};
            if (countsWitnesses ? parts.first != parts.second : !isSame(parts.first, parts.second))
                return differenceOf(parts.first, parts.second);
        }
    }
    return {own, other};
}

std::string placeOf(const Decl* decl) {
    const SourceManager& sources = decl->program().sources();
    const FileRange where = sources.resolve(decl->range);
    if (!where.valid()) return "elsewhere";
    const SourceFile& file = sources.file(where.file);
    const auto position = file.lineColumn(where.begin);
    return fmt::format("at {}:{}:{}", fileName(file.path()), position.line + 1, position.column + 1);
}

/// Where `decl` comes from, in the plainest words that do not also fit `rival`.
std::string originOf(const Decl* decl, const Decl* rival) {
    if (isInLibrary(decl) && (rival == nullptr || !isInLibrary(rival))) return "of the built-in library";
    if (rival != nullptr && decl->module->name != rival->module->name) return "of module " + decl->module->name.str();
    const bool hasOwnOwner = rival == nullptr || decl->parent->name != rival->parent->name;
    if (isGenericParameter(decl) && !decl->parent->name.empty() && hasOwnOwner) return "of " + decl->parent->name.str();
    return "declared " + placeOf(decl);
}

std::string describe(const Term* part, const Term* rival, bool isWhole) {
    if (part->kind == TermKind::Opened) {
        const bool isNamed =
            !part->decl->name.empty() && (rival->decl == nullptr || rival->decl->name != part->decl->name);
        return "This of " + (isNamed ? part->decl->name.str() : "the value " + placeOf(part->decl));
    }
    if (rival->kind == TermKind::Opened && isInterfaceType(part)) return "any type that conforms";
    if (part->kind == TermKind::AbsentWitness) return "without its optional constraint";
    if (part->kind == TermKind::TrivialWitness) return "with its constraint met";
    if (part->decl == nullptr) return {};
    if (isWitness(part)) return "by the conformance declared " + placeOf(part->decl);
    return (isWhole ? "" : part->decl->name.str() + " ") + originOf(part->decl, rival->decl);
}

}  // namespace

std::string toStringBeside(Type type, Type other) {
    std::string text = toString(type);
    if (type == other || text != toString(other)) return text;
    const auto [part, rival] = differenceOf(type, other);
    const std::string detail = describe(part, rival, part == type);
    return detail.empty() ? text : fmt::format("{} ({})", text, detail);
}

}  // namespace slanglens::sema
