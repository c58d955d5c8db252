// Packs of types and values: `expand`, `each` and the pack queries.
#pragma once

#include "sema/decls/terms.h"
#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

/// The elements of a pack whose length is known.
std::optional<Terms> knownElements(const Term* pack);
/// The pack that a tuple type holds, the type itself when it is a pack, and otherwise null.
const Term* packOf(Type type);
/// A pack of these, or the one among them that is all there is.
const Term* makePack(Program& program, Terms elements);
/// The current element of a pack of unknown length. Adds the packs that decide its length to `drivers`.
const Term* currentElement(Program& program, const Term* pack, std::vector<const Term*>& drivers);
const Term* makeExpansion(Program& program, const Term* pattern, Terms drivers);

Operand checkEach(Context& context, const syntax::Expr& expr);
Operand checkExpand(Context& context, const syntax::Expr& expr);
Operand checkPackQuery(Context& context, const syntax::Expr& expr, PackQuery query);
const Expr* checkCountOf(Context& context, const syntax::Expr& expr);
/// Replaces each argument that is a pack of known length by its elements.
void spreadPacks(Context& context, std::vector<Operand>& arguments);

}  // namespace slanglens::sema::exprs
