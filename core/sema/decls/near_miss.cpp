#include "sema/decls/near_miss.h"

#include <algorithm>

#include "sema/decls/declare.h"
#include "sema/decls/terms.h"
#include "sema/lookup.h"
#include "sema/terms/contrast.h"

namespace slanglens::sema {
namespace {

std::string differenceInTypes(Type wanted, Type actual) {
    if (wanted->hasError || actual->hasError || isSame(wanted, actual)) return {};
    return fmt::format("; it has `{}` for `{}`", toStringBeside(actual, wanted), toStringBeside(wanted, actual));
}

std::string differenceInSignatures(const Signature& wanted, const Signature& actual) {
    if (!wanted.self && actual.self) return "; it is not static";
    if (wanted.self && actual.self && wanted.self->direction != Direction::InOut &&
        actual.self->direction == Direction::InOut)
        return "; it is [mutating], and the requirement is not";
    if (wanted.error == nullptr && actual.error != nullptr) return "; it throws, and the requirement does not";
    const std::vector<SignatureParameter> parameters = flattened(actual.parameters);
    if (parameters.size() != wanted.parameters.size()) return {};
    std::string text;
    for (size_t index = 0; index < parameters.size() && text.empty(); ++index)
        text = differenceInTypes(wanted.parameters[index].type, parameters[index].type);
    if (text.empty()) text = differenceInTypes(wanted.result, actual.result);
    if (text.empty() && actual.error != nullptr) text = differenceInTypes(wanted.error, actual.error);
    return text;
}

}  // namespace

std::string hiddenDifferenceOf(const Satisfaction& satisfaction, Type self) {
    Decl* member = satisfaction.nearMiss;
    Decl* standIn = satisfaction.standIn;
    if (standIn == nullptr)
        return satisfaction.requirement->kind == DeclKind::Variable
                   ? fmt::format("; it must be a `static const {}`", toString(typeOf(satisfaction.requirement)))
                   : "";
    Decl* generic = standIn->kind == DeclKind::Accessor ? standIn->parent : standIn;
    const LookupResult members = lookupMember(generic->parent, self, member->name);
    const auto found = std::ranges::find(members, member, &Found::decl);
    if (member->kind != generic->kind || found == members.end()) return {};

    std::vector<const Term*> arguments(found->outerArguments.begin(), found->outerArguments.end());
    if (!appendByPosition(generic, member, arguments)) return "; their generic parameters differ";
    if (completeArguments(standIn, member, arguments) != nullptr)
        return "; it has a generic constraint that the requirement does not give";
    if (standIn->kind == DeclKind::Accessor) member = accessorOf(member, standIn->name.text());
    if (member == nullptr) return fmt::format("; it has no `{}`", standIn->name);
    return differenceInSignatures(signatureOf(selfRef(standIn)),
                                  signatureOf(intern(member->program(), TermKind::Ref, member, arguments)));
}

}  // namespace slanglens::sema
