#include "sema/exprs/initializer_lists.h"

#include <algorithm>

#include "base/diagnostics/common.h"
#include "sema/exprs/calls.h"
#include "sema/exprs/construction.h"
#include "sema/exprs/conversions.h"
#include "sema/exprs/expressions.h"
#include "sema/exprs/overloads.h"
#include "sema/exprs/packs.h"

namespace slanglens::sema::exprs {
namespace {

bool hasWrittenConstructorWithParameters(Context& context, Type type) {
    const LookupResult constructors = constructorsOf(context, type, {}).candidates;
    return std::any_of(constructors.begin(), constructors.end(), [](const Found& found) {
        return !found.decl->isSynthesized && found.decl->parent->kind == DeclKind::Struct &&
               !parametersOf(found.decl).empty();
    });
}

bool isResource(Context& context, Type type) {
    if (!isRefTo(type, DeclKind::Struct) || type->decl->attribute("__type") == nullptr ||
        context.site->module == context.program.core())
        return false;
    const Decls bases = basesOf(type->decl);
    return std::any_of(bases.begin(), bases.end(), [](Decl* base) {
        return typeOf(base)->decl != nullptr && typeOf(base)->decl->name == "IOpaqueDescriptor";
    });
}

/// Whether a field of the type can be left out of a list.
bool hasZero(Context& context, Type type) {
    while (is(type, BuiltinType::Array)) type = (*type)[0];
    if (isInterfaceType(type)) return context.version() < LanguageVersion::V2026;
    return !isResource(context, type) && !is(type, BuiltinType::DifferentialPair);
}

bool hasBaseWithConstructor(Context& context, Type type) {
    const Type base = baseStructOf(type);
    const LookupResult constructors = base != nullptr ? constructorsOf(context, base, {}).candidates : LookupResult();
    return std::any_of(constructors.begin(), constructors.end(), [](const Found& found) {
        return !found.decl->isSynthesized && found.decl->parent->kind == DeclKind::Struct;
    });
}

/// A struct that a list fills field by field, as in C.
bool isPlainStruct(Context& context, Type type) {
    if (!isRefTo(type, DeclKind::Struct) || type->decl->builtin != BuiltinType::NotBuiltin) return false;
    const Decls fields = fieldsOf(type->decl);
    if (fields.empty() && type->decl->module == context.program.core()) return false;
    if (hasBaseWithConstructor(context, type)) return false;
    const bool hasOneVisibility = std::all_of(fields.begin(), fields.end(), [&](Decl* field) {
        return visibilityOf(field) == visibilityOf(fields[0]) && visibilityOf(field) != Visibility::Private &&
               (type->decl->isSynthesized || hasZero(context, typeOf(field)));
    });
    return hasOneVisibility && !hasWrittenConstructorWithParameters(context, type);
}

/// Takes elements from the front of a list to fill a value, opening nested aggregates where braces are left out.
class ListReader {
public:
    ListReader(Context& context, Operands elements, SourceRange range)
        : context_(context), rest_(elements), range_(range) {}

    size_t remaining() const { return rest_.size(); }

    bool isAggregate(Type type) {
        const Shape shape = shapeOf(type);
        if (!shape.isScalar()) return shape.componentCount().has_value();
        if (is(type, BuiltinType::Array)) return (*type)[1]->kind == TermKind::Unsized || integerValue((*type)[1]);
        if (const Term* pack = packOf(type)) return knownElements(pack).has_value();
        return isPlainStruct(context_, type);
    }

    const Expr* readAggregate(Type type) {
        const Override depth(context_.depth, context_.depth + 1);
        if (context_.depth > nestingLimit) return giveUp("the nesting of this type", nestingLimit);
        // Structs with nothing in them take no element, however many of them there are.
        constexpr int64_t fieldLimit = 100'000;
        openedInVain_ = std::exchange(lastRemaining_, rest_.size()) == rest_.size() ? openedInVain_ + 1 : 0;
        if (openedInVain_ > fieldLimit) return giveUp("the number of fields in a struct, with nested ones", fieldLimit);
        const Term* length = is(type, BuiltinType::Array) ? (*type)[1] : shapeOf(type).rows;
        constexpr int64_t lengthLimit = 1 << 20;
        if (integerValue(length).value_or(0) > lengthLimit)
            return giveUp("the length of an initialized array", lengthLimit);
        if (!shapeOf(type).isScalar()) return readNumeric(type);
        if (is(type, BuiltinType::Array)) return readArray(type);
        std::vector<const Expr*> parts;
        if (const Term* pack = packOf(type)) {
            for (const Type element : pack->arguments) parts.push_back(read(element));
        } else {
            if (const Type base = baseStructOf(type)) parts.push_back(read(base));
            for (Decl* field : fieldsOf(type->decl)) parts.push_back(readField(makeRef(field, type->arguments)));
        }
        return context_.make(ExprKind::Aggregate, type, range_, parts);
    }

private:
    const Expr* giveUp(std::string_view what, int64_t limit) {
        rest_ = {};
        return context_.fail(range_, diag::limitExceeded, what, limit);
    }

