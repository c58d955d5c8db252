// The parts of `checkHeader`.
#pragma once

#include <algorithm>

#include "base/diagnostics/declarations.h"
#include "sema/decls/declare.h"

namespace slanglens::sema {

/// Records the declared name, and reports a conflict with an earlier declaration. It does so once.
void checkName(Decl* decl);
/// Resolves the scope's `using` directives.
void checkUsings(Decl* scope);
void checkPlacement(Decl* decl);
void checkModifiers(Decl* decl);
void checkVisibility(Decl* decl);
void checkAttributes(Decl* decl);
/// Those on `module` and `import`, for which there is no Decl.
void checkDirectiveAttributes(Decl* root);
void checkGenerics(Decl* decl);
/// The bases of a type, and the requirements that they bring.
void checkBases(Decl* decl);
void checkOverride(Decl* function);
void checkVariable(Decl* variable);
void checkGlobalConstant(Decl* variable);
void checkStruct(Decl* structure);
/// What a type may not be or contain wherever it is written.
void checkTypeUse(Decl* decl, Type type);
void checkEntryPoint(Decl* function);

/// Names that the import might have declared stay quiet.
inline bool hasMissingImport(const Module& module) {
    return std::ranges::any_of(module.imports, [](const Import& import) { return import.module == nullptr; });
}

/// `a struct`, `an interface` and so on.
std::string_view describe(const Decl* decl);
/// The value of an integer argument, or nothing when it is absent, wrong or symbolic.
std::optional<int64_t> integerArgumentOf(Decl* decl, const syntax::Attribute& attribute, size_t index);

/// Whether the type, or anything stored in it by value, passes the test.
bool containsType(Type type, bool (*test)(Type));
bool isResource(Type type);
bool isMeshOutput(Type type);
bool isUnsized(Type type);

template <typename... Arguments>
Diagnostic& report(const Decl* decl, const DiagnosticKind& kind, const Arguments&... arguments) {
    return diagnosticsOf(decl).report(decl->range, kind, arguments...);
}

}  // namespace slanglens::sema
