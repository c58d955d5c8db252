#include "lower/enum_cases.h"

#include "sema/header.h"
#include "sema/types.h"

namespace slanglens::lower {

const sema::Term* asCase(Context& context, sema::Type type, const sema::Term* value) {
    if (!context.request.namesConstants || value->kind != sema::TermKind::Constant) return value;
    type = sema::withoutNoDiff(type);
    if (!sema::isRefTo(type, sema::DeclKind::Enum)) return value;
    for (sema::Decl* member : sema::membersOf(type->decl)) {
        const sema::Term* number = member->kind == sema::DeclKind::EnumCase ? sema::constantOf(member) : nullptr;
        if (number != nullptr && sema::integerValue(number) == value->value.integer())
            return sema::makeRef(member, type->arguments);
    }
    return value;
}

}  // namespace slanglens::lower