    const Expr* read(Type type) {
        type = withoutNoDiff(type);
        if (rest_.empty()) {
            const Expr* made = tryDefaultConstructor(context_, type, range_);
            const ExprKind kind = is(componentType(type), BuiltinType::Scalar) ? ExprKind::Zero : ExprKind::Default;
            return made != nullptr ? made : context_.make(kind, type, range_);
        }
        const Operand& next = rest_.front();
        if (next.isValue() && next.type != type && !next.isError() && isAggregate(type) &&
            (is(next.type, BuiltinType::Scalar) || conversionCost(context_, next, type) >= cost::impossible)) {
            return readAggregate(type);
        }
        if (next.isValue() && isRefTo(type, DeclKind::Struct) && type->decl->module != context_.program.core() &&
            conversionCost(context_, next, type) >= cost::impossible) {
            // A struct with constructors takes as many elements as it has fields.
            const Operands taken = rest_.first(std::clamp<size_t>(fieldsOf(type->decl).size(), 1, rest_.size()));
            rest_ = rest_.subspan(taken.size());
            return initializeFromList(context_, type, taken, next.range);
        }
        rest_ = rest_.subspan(1);
        return coerce(context_, next, type);
    }

    const Expr* readField(DeclRef field) {
        if (!rest_.empty() || field->decl->syntax == nullptr || field->decl->syntax->initializer == nullptr) {
            return read(typeOf(field));
        }
        Expr* initial = context_.make(ExprKind::DefaultArgument, typeOf(field), range_);
        initial->decl = field->decl;
        initial->term = field;
        return initial;
    }

    const Expr* readNumeric(Type type) {
        const Shape shape = shapeOf(type);
        const Type part =
            shape.isMatrix() ? vectorType(context_.program, shape.component, shape.columns) : shape.component;
        std::vector<const Expr*> parts;
        for (int64_t left = *integerValue(shape.rows); left > 0;) {
            const bool isVectorInVector = shape.isVector() && !rest_.empty() && rest_[0].isValue() &&
                                          shapeOf(rest_[0].type).isVector() &&
                                          shapeOf(rest_[0].type).componentCount().value_or(left + 1) <= left;
            parts.push_back(read(isVectorInVector ? withComponent(context_.program, rest_[0].type, part) : part));
            left -= isVectorInVector ? shapeOf(parts.back()->type).componentCount().value_or(1) : 1;
        }
        return context_.make(ExprKind::Construct, type, range_, parts);
    }

    const Expr* readArray(Type type) {
        const Type element = (*type)[0];
        const std::optional<int64_t> length = integerValue((*type)[1]);
        std::vector<const Expr*> parts;
        while (!rest_.empty() && (!length || static_cast<int64_t>(parts.size()) < *length)) {
            const size_t before = rest_.size();
            parts.push_back(read(element));
            if (!length && rest_.size() == before) break;
        }
        if (!length) {
            type =
                arrayType(context_.program, element, makeInteger(context_.program, static_cast<int64_t>(parts.size())));
        } else if (static_cast<int64_t>(parts.size()) < *length) {
            // One filler stands for all the rest, unless it calls a constructor.
            const Expr* filler = read(element);
            const bool isImplied = filler->kind == ExprKind::Zero || filler->kind == ExprKind::Default;
            parts.resize(isImplied ? parts.size() + 1 : static_cast<size_t>(*length), filler);
        }
        return context_.make(ExprKind::Aggregate, type, range_, parts);
    }

