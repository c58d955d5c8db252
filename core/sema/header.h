// What a declaration says outside its body. Each answer is computed on first use and kept; a cycle gives one error.
// Terms are in the declaration's own generic context unless the function takes a DeclRef.
#pragma once

#include <optional>
#include <vector>

#include "sema/decl.h"

namespace slanglens::sema {

struct Expr;

/// All that are in scope, those of the outermost parent first. Each generic adds its type and value parameters,
/// then its Constraints. The members of an interface also see `This` and its Constraint.
Decls genericParameters(Decl* decl);
/// The tail of those, which `decl` itself declares.
Decls ownGenericParameters(Decl* decl);
bool isPack(const Decl* genericParameter);
/// Null when it has none.
const Term* defaultArgumentOf(Decl* genericParameter);

struct ConstraintInfo {
    syntax::Constraint::Kind kind = syntax::Constraint::Kind::Conforms;
    bool isOptional = false;
    Type subject = nullptr;
    Type bound = nullptr;
};
ConstraintInfo constraintOf(Decl* constraint);

/// The written members in order, without synthesized ones. Accessors are members of their property or subscript.
Decls membersOf(Decl* decl);
/// The Inheritances of a struct, enum, extension, interface or associated type.
Decls basesOf(Decl* decl);
/// The stored instance fields of a struct in order, without those of its base.
Decls fieldsOf(Decl* structure);
/// The struct that it inherits from, or null.
Type baseStructOf(Type structure);
/// An accessor's are those of its subscript, followed in a setter by the new value.
Decls parametersOf(Decl* callable);
/// `get`, `set` or `ref`, or null.
Decl* accessorOf(Decl* storage, std::string_view which);

/// A value's or a property's type, a function's or a constructor's result, what an alias names, what an
/// extension extends, an Inheritance's base. For a type declaration it is that type.
Type typeOf(Decl* decl);
/// The same with the reference's arguments substituted.
Type typeOf(DeclRef ref);
/// The type of `this` and the meaning of `This` inside the declaration, or null.
Type thisTypeOf(Decl* decl);
Type underlyingTypeOf(Decl* enumeration);
/// The value of an enum case or of a `static const` scalar, which may be symbolic. Null when it is not constant.
const Term* constantOf(Decl* decl);

bool isStatic(const Decl* decl);
bool isField(const Decl* decl);
/// A member of an interface, with or without a default body.
bool isRequirement(const Decl* decl);
/// It has the `no_diff` modifier, or its written type has.
bool isNoDiff(Decl* decl);
/// An `extern` declaration or a global `type_param`, which `link` replaces.
bool isLinkTime(const Decl* decl);
bool isSpecializationConstant(const Decl* decl);
/// A global that the host supplies.
bool isShaderParameter(const Decl* decl);

enum class Visibility : uint8_t { Private, Internal, Public };
Visibility visibilityOf(Decl* decl);

enum class Direction : uint8_t { In, Out, InOut, Ref, ConstRef };

struct SignatureParameter {
    Name name;
    Type type = nullptr;
    Direction direction = Direction::In;
    bool isNoDiff = false;
    /// The written parameter that it comes from, if any.
    Decl* decl = nullptr;
};

struct Signature {
    /// `this`, for a member that is not static or a constructor. It is `InOut` when mutating.
    std::optional<SignatureParameter> self;
    /// A pack parameter is one entry, whose type is a pack.
    std::vector<SignatureParameter> parameters;
    Type result = nullptr;
    bool isResultNoDiff = false;
    /// Null unless it `throws`.
    Type error = nullptr;
};

/// Of a Ref to a function, constructor, subscript or accessor, or of a Forward or a Backward term. In those two,
/// a differentiable `this` becomes the first parameter, and one that is not stays `self`.
Signature signatureOf(const Term* callable);

/// Makes the Decl for a declaration written in a body and appends it to `block`. It lives in the block's unit.
Decl* declareLocal(Decl* block, const syntax::Decl* syntax);
/// Makes a Decl that has no syntax, such as a Block or a temporary. Lookup does not find it.
Decl* makeDecl(Unit& unit, DeclKind kind, Decl* parent, Name name, SourceRange range);
/// Gives a declaration the type that its body or its maker worked out.
void setType(Decl* decl, Type type);

/// A local struct whose one member is the lambda, as the method `operator()`. Lookup sees through it to `block`.
Decl* declareClosure(Decl* block, const syntax::Decl* lambda);
bool isClosure(const Decl* decl);
/// Appends a field that lookup does not find.
Decl* addCapture(Decl* closure, Name name, Type type);
void addConformance(Decl* closure, Type interface);

/// The width of a bit field, which may be symbolic.
const Term* bitWidthOf(Decl* field);
/// The `attribute_syntax` declaration or the user's struct that an attribute names, or null.
Decl* attributeDeclOf(Decl* site, const syntax::Attribute& attribute);

/// Checks the names and the number of arguments, but not the arguments.
void checkStatementAttributes(Decl* site, std::span<const syntax::Attribute> attributes);
/// Resolves the declaration and all inside it but bodies, and reports what is wrong with them, once.
void checkHeader(Decl* decl);

}  // namespace slanglens::sema
