// Declarations and signatures written out as Slang.
#pragma once

#include <utility>

#include "server/features/document.h"
#include "server/features/support/declarations.h"

namespace slanglens::server {

using sema::Decls;

struct Described {
    std::string text;
    /// Where each parameter begins and ends in the text.
    std::vector<std::pair<size_t, size_t>> parameters;
};

/// `out no_diff float x = 1`.
std::string describeParameter(const sema::SignatureParameter& parameter, bool withDefault);
/// `<T : IFloat, let N : int>`, or nothing.
std::string describeGenerics(Decls parameters);
/// The constraints among them that do not fit in the angle brackets.
std::string describeWhereClauses(Decls parameters);
/// Any callable term. A generic's instance shows its arguments in place of the parameters.
Described describeCallable(const sema::Term* callable);
/// One line, without attributes or a body. `type` stands in for a variable's own, where it is an instance's.
std::string describe(Decl* decl, sema::Type type = nullptr);
/// How an `attribute_syntax` declaration or a user's attribute struct is named between brackets.
std::string attributeSpelling(const Decl* decl);
/// `T = float, N = 4`, or nothing.
std::string describeArguments(const sema::Term* instance);
/// Source text on one line, cut short when it is long.
std::string excerptOf(std::string_view text);

}  // namespace slanglens::server
