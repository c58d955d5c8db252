#include "sema/decls/references.h"

#include "sema/decls/state.h"

namespace slanglens::sema {

bool isReference(Type type) { return is(type, KnownType::Reference); }

Type referenceResultOf(Decl* function) {
    if (function->kind != DeclKind::Function || isInLibrary(function) || function->isSynthesized ||
        isClosure(function->parent)) {
        return nullptr;
    }
    return isReference(typeOf(function)) ? typeOf(function) : nullptr;
}

}  // namespace slanglens::sema
