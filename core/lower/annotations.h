// Attributes, modifiers and semantics as IR annotations, each in one spelling and with its arguments folded.
#pragma once

#include <optional>

#include "lower/context.h"
#include "sema/attributes.h"

namespace slanglens::lower {

/// `generics` are the generic arguments in force at the attribute.
ir::Annotation::Argument lowerArgument(Context& context, const sema::AttributeArgument& argument, sema::Terms generics);
/// The first argument of the declaration's attribute of that kind, if it has one.
std::optional<int64_t> integerAttribute(Context& context, sema::Decl* decl, sema::Terms generics, AttributeKind kind);
/// Its attributes and modifiers.
ir::Annotations annotationsOf(Context& context, sema::Decl* decl, sema::Terms arguments);
/// What follows its colon, which for a function is about the result.
ir::Annotations semanticsOf(const sema::Decl* decl);
/// Both of those, for a variable, a field or a parameter.
ir::Annotations variableAnnotations(Context& context, sema::Decl* decl, sema::Terms arguments);
void annotate(Context& context, ir::Inst* inst, ir::Annotations annotations);

/// The text that `__target_intrinsic(target, "text")` gives the declaration on this target.
std::optional<Name> targetSpelling(const Context& context, const sema::Decl* decl);
std::string_view describeTarget(Target target);

}  // namespace slanglens::lower
