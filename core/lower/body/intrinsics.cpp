#include "lower/body/intrinsics.h"

#include <algorithm>

#include "base/string_hash.h"
#include "layout/type_layout.h"
#include "lower/annotations.h"
#include "lower/bytes.h"
#include "lower/coerce.h"
#include "sema/types.h"

namespace slanglens::lower {
namespace {

struct Use {
    Frame& frame;
    Context& context;
    Emitter& out;
    sema::DeclRef callable;
    const Shape& shape;
    const Values& operands;

    std::string_view text(size_t index) const {
        if (operands[index]->op != ir::Op::String) context.fail(diag::notConstantHere, "this string");
        return operands[index]->name.text();
    }
};

ir::Inst* assemble(const Use& use) {
    Values parts;
    for (ir::Inst* operand : use.operands)
        parts.push_back(coerce(use.out, operand, use.shape.result->part(parts.size())));
    return use.out.assemble(use.shape.result, parts);
}

ir::Inst* conditionalGet(const Use& use) {
    return use.operands[0]->type->fields.empty() ? use.out.nothing(use.shape.result)
                                                 : use.out.partOf(use.operands[0], 0);
}

ir::Inst* conditionalSet(const Use& use) {
    if (!use.operands[0]->type->element->fields.empty())
        use.out.store(use.out.fieldAddress(use.operands[0], 0), use.operands[1]);
    return nullptr;
}

ir::Inst* concatenate(const Use& use) {
    Values parts;
    for (ir::Inst* tuple : use.operands) {
        for (uint32_t index = 0; index < tuple->type->partCount(); ++index)
            parts.push_back(use.out.partOf(tuple, index));
    }
    return use.out.assemble(use.shape.result, parts);
}

ir::Inst* arrayCount(const Use& use) {
    const ir::Type* array = use.operands[0]->type;
    if (array->is(ir::TypeKind::Pointer)) array = array->element;
    if (array->count == ir::unsized) use.context.fail(diag::notConstantHere, "the length of this array");
    if (array->length != nullptr) return coerce(use.out, use.out.repeat(array->length), use.shape.result);
    return use.out.integer(use.shape.result, array->count);
}

/// Interface values are seen in the form that they have in buffers.
ir::Inst* storedOperand(const Use& use, size_t index) {
    return coerce(use.out, use.operands[index], use.context.types.stored(use.shape.slots[index].source));
}

ir::Inst* reinterpretOperand(const Use& use) {
    if (use.operands[0]->type == use.shape.result) return use.operands[0];
    const ir::Type* stored = use.context.types.stored(use.shape.signature.result);
    if (layout::isStructuredBuffer(stored) && layout::isStructuredBuffer(use.operands[0]->type)) {
        return use.out.emit(ir::Op::Convert, stored, use.operands);
    }
    return coerce(use.out, reinterpret(use.out, storedOperand(use, 0), stored), use.shape.result);
}

ir::Inst* bitCast(const Use& use) {
    if (use.operands[0]->type == use.shape.result) return use.operands[0];
    const sema::Type from = use.shape.slots[0].source;
    const sema::Type to = use.shape.signature.result;
    const int64_t fromSize = naturalLayout(use.context, use.context.types.stored(from)).size;
    const int64_t toSize = naturalLayout(use.context, use.context.types.stored(to)).size;
    if (fromSize != toSize)
        use.context.report(diag::bitCastSizesDiffer, sema::toString(from), fromSize, sema::toString(to), toSize);
    return reinterpretOperand(use);
}

ir::Inst* createDynamicObject(const Use& use) {
    const sema::Type interface = use.shape.signature.result;
    if (!sema::isInterfaceType(interface)) {
        use.context.fail(diag::invalidInstanceType, sema::toString(interface),
                         "a dynamic object's type must be an interface");
    }
    return unpackInterface(use.out, interface, use.operands[0], toWords(use.out, storedOperand(use, 1)));
}

ir::Inst* staticAssert(const Use& use) {
    if (knownTruth(use.operands[0]) == true) return nullptr;
    use.context.assertions.add(use.out, use.operands[0],
                               use.context.describe(diag::instanceAssertionFailed, use.text(1)),
                               use.context.describe(diag::instanceAssertionNotConstant));
    return nullptr;
}

ir::Inst* stringHash(const Use& use) { return use.out.integer(use.shape.result, slanglens::stringHash(use.text(0))); }

ir::Inst* systemValue(const Use& use) {
    ir::Inst* value = use.out.emit(ir::Op::SystemValue, use.shape.result, Values{});
    value->name = Name(use.text(0));
    return value;
}

ir::Inst* workgroupSize(const Use& use) {
    Values sizes(3, use.out.integer(use.shape.result, 1));
    const Root* entry = use.context.instances.entryPoint();
    if (entry == nullptr) return use.out.assemble(use.shape.result, sizes);
    const ir::Annotations attributes = annotationsOf(use.context, entry->function->decl, entry->function->arguments);
    const ir::Annotation* threads = ir::findAnnotation(attributes, AttributeKind::NumThreads);

    for (size_t axis = 0; threads != nullptr && axis < std::min(threads->arguments.size(), sizes.size()); ++axis) {
        const ir::Annotation::Argument& size = threads->arguments[axis];
        const bool isSpecialized = size.global != nullptr && size.global->op == ir::Op::Global;
        sizes[axis] = use.out.cast(isSpecialized ? use.out.load(size.global) : use.out.module().constant(size.value),
                                   use.shape.result->scalar);
    }
    return use.out.assemble(use.shape.result, sizes);
}

/// Follows the second operand back, through the parts that it was taken from, to the first.
ir::Inst* offsetOf(const Use& use) {
    const auto placeOf = [](ir::Inst* value) { return value->op == ir::Op::Load ? value->operand(0) : value; };
    int64_t offset = 0;
    for (ir::Inst* part = placeOf(use.operands[1]); part != placeOf(use.operands[0]); part = part->operand(0)) {
        const bool isField = part->op == ir::Op::Field || part->op == ir::Op::FieldAddress;
        const bool isElement = part->op == ir::Op::Element || part->op == ir::Op::ElementAddress;
        const auto index = isElement ? ir::constantInteger(part->operand(1)) : std::optional(part->immediate);
        if ((!isField && !isElement) || !index)
            use.context.fail(diag::notConstantHere, "the field's place in the object");
        const ir::Type* whole = part->operand(0)->type;
        offset += naturalOffset(use.context, whole->is(ir::TypeKind::Pointer) ? whole->element : whole,
                                static_cast<size_t>(*index));
    }
    return use.out.integer(use.shape.result, offset);
}

/// Leaves the text for the target's printer, as an annotation of the function.
ir::Inst* require(const Use& use, ir::Mark mark) {
    use.frame.function->annotations.push_back({mark, {{.text = Name(use.text(0))}}});
    return nullptr;
}

struct Row {
    std::string_view name;
    ir::Inst* (*lower)(const Use&);
};

constexpr Row rows[] = {
    {"arrayCount", arrayCount},
    {"conditionalGet", conditionalGet},
    {"conditionalSet", conditionalSet},
    {"construct", assemble},
    {"tupleConcat", concatenate},
    {"stringLength", [](const Use& use) { return use.out.integer(use.shape.result, std::ssize(use.text(0))); }},
    {"stringHash", stringHash},
    {"systemValue", systemValue},
    {"workgroupSize", workgroupSize},
    {"bitCast", bitCast},
    {"reinterpret", reinterpretOperand},
    {"identity", [](const Use& use) { return coerce(use.out, use.operands[0], use.shape.result); }},
    {"zero", [](const Use& use) { return use.out.nothing(use.shape.result); }},
    {"createDynamicObject", createDynamicObject},
    {"offsetOf", offsetOf},
    {"staticAssert", staticAssert},
    {"nothing", [](const Use&) -> ir::Inst* { return nullptr; }},
    {"undefined", [](const Use& use) { return use.out.module().undefined(use.shape.result); }},
    {"requirePrelude", [](const Use& use) { return require(use, ir::Mark::Prelude); }},
    {"requireExtension", [](const Use& use) { return require(use, ir::Mark::Extension); }},
};

}  // namespace

ir::Inst* lowerIntrinsic(Frame& frame, sema::DeclRef callable, const Values& operands) {
    const syntax::Attribute* lowered = callable->decl->attribute(AttributeKind::Lowered);
    if (lowered == nullptr) return lowerInstruction(frame, callable, operands);
    const Name name = lowered->arguments[0]->name;
    for (const Row& row : rows) {
        if (name != row.name) continue;
        return row.lower(
            {frame, frame.context, frame.out, callable, frame.context.instances.shapeOf(callable), operands});
    }
    frame.context.fail(diag::unsupported, "'" + callable->decl->name.str() + "'");
}

}  // namespace slanglens::lower
