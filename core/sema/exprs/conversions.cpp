#include "sema/exprs/conversions.h"

#include <algorithm>

#include "sema/conformance.h"
#include "sema/decls/equalities.h"
#include "sema/decls/state.h"
#include "sema/exprs/calls.h"
#include "sema/exprs/casts.h"
#include "sema/exprs/construction.h"
#include "sema/exprs/expressions.h"
#include "sema/exprs/initializer_lists.h"
#include "sema/exprs/lambdas.h"
#include "sema/exprs/members.h"
#include "sema/exprs/overloads.h"
#include "sema/exprs/packs.h"
#include "sema/terms/contrast.h"
#include "sema/type_modifiers.h"
#include "sema/whole_comparisons.h"

namespace slanglens::sema::exprs {
namespace {

/// How a value converts. Finding this builds nothing, since most of the questions come from overload resolution.
struct Conversion {
    enum class Kind : uint8_t {
        Same,
        Numeric,
        Builtin,
        Enum,
        Zero,
        Some,
        Optional,
        Erase,
        Base,
        Contents,
        Tuple,
        Comparison,
        Lambda,
        User
    };
    Cost cost = cost::impossible;
    Kind kind = Kind::Same;
    const Term* witness = nullptr;

    bool exists() const { return cost < cost::impossible; }
};
using Kind = Conversion::Kind;

Conversion findConversion(Context& context, const Expr* value, Type to);

Cost costBetween(Context& context, Type from, Type to) {
    Expr value;
    value.kind = ExprKind::Zero;
    value.type = withoutNoDiff(from);
    return findConversion(context, &value, withoutNoDiff(to)).cost;
}

Conversion plus(Cost inner, Cost extra, Kind kind) {
    return inner < cost::impossible ? Conversion{inner + extra, kind} : Conversion{};
}

/// Whether they differ only in `no_diff`, `row_major` and the like among their arguments.
bool isSameButNoDiff(Type left, Type right) {
    left = withoutNoDiff(left);
    right = withoutNoDiff(right);
    if (differOnlyInTypeModifiers(left, right)) return true;
    if (left->kind != right->kind || (left->kind != TermKind::Pack && !is(left, BuiltinType::Array) &&
                                      !is(left, BuiltinType::Vector) && left->kind != TermKind::Function)) {
        return false;
    }
    return left->decl == right->decl && std::equal(left->arguments.begin(), left->arguments.end(),
                                                   right->arguments.begin(), right->arguments.end(), isSameButNoDiff);
}

Conversion toInterface(Context& context, Type from, Type to) {
    std::vector<Witness> witnesses;
    for (const Type interface : to->kind == TermKind::Conjunction ? to->arguments : Terms(&to, 1)) {
        const Witness witness = findWitness(context.site, from, interface);
        if (witness == nullptr) return {};
        witnesses.push_back(witness);
    }
    if (isInterfaceType(from)) return {cost::toInterface, Kind::Builtin};
    // An opened value prefers the interface that it came from.
    const bool goesBack = from->kind == TermKind::Opened && (*from)[0] == to;
    return {
        goesBack ? 0 : cost::toInterface, Kind::Erase,
        to->kind == TermKind::Conjunction ? intern(context.program, TermKind::Pack, nullptr, witnesses) : witnesses[0]};
}

Conversion toOptional(Context& context, const Expr* value, Type to) {
    if (is(value->type, BuiltinType::None)) return {cost::promotion, Kind::Zero};
    const Type held = withoutNoDiff((*to)[0]);
    if (isSameType(context, value->type, held)) return {cost::promotion, Kind::Some};
    if (!is(value->type, BuiltinType::Optional)) return {};
    return plus(costBetween(context, (*value->type)[0], held), 1, Kind::Optional);
}

Conversion toPointer(Type from, Type to) {
    if (is(from, BuiltinType::NullPointer)) return {cost::promotion, Kind::Zero};
    if (!is(from, BuiltinType::Pointer) || (*from)[2] != (*to)[2]) return {};
    // Access is ordered from writable to immutable, and may only be given up.
    const bool keepsAccess = (*from)[1] == (*to)[1];
    if (!keepsAccess && integerValue((*to)[1]) != 1) return {};
    if (is((*to)[0], BuiltinType::Void)) return {cost::promotion, Kind::Builtin};
    if (!keepsAccess && (*from)[0] == (*to)[0]) return {cost::toReadOnlyPointer, Kind::Builtin};
    return {};
}

Conversion toTuple(Context& context, Type from, Type to) {
    const std::optional<Terms> sources = knownElements(packOf(from));
    const std::optional<Terms> targets = knownElements(packOf(to));
    if (!sources || !targets || sources->size() != targets->size()) return {};
    Cost total = 1;
    for (size_t i = 0; i < sources->size() && total < cost::impossible; ++i) {
        total += costBetween(context, (*sources)[i], (*targets)[i]);
    }
    return plus(total, 0, Kind::Tuple);
}

const Expr* compareAsWholes(Context& context, const Expr* comparison) {
    Group group;
    group.name = Name("operator" + std::string(spelling(static_cast<BinaryOp>(comparison->op))));
    group.candidates = lookup(context.site, group.name);
    return callGroup(context, group, std::array<Operand, 2>{comparison->operands[0], comparison->operands[1]},
                     comparison->range);
}

/// Only its underlying type and `bool` take an enum without a cast.
Conversion fromEnum(Context& context, Type from, Type to) {
    const Shape target = shapeOf(to);
    if (target.isMatrix()) return {};
    const Cost filling = target.isVector() ? cost::scalarToVector : 0;
    if (target.component == withoutEnum(context, from)) return {cost::promotion + filling, Kind::Enum};
    if (target.component == context.boolType()) return {cost::enumToBool + filling, Kind::Enum};
    return {};
}

/// To a vector or a matrix, where one of the component types is generic.
Conversion toOtherComponent(Context& context, Type from, Type to) {
    const Shape source = shapeOf(from);
    const Shape target = shapeOf(to);
    const Family family = familyOf(context, target.component);
    if (target.isMatrix()) return family == Family::Float ? plus(floatFillCost(from), 0, Kind::Numeric) : Conversion{};
    const bool converts = source.hasSizeOf(target) && familyOf(context, source.component) == Family::Float &&
                          (family == Family::Float || family == Family::Integer);
    return converts ? Conversion{cost::general, Kind::Numeric} : Conversion{};
}

Conversion findStructural(Context& context, const Expr* value, Type to) {
    const Type from = value->type;
    switch (builtinOf(to)) {
    case BuiltinType::Optional: return toOptional(context, value, to);
    case BuiltinType::Pointer: return toPointer(from, to);
    case BuiltinType::Array:
        if (is(from, BuiltinType::Array) && isSameButNoDiff((*from)[0], (*to)[0]) &&
            (*to)[1]->kind == TermKind::Unsized) {
            return {cost::toUnsizedArray, Kind::Builtin};
        }
        return {};
    case BuiltinType::String:
    case BuiltinType::NativeString:
        return is(from, BuiltinType::String) || is(from, BuiltinType::NativeString) ? Conversion{1, Kind::Builtin}
                                                                                    : Conversion{};
    default: break;
    }
    if (isInterfaceType(to)) return toInterface(context, from, to);
    if (isPackTerm(to) && isPackTerm(from)) return toTuple(context, from, to);
    if (isEnum(context, from)) return fromEnum(context, from, to);
    if (scalarKindOf(to) == ScalarKind::Bool && is(from, BuiltinType::Pointer))
        return {cost::integerToFloat, Kind::Builtin};
    if (!shapeOf(to).isScalar()) return toOtherComponent(context, from, to);

    if (const DeclRef method = to->kind == TermKind::Function ? closureMethodOf(from) : nullptr) {
        const Type own = functionTypeOf(context.program, signatureOf(method));
        const bool takesSame = std::equal(own->arguments.begin() + 1, own->arguments.end(), to->arguments.begin() + 1,
                                          to->arguments.end());
        if (!takesSame || !fieldsOf(from->decl).empty()) return {};
        return plus(costBetween(context, (*own)[0], (*to)[0]), 1, Kind::Lambda);
    }
    if (isRefTo(to, DeclKind::Struct)) {
        Cost steps = cost::toInterface;
        for (Type base = from; isRefTo(base, DeclKind::Struct) && steps < cost::promotion; ++steps) {
            base = baseStructOf(base);
            if (base == nullptr) break;
            if (base == to) return {steps, Kind::Base};
        }
    }
    return {};
}

const syntax::Attribute* implicitMark(const Decl* constructor) {
    return constructor->attribute(AttributeKind::ImplicitConversion);
}

Group implicitConstructorsOf(Context& context, Type type) {
    Group group = constructorsOf(context, type, {});
    std::erase_if(group.candidates, [](const Found& found) { return implicitMark(found.decl) == nullptr; });
    return group;
}

Conversion findUserConversion(Context& context, const Expr* value, Type to) {
    if (context.isInUserConversion || isInterfaceType(to)) return {};
    // slangc does not look for a constructor that makes a scalar of a generic parameter.
    if (value->type->kind == TermKind::Parameter && is(to, BuiltinType::Scalar)) return {};
    const Group group = implicitConstructorsOf(context, to);
    if (group.candidates.empty()) return {};
    const Override nested(context.isInUserConversion, true);
    const Operand argument(value);
    const OverloadResolver resolver(context, group, {&argument, 1});
    if (resolver.best() == nullptr) return {};
    const syntax::Exprs written = implicitMark(resolver.best()->found.decl)->arguments;
    const bool hasCost = !written.empty() && written[0]->kind == syntax::ExprKind::Literal;
    const Cost own = hasCost ? static_cast<Cost>(std::clamp<int64_t>(written[0]->value.integer(), 0, cost::impossible))
                             : cost::lossy;
    return plus(resolver.best()->cost, own, Kind::User);
}

bool holdsConstants(Type type) {
    return is(type, BuiltinType::ConstantBuffer) || is(type, BuiltinType::ParameterBlock) ||
           is(type, BuiltinType::TextureBuffer);
}

Conversion findConversion(Context& context, const Expr* value, Type to) {
    const Type from = value->type;
    if (from == to || from->hasError || to->hasError) return {0, Kind::Same};
    if (const Cost numeric = numericCost(from, to, value); numeric < cost::impossible) return {numeric, Kind::Numeric};
    if (scalarKindOf(to) == ScalarKind::Bool && comparesWholes(context.site, *value)) return {1, Kind::Comparison};
    if (is(componentType(from), BuiltinType::Scalar) && is(componentType(to), BuiltinType::Scalar) &&
        !from->hasParameters && !to->hasParameters) {
        return {};
    }
    if (isSameButNoDiff(from, to)) return {0, Kind::Builtin};
    if (const Conversion structural = findStructural(context, value, to); structural.exists()) return structural;
    if (holdsConstants(from)) {
        const Conversion contents = plus(costBetween(context, (*from)[0], to), cost::dereference, Kind::Contents);
        if (contents.exists()) return contents;
    }
    if (from->hasParameters || to->hasParameters) {
        const Type equalFrom = equalTypeOf(context, from);
        const Type equalTo = equalTypeOf(context, to);
        const bool isElement = from->kind == TermKind::Each || from->kind == TermKind::PackQuery ||
                               to->kind == TermKind::Each || to->kind == TermKind::PackQuery;
        if (isElement ? equalFrom == equalTo : areEquated(context.site, from, to)) return {1, Kind::Builtin};
        // A number may change its shape too, but not its kind.
        const bool keepsKind = equalFrom != equalTo && componentType(equalFrom) == componentType(equalTo);
        const Cost numeric = keepsKind ? numericCost(equalFrom, equalTo, value) : cost::impossible;
        if (numeric < cost::impossible) return {numeric + 1, Kind::Builtin};
    }
    return findUserConversion(context, value, to);
}

/// `!n` has the type of `n`, but is no more than the `bool` inside.
const Expr* truthIn(const Expr* value) {
    const bool isTruth = value->kind == ExprKind::Convert && !value->isMutable &&
                         scalarKindOf(componentType(value->operands[0]->type)) == ScalarKind::Bool &&
                         is(componentType(value->type), BuiltinType::Scalar);
    return isTruth ? value->operands[0] : nullptr;
}

void warnIfLossy(Context& context, const Expr* value, Type to) {
    if (truthIn(value) != nullptr) return;
    const std::optional<ScalarKind> source = scalarKindOf(componentType(value->type));
    const std::optional<ScalarKind> target = scalarKindOf(componentType(to));
    const bool areKnown = source && target;
    if (areKnown ? scalarCost(*source, *target) < cost::lossy
                 : isSameType(context, componentType(value->type), componentType(to)))
        return;
    const Term* constant = areKnown ? foldConstant(context.program, value) : nullptr;
    if (constant != nullptr && constant->kind == TermKind::Constant) {
        const Scalar known = convert(constant->value, *source);
        if (isFloat(*target) || fitsIn(known, *target)) return;
        if (isInteger(*source) && isInteger(*target)) {
            // A pattern of bits that fits either way, such as -1 or 0xFF, is taken as meant.
            const int64_t limit = int64_t{1} << std::min(bitWidth(*target), 62U);
            if (known.integer() >= limit || known.integer() < -limit / 2) {
                context.report(value->range, diag::constantOverflow, known.toString(), toString(to));
            }
            return;
        }
    }
    context.report(value->range, diag::lossyConversion, toString(value->type), toString(to));
}

const Expr* convertOptional(Context& context, const Expr* value, Type to) {
    const SourceRange range = value->range;
    Decl* temporary = context.makeTemporary(value->type, range);
    const Expr* held = context.local(temporary, value->type, range);
    const Expr* hasValue = toValue(context, memberOfValue(context, held, Name("hasValue"), {}, range));
    const Expr* inner = coerce(context, memberOfValue(context, held, Name("value"), {}, range), (*to)[0]);
    const Expr* some = context.make(ExprKind::Some, to, range, {inner});
    const Expr* none = context.make(ExprKind::Zero, to, range);
    return context.let(temporary, context.readOnly(value),
                       context.make(ExprKind::Conditional, to, range, {hasValue, some, none}));
}

const Expr* convertTuple(Context& context, const Expr* value, Type to) {
    Decl* temporary = context.makeTemporary(value->type, value->range);
    const Expr* held = context.local(temporary, value->type, value->range);
    std::vector<const Expr*> elements;
    for (const Type element : packOf(to)->arguments) {
        elements.push_back(coerce(context, elementOf(context, held, elements.size(), value->range), element));
    }
    return context.let(temporary, context.readOnly(value),
                       context.make(ExprKind::Aggregate, to, value->range, elements));
}

const Expr* apply(Context& context, const Conversion& conversion, const Expr* value, Type to) {
    const SourceRange range = value->range;
    switch (conversion.kind) {
    case Kind::Same: return value;
    case Kind::Numeric: warnIfLossy(context, value, to); return convertBuiltin(context, value, to);
    case Kind::Builtin: return convertBuiltin(context, value, to);
    case Kind::Enum:
        return convertBuiltin(context, convertBuiltin(context, value, withoutEnum(context, value->type)), to);
    case Kind::Zero: return context.make(ExprKind::Zero, to, range);
    case Kind::Some: return context.make(ExprKind::Some, to, range, {coerce(context, value, (*to)[0])});
    case Kind::Optional: return convertOptional(context, value, to);
    case Kind::Erase: {
        Expr* erased = context.make(ExprKind::Erase, to, range, {value});
        erased->term = conversion.witness;
        return erased;
    }
    case Kind::Base: return toBase(context, value, to);
    case Kind::Contents: return coerce(context, dereference(context, value, range), to);
    case Kind::Tuple: return convertTuple(context, value, to);
    case Kind::Comparison: return compareAsWholes(context, value);
    case Kind::Lambda: return convertBuiltin(context, withResultType(context, value, (*to)[0]), to);
    case Kind::User: {
        const Override nested(context.isInUserConversion, true);
        const Operand argument(value);
        return callGroup(context, implicitConstructorsOf(context, to), {&argument, 1}, range);
    }
    }
    return value;
}

}  // namespace

Cost conversionCost(Context& context, const Operand& from, Type to) {
    to = withoutNoDiff(to);
    if (from.isValue()) return findConversion(context, from.value, to).cost;
    const Trial trial(context);
    coerce(context, from, to);
    return trial.failed() ? cost::impossible : 0;
}

const Expr* coerce(Context& context, const Operand& from, Type to) {
    to = withoutNoDiff(to);
    if (from.isList()) return initializeFromList(context, to, from.elements(), from.range);
    if (from.isGroup() && to->kind == TermKind::Function) {
        if (const Expr* function = tryFunctionValue(context, *from.group, to, from.range)) return function;
    }
    const Expr* value = toValue(context, from);
    const Conversion conversion = findConversion(context, value, to);
    if (conversion.exists()) return apply(context, conversion, value, to);

    if (to->hasOpened && (value->type->hasOpened || isInterfaceType(value->type)))
        return context.fail(from.range, diag::typeMismatch, toStringBeside(to, value->type),
                            toStringBeside(value->type, to),
                            "; they come from interface values that may hold different types");
    if (to == context.boolType() && !shapeOf(value->type).isScalar() && componentType(value->type) == to)
        return context.fail(from.range, diag::typeMismatch, toString(to), toString(value->type),
                            "; put it in 'any(...)' or 'all(...)'");
    bool castWorks = false;
    if (isNumeric(context, to) || isRefTo(to, DeclKind::Enum) || is(to, BuiltinType::Pointer)) {
        castWorks = hasBuiltinCast(context, value->type, to);
    }
    return context.fail(from.range, diag::typeMismatch, toStringBeside(to, value->type),
                        toStringBeside(value->type, to), castWorks ? "; a cast would convert it" : "");
}

const Expr* coerceCondition(Context& context, const Operand& from) {
    if (from.isValue() && is(from.type, BuiltinType::Scalar)) {
        return convertBuiltin(context, from.value, context.boolType());
    }
    return coerce(context, from, context.boolType());
}

const Expr* convertBuiltin(Context& context, const Expr* value, Type to) {
    if (value->type == to || value->type->hasError) return value;
    if (const Expr* truth = truthIn(value); truth != nullptr && truth->type == to) return truth;
    if (value->kind == ExprKind::Literal) {
        if (const std::optional<ScalarKind> kind = scalarKindOf(componentType(to))) {
            value = context.literal(convert(value->value, *kind), value->range);
            if (value->type == to) return value;
        }
    }
    if (value->kind == ExprKind::String && (is(to, BuiltinType::String) || is(to, BuiltinType::NativeString))) {
        Expr* text = context.copy(value);
        text->type = to;
        return text;
    }
    Expr* converted = context.make(ExprKind::Convert, to, value->range, {value});
    converted->isMutable = value->isMutable && isSameType(context, value->type, to);
    return converted;
}

const Expr* toBase(Context& context, const Expr* value, Type to) {
    while (value->type != to) {
        const Type base = isRefTo(value->type, DeclKind::Struct) ? baseStructOf(value->type) : nullptr;
        if (base == nullptr) return nullptr;
        Expr* part = context.make(ExprKind::Base, base, value->range, {value});
        part->isMutable = value->isMutable;
        value = part;
    }
    return value;
}

bool isSameType(Context& context, Type left, Type right) {
    if (isSameButNoDiff(left, right)) return true;
    return (left->hasParameters || right->hasParameters) && equalTypeOf(context, left) == equalTypeOf(context, right);
}

Type equalTypeOf(Context& context, Type type) {
    // What a constraint says of a pack's elements holds for any of them.
    const Term* pack = type->kind == TermKind::Each ? (*type)[0] : type;
    if (pack->kind == TermKind::PackQuery && !isPackTerm(type)) {
        while (pack->kind == TermKind::PackQuery) pack = (*pack)[0];
        const Type element = makeTerm(context.program, TermKind::Each, {&pack, 1});
        const Type equal = applyEqualities(context.site, element);
        if (equal != element) return equal;
    }
    return applyEqualities(context.site, type);
}

const Expr* placeholder(Context& context, Type type) {
    Expr* value = context.scratch.make<Expr>();
    value->kind = ExprKind::Zero;
    value->type = withoutNoDiff(type);
    value->isMutable = true;
    return value;
}

}  // namespace slanglens::sema::exprs
