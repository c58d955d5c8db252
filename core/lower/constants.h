// The values of constant terms and of attribute arguments.
#pragma once

#include <optional>

#include "lower/context.h"

namespace slanglens::lower {

/// With `useDefaults`, a specialization constant counts as its default; without, it has no value.
std::optional<Scalar> evaluate(Context& context, const sema::Term* term, bool useDefaults = false);
/// The value of a SizeOf or an AlignOf term.
int64_t measure(Context& context, const sema::Term* query, int64_t boolSize);
/// Fails, saying `what` it is, when it has no value.
int64_t integerOf(Context& context, const sema::Term* term, std::string_view what);

/// `arguments` are the generic arguments in force at `site`.
ir::Annotation::Argument attributeArgument(Context& context, sema::Decl* site, sema::Terms arguments,
                                           const syntax::Expr* expr);
ir::Annotations annotationsOf(Context& context, sema::Decl* site, sema::Terms arguments,
                              std::span<const syntax::Attribute> attributes);
/// Its attributes and modifiers.
ir::Annotations annotationsOf(Context& context, sema::Decl* decl, sema::Terms arguments);
/// What follows its colon, which for a function is about the result.
ir::Annotations semanticsOf(const sema::Decl* decl);
/// Both of those, for a variable, a field or a parameter.
ir::Annotations variableAnnotations(Context& context, sema::Decl* decl, sema::Terms arguments);
/// The text that `__target_intrinsic(target, "text")` gives the declaration on this target.
std::optional<Name> targetSpelling(const Context& context, const sema::Decl* decl);
std::string_view describeTarget(Target target);
void annotate(Context& context, ir::Inst* inst, ir::Annotations annotations);

}  // namespace slanglens::lower