    Context& context_;
    Operands rest_;
    SourceRange range_;
    /// How many aggregates have been opened since an element was last taken.
    int64_t openedInVain_ = 0;
    size_t lastRemaining_ = 0;
};

const Expr* tryConstructor(Context& context, Type type, Operands elements, SourceRange range) {
    Group constructors = constructorsOf(context, type, {});
    // For a plain struct the synthesized ones do what reading the list does.
    if (isPlainStruct(context, type) && baseStructOf(type) == nullptr &&
        elements.size() >= fieldsOf(type->decl).size()) {
        std::erase_if(constructors.candidates, [](const Found& found) { return found.decl->isSynthesized; });
    }
    std::erase_if(constructors.candidates, [&](const Found& found) {
        return !found.isAccessible || (isRequirement(found.decl) && isRefTo(type, DeclKind::Struct));
    });
    const OverloadResolver resolver(context, constructors, elements);
    if (resolver.best() == nullptr) return nullptr;
    // Building the call converts each element again, which in nested lists would double the work at every level.
    if (context.isOnTrial()) return context.make(ExprKind::Zero, type, range);
    return buildCall(context, constructors, *resolver.best(), elements, range);
}

/// An array whose length is generic, from a pack or from a list that may be shorter.
const Expr* fillGenericArray(Context& context, Type type, Operands elements, SourceRange range) {
    std::vector<const Expr*> parts;
    for (const Operand& element : elements) {
        const bool isPack = element.isValue() && isPackTerm(element.type);
        parts.push_back(isPack ? element.value : coerce(context, element, (*type)[0]));
    }
    return context.make(ExprKind::Aggregate, type, range, parts);
}

}  // namespace

const Expr* initializeFromList(Context& context, Type type, Operands elements, SourceRange range) {
    if (type->hasError) return context.error(range);
    const bool isArray = is(type, BuiltinType::Array);
    const bool isNumber = is(componentType(type), BuiltinType::Scalar) || !shapeOf(type).isScalar();
    if (elements.size() == 1 && elements[0].isValue() && elements[0].type == type) return elements[0].value;
    if (isNumber) {
        if (elements.empty()) return context.make(ExprKind::Zero, type, range);
        if (const Expr* numeric = tryConstructNumeric(context, type, elements, range)) return numeric;
    } else if (isArray) {
        if (elements.empty() && (*type)[1]->kind != TermKind::Unsized)
            return context.make(ExprKind::Default, type, range);
        const bool holdsPack = std::any_of(elements.begin(), elements.end(),
                                           [](const Operand& each) { return each.isValue() && isPackTerm(each.type); });
        if (holdsPack || !ListReader(context, {}, range).isAggregate(type)) {
            return fillGenericArray(context, type, elements, range);
        }
    } else if (!isInterfaceType(type)) {
        if (const Expr* constructed = tryConstructor(context, type, elements, range)) return constructed;
    }

    ListReader reader(context, elements, range);
    if (reader.isAggregate(type)) {
        const Expr* value = reader.readAggregate(type);
        if (reader.remaining() > 0) {
            context.report(range, diag::tooManyInitializers, toString(type), elements.size() - reader.remaining(),
                           elements.size());
        }
        return value;
    }
    const bool isUsersStruct = isRefTo(type, DeclKind::Struct) && type->decl->module != context.program.core();
    if (isUsersStruct && hasWrittenConstructorWithParameters(context, type)) {
        // Inside the struct, `this = {}` is how a constructor starts from zero.
        if (elements.empty() && thisTypeOf(context.site) == type) return context.make(ExprKind::Default, type, range);
        if (context.isOnTrial()) return context.fail(range, diag::noInitializerList, type->decl->name);
        return callGroup(context, constructorsOf(context, type, {}), elements, range);
    }
    if (isUsersStruct && hasBaseWithConstructor(context, type) && thisTypeOf(context.site) != type) {
        return context.fail(range, diag::noInitializerList, toString(type));
    }
    const Decls fields = isUsersStruct ? fieldsOf(type->decl) : Decls();
    const LookupResult constructors = constructorsOf(context, type, {}).candidates;
    const bool hasUsableConstructor = std::any_of(constructors.begin(), constructors.end(), [](const Found& found) {
        return found.isAccessible && !isRequirement(found.decl) && !parametersOf(found.decl).empty();
    });
    const bool needsEveryField =
        std::any_of(fields.begin(), fields.end(), [&](Decl* field) { return !hasZero(context, typeOf(field)); });
    if (needsEveryField || (isUsersStruct && !elements.empty() && hasUsableConstructor &&
                            visibilityOf(fields.empty() ? type->decl : fields[0]) != Visibility::Private)) {
        return context.fail(range, diag::noOverload, toString(type), describe(elements));
    }
    if (elements.empty() && isInterfaceType(type) && !hasZero(context, type))
        return context.fail(range, diag::emptyInterfaceValue, toString(type));
    if (elements.empty() && !isResource(context, type)) return context.make(ExprKind::Default, type, range);
    if (isUsersStruct || elements.empty()) return context.fail(range, diag::noInitializerList, toString(type));
    if (elements.size() == 1) return coerce(context, elements[0], type);
    return context.fail(range, diag::tooManyInitializers, toString(type), 1, elements.size());
}

}  // namespace slanglens::sema::exprs
