#include "autodiff/reverse/context.h"

#include <algorithm>
#include <string>

#include "autodiff/differentials.h"
#include "autodiff/reverse/outline.h"
#include "base/diagnostics/autodiff.h"
#include "base/diagnostics/common.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

constexpr uint64_t byteLimit = uint64_t{1} << 28;

Annotation sizeAnnotation(const Type* type) {
    return {Mark::Bytes, {{Scalar::ofInteger(ScalarKind::Int32, static_cast<int64_t>(byteSize(type))), {}}}};
}

Name fieldName(const Inst* value) {
    if (const Name name = sourceName(value); !name.empty()) return name;
    if (value->op == Op::Call) return Name("result");
    if (value->op == Op::Construct && value->type->is(TypeKind::Struct) && value->operandCount() > 0) {
        // The optimizer splits a struct `s` into `s_a` and `s_b`.
        const std::string_view part = sourceName(value->operand(0)).text();
        const std::string ending = "_" + value->type->fields[0].name.str();
        if (part.ends_with(ending)) return Name(part.substr(0, part.size() - ending.size()));
    }
    // A temporary is named for the variable that it comes from.
    if (value->op == Op::Sin || value->op == Op::Cos)
        return Name(fmt::format("{}({})", value->op == Op::Sin ? "sin" : "cos", fieldName(value->operand(0))));
    for (const Inst* operand : value->operands()) {
        if (const Name name = sourceName(operand); !name.empty()) return suffixed(name, opName(value->op));
    }
    return Name("value");
}

const Type* fieldType(Reversal& reversal, const Inst* value) {
    Generator& generator = reversal.generator;
    const Type* type = valueTypeOf(value);
    if (type->is(TypeKind::Pointer) && type->space != AddressSpace::Device) {
        generator.fail(value->range, diag::cannotKeepValue, toString(type));
    }
    const std::vector<Inst*> loops = loopsAround(value);
    for (size_t i = loops.size(); i-- > 0;) {
        const uint32_t capacity = reversal.loops.at(loops[i]).capacity;
        if (capacity == 0) generator.fail(loops[i]->range, diag::tapeNeedsBound);
        if (byteSize(type) > byteLimit / capacity) {
            generator.fail(loops[i]->range, diag::limitExceeded,
                           "the number of bytes that reverse mode keeps for this loop", byteLimit);
        }
        type = generator.module.arrayType(type, capacity);
    }
    return type;
}

/// Makes the struct differentiable by field, so that sweeps can be differentiated like any other code.
void addDifferential(Module& module, Type* type) {
    std::vector<Field> fields;
    bool isOwnDifferential = true;
    for (Field& field : type->fields) {
        const Type* differential = module.differentialOf(field.type);
        isOwnDifferential &= differential == field.type;
        if (differential == nullptr || isPointerLike(differential)) continue;
        field.derivative = static_cast<int>(fields.size());
        fields.push_back({.name = field.name, .type = differential});
    }
    if (fields.empty()) return;
    if (isOwnDifferential && fields.size() == type->fields.size()) {
        type->differential = type;
        return;
    }
    Type* differential = module.makeStruct(suffixed(type->name, ".Differential"));
    differential->fields = std::move(fields);
    type->differential = differential;
    addDifferential(module, differential);
}

}  // namespace

const Type* makeContextType(Module& module, Name function, SourceRange range, std::vector<Field> fields) {
    Type* type = module.makeStruct(suffixed(function, ".Context"));
    type->range = range;
    type->fields = std::move(fields);
    type->known = KnownType::Context;
    type->annotations.push_back(sizeAnnotation(type));
    addDifferential(module, type);
    return type;
}

Context::Context(Reversal& reversal, const std::vector<Inst*>& kept) : reversal_(reversal), kept_(kept) {
    if (kept.empty()) return;
    std::vector<Field> fields;
    HashMap<Name, int> uses;
    for (Inst* value : kept) {
        fields_[value] = fields.size();
        Name name = fieldName(value);
        if (const int count = ++uses[name]; count > 1) name = suffixed(name, "_" + std::to_string(count));
        fields.push_back({.name = name, .type = fieldType(reversal, value), .range = value->range});
    }
    type_ =
        makeContextType(reversal.generator.module, reversal.primal->name, reversal.primal->range, std::move(fields));
}

Inst* Context::address(Builder& builder, Inst* context, Inst* value) const {
    Inst* place = builder.fieldAddress(context, fields_.at(value));
    for (const Inst* loop : loopsAround(value)) place = builder.elementAddress(place, reversal_.loops.at(loop).index);
    return place;
}

void Context::fill() const {
    Module& module = reversal_.generator.module;
    Inst* context = module.addParameter(reversal_.primal, Name("context"), module.pointerType(type_), Direction::Out);
    context->isDifferentiable = type_->differential != nullptr;
    for (Inst* value : kept_) {
        Builder builder(module, value);
        if (value->op == Op::Variable) {
            value->replaceWith(address(builder, context, value));
            continue;
        }
        const auto loop = reversal_.loops.find(value->owner());
        builder.moveTo(value->parent,
                       loop != reversal_.loops.end() ? afterDefinition(value, loop->second) : value->next);
        builder.store(address(builder, context, value), value);
    }
}

}  // namespace slanglens::autodiff
