// Making Decls from syntax, and the tables of names that they are entered in.
#pragma once

#include "sema/decls/state.h"

namespace slanglens::sema {

/// Its members are built on first use.
Container& containerOf(Decl* decl);
/// As `containerOf(scope).find(name)`, but also for the library's root, whose members are read on demand.
const Entry* findIn(Decl* scope, Name name);
/// Enters the top-level declarations of a file in the module's root and in its index.
void declareFile(Decl* root, const syntax::ParsedFile* file);
/// Makes the Decl and enters it nowhere.
Decl* declareChild(Decl* parent, DeclKind kind, const syntax::Decl* syntax);
/// A synthesized Inheritance, which `basesOf(owner)` gains.
Decl* addBase(Decl* owner, Type base);
/// A synthesized field that lookup finds.
Decl* addField(Decl* structure, Name name, Type type);

/// Appends one Constraint or Inheritance for each interface in `bound`.
void declareBounds(Decl* parent, DeclKind kind, const syntax::Expr* bound, const syntax::Constraint* constraint,
                   std::vector<Decl*>& result);

/// What a name, perhaps qualified or with generic arguments, means by the tables alone. It resolves nothing, so it
/// cannot run into a cycle. Null when that is not enough.
Decl* peekName(Decl* scope, const syntax::Expr* name);
/// The last name in `a.b<c>`.
Name lastNameOf(const syntax::Expr* name);

/// What the members of `decl` see, and each of those as an argument for itself.
Decls innerParameters(Decl* decl);
Terms innerArguments(Decl* decl);

/// The type that an Inheritance or a Constraint is about. A pack's is the pack.
Type subjectOf(Decl* decl);
syntax::Constraint::Kind constraintKindOf(const Decl* decl);

/// The type that a link-time struct stands for when nothing exports one, or null.
Type defaultTypeOf(Decl* structure);

/// Appends the type and value parameters of `from` as arguments for those of `to`. False when they do not pair up.
bool appendByPosition(Decl* from, Decl* to, std::vector<const Term*>& arguments);

/// Replaces each pack of known length by its elements.
std::vector<SignatureParameter> flattened(const std::vector<SignatureParameter>& parameters);
/// Whether the two would be the same overload.
bool haveSameSignature(Decl* first, Decl* second);
Direction directionOf(const Decl* parameter);
std::string toString(const Signature& signature, Name name);

}  // namespace slanglens::sema
