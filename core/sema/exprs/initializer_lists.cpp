#include "sema/exprs/initializer_lists.h"

#include <algorithm>

#include "base/diagnostics/common.h"
#include "base/diagnostics/initialization.h"
#include "base/diagnostics/projects.h"
#include "base/diagnostics/slangc_faults.h"
#include "sema/bit_fields.h"
#include "sema/exprs/construction.h"
#include "sema/exprs/conversions.h"
#include "sema/exprs/expressions.h"
#include "sema/exprs/generics.h"
#include "sema/exprs/memberwise.h"
#include "sema/exprs/numeric_construction.h"
#include "sema/exprs/packs.h"
#include "sema/first_value.h"
#include "syntax/file_tokens.h"

namespace slanglens::sema::exprs {
namespace {

bool isStruct(Type type) {
    return isRefTo(type, DeclKind::Struct) && type->decl->builtin == BuiltinType::NotBuiltin &&
           (!isInLibrary(type->decl) || !fieldsOf(type->decl).empty());
}

/// Such an element never stands for a whole aggregate, though it may convert to one.
bool isSingle(Type type) { return is(type, BuiltinType::Scalar) || !isRefTo(type, DeclKind::Struct); }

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
        return isStruct(type);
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
            if (!rest_.empty()) context_.report(range_, diag::slangcCrashesOnTupleList);
            for (const Type element : pack->arguments) parts.push_back(read(element));
        } else {
            if (const Type base = baseStructOf(type)) parts.push_back(read(base));
            readFields(type, parts);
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
        if (rest_.empty())
            return context_.make(is(componentType(type), BuiltinType::Scalar) ? ExprKind::Zero : ExprKind::Default,
                                 type, range_);
        const Operand& next = rest_.front();
        const bool isValue = next.isValue() && next.type != type && !next.isError();
        if (isValue && isAggregate(type) &&
            (isSingle(next.type) || conversionCost(context_, next, type) >= cost::impossible))
            return readAggregate(type);
        // An `Optional` has no fields to take a scalar, so the element is left over.
        if (isValue && is(type, BuiltinType::Optional) && is(next.type, BuiltinType::Scalar))
            return context_.make(ExprKind::Zero, type, range_);
        rest_ = rest_.subspan(1);
        return coerce(context_, next, type);
    }

    /// Bit fields take one element for each word that they fill.
    void readFields(Type type, std::vector<const Expr*>& parts) {
        BitFieldPacker bits;
        for (Decl* decl : fieldsOf(type->decl)) {
            const DeclRef field = makeRef(decl, type->arguments);
            const syntax::Expr* width = decl->syntax != nullptr ? decl->syntax->bitWidth : nullptr;
            const uint32_t bitCount = width != nullptr ? bitCountOf(decl, width) : 0;
            if (bitCount == 0) bits.finish();
            if (width == nullptr) {
                const Expr* initial = rest_.empty() ? initialValueOf(context_, field, range_) : nullptr;
                if (initial != nullptr && initializerNamesGenericValue(decl))
                    context_.report(range_, diag::slangcCrashesOnGenericDefault);
                parts.push_back(initial != nullptr ? initial : read(typeOf(field)));
            } else if (bitCount > 0 &&
                       bits.add(bitWidth(scalarKindOf(typeOf(field)).value_or(ScalarKind::Int32)), bitCount)) {
                parts.push_back(read(context_.scalar(bits.width > 32 ? ScalarKind::UInt64 : ScalarKind::UInt32)));
            }
        }
    }

    uint32_t bitCountOf(Decl* field, const syntax::Expr* width) {
        Context inField(context_.unit, field);
        const Trial trial(inField);
        return static_cast<uint32_t>(integerValue(toTerm(inField, check(inField, width))).value_or(0));
    }

    const Expr* readNumeric(Type type) {
        const Shape shape = shapeOf(type);
        const Type part =
            shape.isMatrix() ? vectorType(context_.program, shape.component, shape.columns) : shape.component;
        std::vector<const Expr*> parts;
        for (int64_t left = *integerValue(shape.rows); left > 0; --left) parts.push_back(read(part));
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
            // One filler stands for all the rest.
            parts.push_back(read(element));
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

/// slangc lets `{}` pass those by.
bool hasOnlyGenericConstructors(Context& context, Type type) {
    const auto isGeneric = [](const Found& found) { return !ownGenericParameters(found.decl).empty(); };
    return writesConstructor(type) && !isInLibrary(type->decl) &&
           std::ranges::all_of(writtenConstructorsOf(context, type, {}).candidates, isGeneric);
}

/// Until Slang 2025.4 a list filled the fields of any struct, and called none of its constructors.
bool isFilledByOlderSlang(Context& context, Type type, SourceRange range) {
    const syntax::ParsedFile* file = context.site->module != nullptr ? context.site->module->files.front() : nullptr;
    if (file == nullptr || file->tokens == nullptr || file->tokens->release > Release{2025, 4} || !isStruct(type) ||
        isResource(context, type))
        return false;
    context.report(range, diag::olderList, file->tokens->release.text(), type->decl->name);
    return true;
}

/// An array with a pack among its elements.
const Expr* fillFromPacks(Context& context, Type type, Operands elements, SourceRange range) {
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
    const bool holdsPack =
        std::ranges::any_of(elements, [](const Operand& each) { return each.isValue() && isPackTerm(each.type); });
    if (is(type, BuiltinType::Array)) {
        if (elements.empty() && (*type)[1]->kind != TermKind::Unsized)
            return context.make(ExprKind::Default, type, range);
        if (holdsPack) return fillFromPacks(context, type, elements, range);
    } else if (is(type, BuiltinType::Scalar) || !shapeOf(type).isScalar()) {
        if (elements.empty()) return context.make(ExprKind::Zero, type, range);
        if (elements.size() == 1 && elements[0].isList()) return construct(context, type, elements, {}, range);
        if (hasOneConstructorOf(context, type, elements.size()))
            return constructFromPieces(context, type, elements, range);
        const Expr* made = shapeOf(type).isScalar() ? nullptr
                           : elements.size() == 1   ? tryConvertNumber(context, type, elements[0], range)
                                                    : tryConstructFromPieces(context, type, elements, range);
        if (made != nullptr) return made;
    } else if (elements.empty() && is(type, BuiltinType::Optional)) {
        return context.make(ExprKind::Zero, type, range);
    } else if (isStruct(type) && !isInLibrary(type->decl) && writesConstructor(type) &&
               isFilledByOlderSlang(context, type, range)) {
        // The fields are read below.
    } else if (const Expr* made = tryConstructors(context, type, elements, {}, range)) {
        return made;
    } else if (isInterfaceType(type) && elements.empty() && !isFilledAsInC(context, type)) {
        return context.fail(range, diag::emptyInterfaceValue, toString(type));
    } else if (isRefTo(type, DeclKind::Struct) && !isFilledAsInC(context, type) &&
               !isFilledByOlderSlang(context, type, range)) {
        if (isResource(context, type)) return context.fail(range, diag::noInitializerList, toString(type));
        if (!elements.empty() || !hasOnlyGenericConstructors(context, type))
            return reportNoConstructor(context, type, elements, {}, range);
        return context.make(ExprKind::Default, type, range);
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
    if (elements.empty()) return context.make(ExprKind::Default, type, range);
    const size_t room = is(type, BuiltinType::Array) ? 0 : 1;
    if (elements.size() == room) return coerce(context, elements[0], type);
    return context.fail(range, diag::tooManyInitializers, toString(type), room, elements.size());
}

}  // namespace slanglens::sema::exprs
