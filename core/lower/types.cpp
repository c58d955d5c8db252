#include "lower/types.h"

#include <algorithm>
#include <array>
#include <functional>

#include "base/diagnostics/target_rules.h"
#include "base/target_info.h"
#include "layout/type_layout.h"
#include "lower/annotations.h"
#include "lower/constants.h"
#include "lower/padding.h"
#include "sema/bit_fields.h"
#include "sema/body.h"
#include "sema/differentiation.h"
#include "sema/types.h"

namespace slanglens::lower {
namespace {

using sema::BuiltinType;
using sema::TermKind;

constexpr unsigned typeNestingLimit = 128;
constexpr int64_t fieldLimit = 100'000;

ScalarKind machineKind(ScalarKind kind) {
    if (kind == ScalarKind::IntPtr) return ScalarKind::Int64;
    return kind == ScalarKind::UIntPtr ? ScalarKind::UInt64 : kind;
}

std::optional<ir::OpaqueKind> findOpaque(std::string_view name) {
#define OPAQUE_TYPE(kind) \
    if (name == #kind) return ir::OpaqueKind::kind;
#include "ir/opaque_types.def"
#undef OPAQUE_TYPE
    return std::nullopt;
}

/// A texture's `format` argument counts in Slang's list of formats, which has SPIR-V's in another order.
int64_t spirvImageFormat(int64_t format) {
    static constexpr auto numbers =
        std::to_array<uint8_t>({0,  1,  2,  6,  7,  8,  3,  9,  10, 11, 4,  12, 13, 14, 15, 16, 5,  17, 18, 19, 20,
                                21, 22, 23, 25, 26, 27, 24, 28, 29, 30, 31, 34, 32, 35, 36, 37, 33, 38, 39, 40, 41});
    return format >= 0 && format < std::ssize(numbers) ? numbers[static_cast<size_t>(format)] : 0;
}

uint32_t dimension(Context& context, sema::Type type, size_t index, int64_t least) {
    const auto value = evaluate(context, (*type)[index], sema::is(type, BuiltinType::Array));
    if (!value) context.fail(diag::notConstantHere, "the size of '" + sema::toString(type) + "'");
    if (value->integer() < least || value->integer() > INT32_MAX) {
        context.fail(diag::invalidInstanceType, sema::toString(type), "its size is out of range");
    }
    return static_cast<uint32_t>(value->integer());
}

ScalarKind componentOf(Context& context, sema::Type type) {
    const ir::Type* element = context.types.lower((*type)[0]);
    if (!element->is(ir::TypeKind::Scalar)) {
        context.fail(diag::invalidInstanceType, sema::toString(type), "its components must be scalars");
    }
    return element->scalar;
}

/// The library numbers its address spaces as the IR does. A generic pointer counts as a device pointer.
ir::AddressSpace spaceOf(Context& context, sema::Type pointer) {
    const auto space = static_cast<ir::AddressSpace>(integerOf(context, (*pointer)[2], "a pointer's address space"));
    return space == ir::AddressSpace::Function ? ir::AddressSpace::Device : space;
}

bool holdsAny(const ir::Type* type, const std::function<bool(const ir::Type*)>& test) {
    if (type->is(ir::TypeKind::Array)) return holdsAny(type->element, test);
    return test(type) || std::any_of(type->fields.begin(), type->fields.end(),
                                     [&](const ir::Field& field) { return holdsAny(field.type, test); });
}

/// What a pointer points to, once its layout argument has moved the parts.
const ir::Type* laidOutTarget(Context& context, sema::Type pointer, const ir::Type* target,
                              const std::function<bool(const ir::Type*)>& isUnfinished) {
    const int64_t asked = integerAttribute(context, (*pointer)[3]->decl, {}, AttributeKind::TypeValue).value_or(0);
    if (asked == 0 || target->is(ir::TypeKind::Void)) return target;
    const layout::Rules rules =
        layout::rulesFor(context.module.opaqueType(ir::OpaqueKind::StructuredBuffer, target, {asked}), Target::Spirv);
    if (rules == layout::Rules::Scalar) return target;
    if (holdsAny(target, isUnfinished))
        context.fail(diag::unsupported, "a pointer with a layout inside its own target");
    const ir::Type* padded = paddedTarget(context, target, rules);
    if (padded == target) return target;
    // The other targets lay out what a pointer reaches by rules of their own.
    const Target output = context.request.target;
    const bool isNatural = infoOf(output).hasVulkanLayouts();
    if (!isNatural || spaceOf(context, pointer) != ir::AddressSpace::Device)
        context.fail(diag::unsupported,
                     "a pointer whose layout differs from the natural one on this target or in this memory");
    return padded;
}

/// The value that a `Conditional` has room for, which is then its one field.
sema::Type wrappedType(Context& context, sema::Type type) {
    const bool hasRoom = sema::is(type, BuiltinType::Conditional) && integerOf(context, (*type)[1], "a condition") != 0;
    return hasRoom ? (*type)[0] : nullptr;
}

MatrixLayout matrixLayoutOf(const ir::Annotations& annotations) {
    if (ir::findAnnotation(annotations, Modifier::RowMajor) != nullptr) return MatrixLayout::RowMajor;
    return ir::findAnnotation(annotations, Modifier::ColumnMajor) != nullptr ? MatrixLayout::ColumnMajor
                                                                             : MatrixLayout::Default;
}

/// Takes one from `budget` for each field at any depth, and stops when it runs out.
void countFields(const ir::Type* type, int64_t& budget) {
    while (type->is(ir::TypeKind::Array)) type = type->element;
    for (const ir::Field& field : type->fields) {
        if (--budget < 0) return;
        countFields(field.type, budget);
    }
}

bool hasFields(const ir::Type* type, const std::vector<const ir::Type*>& parts) {
    return std::equal(parts.begin(), parts.end(), type->fields.begin(), type->fields.end(),
                      [](const ir::Type* part, const ir::Field& field) { return part == field.type; });
}

bool fitsDifferential(ir::Module& module, const ir::Type* primal) {
    return std::all_of(primal->fields.begin(), primal->fields.end(), [&](const ir::Field& field) {
        const ir::Type* wanted = field.derivative >= 0 ? module.differentialOf(field.type) : nullptr;
        return wanted == nullptr || wanted == primal->differential->part(field.derivative);
    });
}

/// The source calls the differential of every interface `IDifferentiable`, while each union has its own. So a struct
/// that holds an interface value gets a copy of its `Differential` with those in it, which converts by parts.
const ir::Type* exactDifferential(ir::Module& module, const ir::Type* primal) {
    ir::Type* exact = module.makeStruct(primal->differential->name);
    exact->range = primal->differential->range;
    exact->known = primal->differential->known;
    exact->fields = primal->differential->fields;
    exact->differential = exact;
    for (const ir::Field& field : primal->fields) {
        if (field.derivative < 0) continue;
        exact->fields[field.derivative].type = module.differentialOf(field.type);
        exact->fields[field.derivative].derivative = field.derivative;
    }
    return exact;
}

FieldSlot addBitField(ir::Module& module, ir::Type* structure, sema::BitFieldPacker& bits, const ir::Field& field,
                      uint32_t bitCount) {
    if (bits.add(bitWidth(field.type->scalar), bitCount))
        structure->fields.push_back({.name = Name("bits"), .range = field.range});
    const ScalarKind kind = bits.width == 8    ? ScalarKind::UInt8
                            : bits.width == 16 ? ScalarKind::UInt16
                            : bits.width == 32 ? ScalarKind::UInt32
                                               : ScalarKind::UInt64;
    structure->fields.back().type = module.scalarType(kind);
    return {structure->partCount() - 1, bitCount, bits.used - bitCount};
}

}  // namespace

const ir::Type* Types::lower(sema::Type type) { return lower(type, false); }
const ir::Type* Types::stored(sema::Type type) { return lower(type, true); }

const ir::Type* Types::lower(sema::Type type, bool isStored) {
    type = context_.link(sema::withoutNoDiff(type));
    if (type->hasOpened && sema::isRefTo(type, sema::DeclKind::Struct) && type->decl->builtin != BuiltinType::Array) {
        type = context_.unions.generalize(type);
    }
    if (std::find(open_.begin(), open_.end(), type) != open_.end()) {
        context_.fail(diag::typeContainsItself, sema::toString(type));
    }
    isStored = isStored && holdsInterface(type);
    auto& known = isStored ? stored_ : lowered_;
    if (const auto found = known.find(type); found != known.end()) return found->second;
    const Nesting nesting(context_, depth_, typeNestingLimit, "the nesting of types");
    const ir::Type* result = make(type, isStored);
    sources_.insert({result, type});
    // A pointer inside it may have led back here, and the first answer is the one that others hold.
    return known.insert({type, result}).first->second;
}

const ir::Type* Types::make(sema::Type type, bool isStored) {
    if (isDynamic(type)) return context_.unions.lower(type, isStored);
    if (type->kind == TermKind::Function) return functionValue(type);
    if (type->kind == TermKind::Pack) {
        std::vector<const ir::Type*> parts;
        for (const sema::Term* part : type->arguments) {
            const bool isValue = part->kind == TermKind::Constant;
            parts.push_back(isValue ? context_.module.intType() : lower(part, isStored));
            if (parts.back()->is(ir::TypeKind::Void)) parts.back() = tuple({});
        }
        return tuple(parts);
    }
    if (sema::isRefTo(type, sema::DeclKind::Enum)) {
        return lower(sema::substitute(context_.program, sema::underlyingTypeOf(type->decl), type->arguments));
    }
    if (type->decl != nullptr && type->decl->kind == sema::DeclKind::TypeParameter &&
        type->decl->parent->kind == sema::DeclKind::Module) {
        context_.fail(diag::undefinedExternal, type->decl->name);
    }
    if (!sema::isRefTo(type, sema::DeclKind::Struct)) context_.broken("cannot lower the type " + sema::toString(type));
    if (const ir::Type* builtin = makeBuiltin(type, isStored)) return builtin;
    if (type->decl->has(AttributeKind::OpaqueType)) return makeOpaque(type);
    if (type->decl->has(syntax::Modifier::Extern) && !type->decl->syntax->hasMembers) {
        context_.fail(diag::undefinedExternal, type->decl->name);
    }
    if (const auto spelling = targetSpelling(context_, type->decl)) {
        const ir::Type* element =
            type->arguments.empty() || (*type)[0]->kind != TermKind::Ref ? nullptr : indirect((*type)[0]);
        return context_.module.opaqueType(ir::OpaqueKind::Other, element, {}, *spelling);
    }
    if (type->decl->syntax != nullptr && type->decl->syntax->kind == syntax::DeclKind::Class) {
        context_.fail(diag::unsupported, "compiling code that uses a 'class'");
    }
    return makeStruct(type, isStored);
}

const ir::Type* Types::makeBuiltin(sema::Type type, bool isStored) {
    ir::Module& module = context_.module;
    switch (type->decl->builtin) {
    case BuiltinType::Void: return module.voidType();
    case BuiltinType::Scalar: return module.scalarType(machineKind(type->decl->scalar));
    case BuiltinType::String:
    case BuiltinType::NativeString: return module.stringType();
    case BuiltinType::NullPointer: return module.pointerType(module.voidType(), ir::AddressSpace::Device);
    case BuiltinType::Pointer: {
        const ir::Type* target = laidOutTarget(context_, type, indirect((*type)[0]), [&](const ir::Type* part) {
            return structs_.contains(part) && !slots_.contains(part);
        });
        return module.pointerType(target, spaceOf(context_, type));
    }
    case BuiltinType::Tuple: return lower((*type)[0], isStored);
    case BuiltinType::Vector: {
        const ir::Type* element = lower((*type)[0]);
        const uint32_t count = dimension(context_, type, 1, 0);
        const bool isSmallFloat = sema::isRefTo((*type)[0], sema::DeclKind::Struct) && (*type)[0]->arguments.empty() &&
                                  sema::isInLibrary((*type)[0]->decl);
        if (!element->is(ir::TypeKind::Scalar) && !isSmallFloat)
            context_.fail(diag::vectorOfNonScalars, sema::toString(type));
        // The library's small floats are structs, and no target has an empty vector.
        const bool isNative = element->is(ir::TypeKind::Scalar) && count > 0;
        return isNative ? module.vectorType(element->scalar, count) : module.arrayType(element, count);
    }
    case BuiltinType::Matrix: {
        const uint32_t rows = dimension(context_, type, 1, 1);
        return module.matrixType(componentOf(context_, type), rows, dimension(context_, type, 2, 1));
    }
    case BuiltinType::Array: {
        const ir::Type* element = lower((*type)[0], isStored);
        if ((*type)[1]->kind == TermKind::Unsized) return module.arrayType(element, ir::unsized);
        const uint32_t count = dimension(context_, type, 1, 0);
        return module.arrayType(element, count, context_.globals.specialized((*type)[1]));
    }
    case BuiltinType::DifferentialPair:
    case BuiltinType::DifferentialPtrPair: {
        const ir::Type* primal = lower((*type)[0], isStored);
        const sema::Witness witness = type->arguments.back();
        if (module.differentialOf(primal) == nullptr && witness->kind == TermKind::Ref) {
            findDifferential((*type)[0], witness->decl);
        }
        if (module.differentialOf(primal) != nullptr) return module.pairOf(primal);
        if (sema::is(type, BuiltinType::DifferentialPtrPair) && holdsInterface((*type)[0])) {
            context_.fail(diag::invalidInstanceType, sema::toString(type),
                          "a pair of handles needs their concrete type; use a generic parameter, not an interface");
        }
        return nullptr;
    }
    default: return nullptr;
    }
}

const ir::Type* Types::indirect(sema::Type target) {
    std::vector<sema::Type> outer = std::exchange(open_, {});
    const ir::Type* result = stored(target);
    open_ = std::move(outer);
    return result;
}

const ir::Type* Types::makeOpaque(sema::Type type) {
    const Name written = type->decl->attribute(AttributeKind::OpaqueType)->arguments[0]->name;
    const ir::OpaqueKind kind = findOpaque(written.text()).value_or(ir::OpaqueKind::Other);
    const ir::Type* element = nullptr;
    std::vector<int64_t> arguments;
    for (const sema::Decl* parameter : sema::genericParameters(type->decl)) {
        const sema::Term* argument = (*type)[parameter->index];
        if (parameter->kind == sema::DeclKind::Constraint) continue;
        if (parameter->kind == sema::DeclKind::ValueParameter) {
            const bool isPack = argument->kind == TermKind::Pack;
            for (const sema::Term* value : isPack ? argument->arguments : sema::Terms(&argument, 1)) {
                arguments.push_back(integerOf(context_, value, "an argument of '" + type->decl->name.str() + "'"));
            }
        } else if (const auto number = integerAttribute(context_, argument->decl, {}, AttributeKind::TypeValue)) {
            arguments.push_back(*number);
        } else if (element == nullptr) {
            element = indirect(argument);
        }
    }
    if (kind == ir::OpaqueKind::Texture) arguments.back() = spirvImageFormat(arguments.back());
    if (kind != ir::OpaqueKind::Other) return context_.module.opaqueType(kind, element, std::move(arguments));
    return context_.module.opaqueType(kind, element, std::move(arguments), type->decl->name, type->decl->known);
}

const ir::Type* Types::makeStruct(sema::Type type, bool isStored) {
    ir::Type* result = context_.module.makeStruct(Name(sema::toString(type)));
    result->range = type->decl->range;
    result->known = type->decl->known;
    (isStored ? stored_ : lowered_).insert({type, result});
    structs_.insert({result, result});
    open_.push_back(type);
    addFields(result, type, isStored);
    open_.pop_back();
    int64_t budget = fieldLimit;
    countFields(result, budget);
    if (budget < 0)
        context_.fail(diag::limitExceeded, "the number of fields in a struct, with nested ones", fieldLimit);
    result->annotations = annotationsOf(context_, type->decl, type->arguments);
    if (isTensorView(result->known)) result->tensorElement = indirect((*type)[0]);
    if (!isStored) {
        std::vector<sema::Type> outer = std::exchange(open_, {});
        findDifferential(type, context_.site);
        findDifferential(type, type->decl);
        open_ = std::move(outer);
    }
    return result;
}

void Types::addFields(ir::Type* result, sema::Type type, bool isStored) {
    if (const sema::Type base = sema::baseStructOf(type)) {
        result->fields.push_back({.name = Name("base"), .type = lower(base, isStored), .range = result->range});
    }

    if (const sema::Type value = wrappedType(context_, type)) {
        result->fields.push_back({.name = Name("value"), .type = lower(value, isStored)});
    }
    HashMap<sema::Decl*, FieldSlot> slots;
    sema::BitFieldPacker bits;
    for (sema::Decl* decl : sema::fieldsOf(type->decl)) {
        const ir::Type* fieldType = lower(sema::typeOf(memberOf(type, decl)), isStored);
        ir::Field field{.name = decl->name, .type = fieldType, .range = decl->range};
        if (decl->syntax != nullptr && decl->syntax->bitWidth != nullptr) {
            const int64_t count =
                lowerArgument(context_, {.constant = sema::bitWidthOf(decl)}, type->arguments).value.integer();
            if (count < 0 || count > bitWidth(fieldType->scalar))
                context_.fail(diag::invalidInstanceType, sema::toString(type), "a bit field's width is out of range");
            if (count == 0) {
                bits.finish();
                slots.insert({decl, {.isAbsent = true}});
            } else {
                slots.insert({decl, addBitField(context_.module, result, bits, field, static_cast<uint32_t>(count))});
            }
            continue;
        }
        bits.finish();
        if (fieldType->is(ir::TypeKind::Void)) field.type = tuple({});
        field.annotations = variableAnnotations(context_, decl, type->arguments);
        field.matrixLayout = matrixLayoutOf(field.annotations);
        slots.insert({decl, {result->partCount()}});
        result->fields.push_back(std::move(field));
    }
    slots_.insert({result, std::move(slots)});
}

void Types::findDifferential(sema::Type type, sema::Decl* site) {
    const auto known = structs_.find(lower(type));
    if (known == structs_.end() || known->second->differential != nullptr) return;
    ir::Type* primal = known->second;
    const sema::Type source = sema::differentialOf(site, type);
    if (source == nullptr) return;
    const ir::Type* differential = lower(source);
    primal->differential = differential;
    const sema::Type pair = sema::pairOf(site, type);
    primal->isDifferentiablePointer = pair != nullptr && sema::is(pair, BuiltinType::DifferentialPtrPair);
    const auto structure = structs_.find(differential);
    if (structure == structs_.end()) return;
    if (!primal->isDifferentiablePointer) differentiables_.push_back({type, site, structure->second});

    const sema::Type base = sema::baseStructOf(type);
    if (base != nullptr && differential->partCount() > 0 && lower(base)->differential == differential->part(0)) {
        primal->fields[0].derivative = 0;
    }
    const bool isWrapper = wrappedType(context_, type) != nullptr || sema::is(type, BuiltinType::Optional);
    if (isWrapper) primal->fields[0].derivative = 0;
    const sema::Decls targets = sema::fieldsOf(source->decl);
    for (sema::Decl* field : isWrapper ? sema::Decls() : sema::fieldsOf(type->decl)) {
        sema::Decl* target = sema::derivativeFieldOf(field);
        const auto position = std::find(targets.begin(), targets.end(), target);
        if (position == targets.end()) continue;
        ir::Field& lowered = primal->fields[slotOf(primal, field).index];
        if (lowered.type->is(ir::TypeKind::Struct)) findDifferential(sema::typeOf(memberOf(type, field)), field);
        if (context_.module.differentialOf(lowered.type) == nullptr) continue;
        const auto isPointer = [](const ir::Type* part) { return part->isDifferentiablePointer; };
        if (primal->isDifferentiablePointer && !holdsAny(lowered.type, isPointer)) continue;
        // The differential may be waiting for this type to be finished, and have no slots yet.
        const bool isFinished = slots_.contains(differential);
        const auto index = (position - targets.begin()) + (sema::baseStructOf(source) != nullptr ? 1 : 0);
        lowered.derivative =
            isFinished ? static_cast<int>(slotOf(differential, target).index) : static_cast<int>(index);
    }
    if (!slots_.contains(differential) || fitsDifferential(context_.module, primal)) return;
    primal->differential = exactDifferential(context_.module, primal);
    slots_.insert({primal->differential, slots_.at(differential)});
    sources_.insert({primal->differential, source});
}

bool Types::holdsInterface(sema::Type type) {
    type = context_.link(sema::withoutNoDiff(type));
    if (const auto [found, isNew] = holdsInterface_.insert({type, false}); !isNew) return found->second;
    const Nesting nesting(context_, depth_, typeNestingLimit, "the nesting of types");
    bool result = isDynamic(type);
    if (type->kind == TermKind::Pack) {
        for (const sema::Type part : type->arguments) result = result || holdsInterface(part);
    } else if (sema::is(type, BuiltinType::Array) || sema::is(type, BuiltinType::Tuple)) {
        result = holdsInterface((*type)[0]);
    } else if (const sema::Type value = wrappedType(context_, type)) {
        result = holdsInterface(value);
    } else if (sema::isRefTo(type, sema::DeclKind::Struct)) {
        const sema::Type base = sema::baseStructOf(type);
        result = base != nullptr && holdsInterface(base);
        for (sema::Decl* field : sema::fieldsOf(type->decl)) {
            result = result || holdsInterface(sema::typeOf(memberOf(type, field)));
        }
    }
    holdsInterface_[type] = result;
    return result;
}

const ir::Type* Types::tuple(const std::vector<const ir::Type*>& parts) {
    for (const ir::Type* known : tuples_) {
        if (hasFields(known, parts)) return known;
    }
    std::string name;
    std::vector<const ir::Type*> differentials;
    for (const ir::Type* part : parts) {
        name += (name.empty() ? "" : ", ") + ir::toString(part);
        const ir::Type* differential = context_.module.differentialOf(part);
        if (differential != nullptr && !part->isDifferentiablePointer) differentials.push_back(differential);
    }
    ir::Type* result = context_.module.makeStruct(Name("Tuple<" + name + ">"));
    tuples_.push_back(result);
    const bool isDifferentiable = differentials.size() == parts.size();
    for (const ir::Type* part : parts) {
        const int index = static_cast<int>(result->fields.size());
        result->fields.push_back(
            {.name = Name("_" + std::to_string(index)), .type = part, .derivative = isDifferentiable ? index : -1});
    }
    if (isDifferentiable) result->differential = tuple(differentials);
    return result;
}

const ir::Type* Types::functionValue(const sema::Term* function) {
    if (const auto found = functionValues_.find(function); found != functionValues_.end()) return found->second;
    const ir::Type* result = context_.module.makeStruct(Name("Function"));
    functionValues_.insert({function, result});
    sources_.insert({result, function});
    return result;
}

const ir::Type* Types::outcome(const ir::Type* result, const ir::Type* error) {
    std::vector<const ir::Type*> parts{context_.module.boolType(), error};
    if (!result->is(ir::TypeKind::Void)) parts.push_back(result);
    for (const ir::Type* known : outcomes_) {
        if (hasFields(known, parts)) return known;
    }
    static constexpr std::array names{"failed", "error", "value"};
    ir::Type* made = context_.module.makeStruct(Name("Outcome<" + ir::toString(result) + ">"));
    for (const ir::Type* part : parts) made->fields.push_back({.name = Name(names[made->fields.size()]), .type = part});
    if (const ir::Type* differential = context_.module.differentialOf(result)) {
        made->differential = tuple({differential});
        made->fields.back().derivative = 0;
    }
    outcomes_.push_back(made);
    return made;
}

FieldSlot Types::slotOf(const ir::Type* structure, sema::Decl* field) {
    if (const auto slots = slots_.find(structure); slots != slots_.end()) {
        if (const auto slot = slots->second.find(field); slot != slots->second.end()) return slot->second;
    } else if (structure->isPair) {
        return {field == sema::fieldsOf(field->parent).front() ? 0U : 1U};
    }
    context_.broken("'" + ir::toString(structure) + "' has no field '" + field->name.str() + "'");
}

const sema::Term* Types::sourceOf(const ir::Type* type) const {
    const auto found = sources_.find(type);
    return found != sources_.end() ? found->second : nullptr;
}

bool needsReference(const ir::Type* type) {
    if (type->is(ir::TypeKind::Array)) return needsReference(type->element);
    return type->is(ir::OpaqueKind::Atomic) || type->is(ir::OpaqueKind::RayQuery) ||
           type->is(ir::OpaqueKind::HitObject) ||
           std::any_of(type->fields.begin(), type->fields.end(), [](const ir::Field& field) {
               return field.type->count == ir::unsized || needsReference(field.type);
           });
}

bool holdsArray(const ir::Type* type) {
    return type->is(ir::TypeKind::Array) || std::any_of(type->fields.begin(), type->fields.end(),
                                                        [](const ir::Field& field) { return holdsArray(field.type); });
}

sema::DeclRef memberOf(const sema::Term* parent, sema::Decl* member) {
    return sema::makeRef(member, parent->arguments);
}

}  // namespace slanglens::lower
