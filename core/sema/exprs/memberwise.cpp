#include "sema/exprs/memberwise.h"

#include <algorithm>

#include "base/diagnostics/common.h"
#include "base/diagnostics/initialization.h"
#include "sema/exprs/calls.h"
#include "sema/exprs/construction.h"
#include "sema/exprs/conversions.h"
#include "sema/exprs/expressions.h"
#include "sema/first_value.h"

namespace slanglens::sema::exprs {
namespace {

constexpr int64_t fieldLimit = 100'000;

bool isStruct(Type type) { return isRefTo(type, DeclKind::Struct) && type->decl->builtin == BuiltinType::NotBuiltin; }

bool isHidden(Decl* field) { return visibilityOf(field) < visibilityOf(field->parent); }

/// It goes by the fields' declared types, so a generic parameter counts as plain whatever its argument.
struct PlainnessSearch {
    Context& context;
    HashSet<const Decl*> seen = {};
    bool metGeneric = false;

    bool isPlain(Type start) {
        std::vector<Type> pending{start};
        while (!pending.empty()) {
            const Type type = withoutNoDiff(pending.back());
            pending.pop_back();
            metGeneric = metGeneric || type->hasParameters;
            if (is(type, BuiltinType::Array) || is(type, BuiltinType::Tuple)) pending.push_back((*type)[0]);
            if (type->kind == TermKind::Pack)
                pending.insert(pending.end(), type->arguments.begin(), type->arguments.end());
            if (isInterfaceType(type) && context.version() >= LanguageVersion::V2026) return false;
            if (!isRefTo(type, DeclKind::Struct) || isBuiltinValue(type) || !seen.insert(type->decl).second) continue;
            if (writesConstructor(type) || baseStructOf(type) != nullptr || isResource(context, type)) return false;
            for (Decl* field : fieldsOf(type->decl)) {
                if (isHidden(field)) return false;
                pending.push_back(typeOf(field));
            }
        }
        return true;
    }
};

void collectFields(Type type, std::vector<DeclRef>& fields) {
    if (const Type base = baseStructOf(type)) collectFields(base, fields);
    for (Decl* field : fieldsOf(type->decl)) fields.push_back(makeRef(field, type->arguments));
}

}  // namespace

bool isResource(Context& context, Type type) {
    if (!isRefTo(type, DeclKind::Struct) || !type->decl->has(AttributeKind::OpaqueType) || isInLibrary(context.site))
        return false;
    return std::ranges::any_of(basesOf(type->decl),
                               [](Decl* base) { return is(typeOf(base), KnownType::IOpaqueDescriptor); });
}

bool writesConstructor(Type type) {
    return isRefTo(type, DeclKind::Struct) && std::ranges::any_of(membersOf(type->decl), [](const Decl* member) {
               return member->kind == DeclKind::Constructor;
           });
}

bool isFilledAsInC(Context& context, Type type) { return PlainnessSearch{context}.isPlain(type); }

const Expr* initialValueOf(Context& context, DeclRef field, SourceRange range) {
    const Expr* first = firstValueOf(field->decl);
    if (first == nullptr) return nullptr;
    if (field->decl->syntax->initializer == nullptr) return tryDefaultConstructor(context, typeOf(field), range);
    if (mentionsThis(first)) return context.fail(range, diag::initializerReadsField, field->decl->name);
    Expr* initial = context.make(ExprKind::DefaultArgument, withoutNoDiff(typeOf(field)), range);
    initial->decl = field->decl;
    initial->term = field;
    return initial;
}

Memberwise::Memberwise(Context& context, Type type) : context_(context), type_(type) {
    if (!isRefTo(type, DeclKind::Struct)) return;
    for (const Found& found : constructorsOf(context, type, {}).candidates) {
        if (!found.decl->isSynthesized || found.decl->parent != type->decl) continue;
        if (!exists() || parametersOf(found.decl).size() > parametersOf(constructor_.decl).size()) constructor_ = found;
    }
    if (!exists()) return;
    std::vector<DeclRef> all;
    collectFields(type, all);
    const Decls parameters = parametersOf(constructor_.decl);
    for (const DeclRef field : all) {
        const Decl* next = fields_.size() < parameters.size() ? parameters[fields_.size()] : nullptr;
        if (next != nullptr && next->name == field->decl->name && next->range == field->decl->range)
            fields_.push_back(field);
    }
    const auto isLeftUnset = [](DeclRef field) {
        return isHidden(field->decl) && firstValueOf(field->decl) == nullptr;
    };
    const auto hasInitializer = [](DeclRef field) { return firstValueOf(field->decl) != nullptr; };
    if (fields_.empty() && std::ranges::any_of(all, isLeftUnset) && std::ranges::none_of(all, hasInitializer))
        constructor_ = {};
}

Type Memberwise::firstType() const { return fields_.empty() ? nullptr : withoutNoDiff(typeOf(fields_[0])); }

Cost Memberwise::costOf(Operands arguments, SourceRange range) const {
    if (!exists() || arguments.size() > fields_.size()) return cost::impossible;
    Cost total = 0;
    for (size_t index = 0; index < arguments.size() && total < cost::impossible; ++index) {
        if (!arguments[index].isList()) total += conversionCost(context_, arguments[index], typeOf(fields_[index]));
    }
    const Trial trial(context_);
    std::vector<const Expr*> values(arguments.size());
    int64_t budget = fieldLimit;
    return total < cost::impossible && complete(values, range, budget) ? total : cost::impossible;
}

const Expr* Memberwise::call(Operands arguments, SourceRange nameRange, SourceRange range) const {
    if (!exists()) {
        return context_.fail(range,
                             isStruct(type_) && baseStructOf(type_) == nullptr && !fieldsOf(type_->decl).empty()
                                 ? diag::noMemberwiseConstructor
                                 : diag::noInitializerList,
                             toString(type_));
    }
    std::vector<const Expr*> values(arguments.size());
    int64_t budget = fieldLimit;
    if (arguments.size() > fields_.size() || !complete(values, range, budget)) {
        if (budget < 0)
            return context_.fail(range, diag::limitExceeded, "the number of fields in a struct, with nested ones",
                                 fieldLimit);
        Diagnostic& diagnostic = context_.report(range, diag::noOverload, toString(type_), describe(arguments));
        if (values.size() < fields_.size()) diagnostic.note(fields_[values.size()]->decl->range, "this needs a value");
        return context_.make(ExprKind::Error, type_, range);
    }
    for (size_t index = 0; index < arguments.size(); ++index)
        values[index] = coerce(context_, arguments[index], typeOf(fields_[index]));
    return build(values, nameRange, range);
}

bool Memberwise::complete(std::vector<const Expr*>& values, SourceRange range, int64_t& budget) const {
    const Override depth(context_.depth, context_.depth + 1);
    if (context_.depth > nestingLimit) budget = -1;
    while (values.size() < fields_.size()) {
        const Expr* value = --budget >= 0 ? missingValue(fields_[values.size()], range, budget) : nullptr;
        if (value == nullptr) return false;
        values.push_back(value);
    }
    return true;
}

const Expr* Memberwise::missingValue(DeclRef field, SourceRange range, int64_t& budget) const {
    if (const Expr* initial = initialValueOf(context_, field, range)) return initial;
    const Type declared = withoutNoDiff(typeOf(field->decl));
    const Type type = withoutNoDiff(typeOf(field));
    // The constructor is written once for all arguments, so it knows nothing of the initializers inside them.
    Type innermost = declared;
    while (is(innermost, BuiltinType::Array)) innermost = (*innermost)[0];
    if (is(componentType(innermost), BuiltinType::Scalar) || is(declared, BuiltinType::Optional) ||
        (innermost->hasParameters && !isRefTo(innermost, DeclKind::Struct)))
        return context_.make(ExprKind::Zero, type, range);
    PlainnessSearch search{context_};
    if (search.isPlain(declared) && (!search.metGeneric || !isStruct(declared)))
        return context_.make(ExprKind::Default, type, range);
    if (writesConstructor(declared)) return tryDefaultConstructor(context_, type, range);
    const Memberwise inner(context_, type);
    std::vector<const Expr*> values;
    if (!inner.exists() || !inner.complete(values, range, budget))
        return isFilledAsInC(context_, declared) ? context_.make(ExprKind::Default, type, range) : nullptr;
    return inner.build(values, {}, range);
}

const Expr* Memberwise::build(const std::vector<const Expr*>& values, SourceRange nameRange, SourceRange range) const {
    if (!nameRange.valid() && baseStructOf(type_) == nullptr && fields_.size() == fieldsOf(type_->decl).size())
        return context_.make(ExprKind::Aggregate, type_, range, values);
    Group group;
    group.name = type_->decl->name;
    group.nameRange = nameRange;
    group.candidates.push_back(constructor_);
    return callGroup(context_, group, std::vector<Operand>(values.begin(), values.end()), range);
}

}  // namespace slanglens::sema::exprs
