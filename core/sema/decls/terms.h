// Questions about terms that lookup and conformance share.
#pragma once

#include "sema/decls/state.h"

namespace slanglens::sema {

inline Program& programOf(const Term* term) { return term->unit->program; }

/// It stands for any number of types, values or witnesses.
bool isPackTerm(const Term* term);
/// What stands for each element of a pack whose length is not known.
const Term* elementOf(const Term* pack);
/// The pack that has `pattern` for each element of `pack`.
const Term* expandOver(const Term* pattern, const Term* pack);

bool isWitness(const Term* term);
/// Equal, except perhaps for the way in which a conformance is proved.
bool isSame(const Term* first, const Term* second);
/// The requirement's `This` and the witness of that.
Type selfArgumentOf(DeclRef requirement);
Witness witnessArgumentOf(DeclRef requirement);
Decl* interfaceOf(Decl* requirement);
/// The witness from which this one follows by inheritance between interfaces.
Witness rootOf(Witness witness);

/// The innermost generic parameter that it names, or null.
Decl* innermostParameterOf(const Term* term);
/// The youngest module that it names.
Module* youngestModuleOf(const Term* term);
/// A place from which the constraints on its parameters are in view.
Decl* siteOf(const Term* term);

}  // namespace slanglens::sema
