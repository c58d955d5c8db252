// Slang is HLSL with pairs, pointers, array results and braces anywhere.
#include "emit/slang/emit_slang.h"

#include <array>

#include "emit/hlsl/hlsl.h"
#include "emit/text/passes.h"
#include "ir/builder.h"
#include "layout/type_layout.h"
#include "opt/passes.h"

namespace slanglens::emit {

using namespace ir;

namespace {

/// The structs here are plain copies that conform to nothing, so only numbers can be in a real pair.
bool isRealPair(const Type* type) {
    if (!type->isPair) return false;
    const Type* primal = layout::innermostElement(type->fields[0].type);
    return primal->hasFloats() || isRealPair(primal);
}

/// The innermost step of the address that goes into a pair, or null.
Inst* stepIntoPair(Inst* address) {
    for (; address->op == Op::FieldAddress || address->op == Op::ElementAddress; address = address->operand(0)) {
        if (isRealPair(address->operand(0)->type->element)) return address;
    }
    return nullptr;
}

Inst* rebase(Builder& builder, Inst* address, const Inst* from, Inst* to) {
    if (address == from) return to;
    Inst* outer = rebase(builder, address->operand(0), from, to);
    return address->op == Op::FieldAddress ? builder.fieldAddress(outer, static_cast<size_t>(address->immediate))
                                           : builder.elementAddress(outer, address->operand(1));
}

/// A pair's parts cannot be assigned, so a write goes to a copy, from which the pair is made again.
void writeWholePairs(Module& module, Inst* writer) {
    for (size_t index = 0; index < (writer->op == Op::Store ? 1 : writer->operandCount()); ++index) {
        Inst* step = stepIntoPair(writer->operand(index));
        if (step == nullptr) continue;
        Builder builder(module, writer);
        Inst* copy = builder.variableWith(
            builder.load(step), Name(fmt::format("{}{}", step->immediate == 1 ? "d_" : "", rootOf(step)->name)));
        writer->setOperand(index, rebase(builder, writer->operand(index), step, copy));
        builder.moveTo(writer->parent, writer->next);
        Inst* pair = step->operand(0);
        const auto part = [&](int64_t which) {
            return builder.load(which == step->immediate ? copy
                                                         : builder.fieldAddress(pair, static_cast<size_t>(which)));
        };
        writeWholePairs(module, builder.store(pair, builder.construct(pair->type->element, {part(0), part(1)})));
    }
}

class SlangDialect : public HlslDialect {
public:
    SlangDialect(Module& module, Diagnostics& diagnostics) : HlslDialect(module, diagnostics, "Slang") {
        output.names.reserve(
            "diffPair detach none let var func is as each expand no_diff This get set property extension import module "
            "__init");
    }

    std::string typeName(const Type* type) override {
        if (isRealPair(type)) return fmt::format("DifferentialPair<{}>", typeName(type->fields[0].type));
        if (type->is(TypeKind::Pointer)) return typeName(type->element) + "*";
        if (type->is(OpaqueKind::Atomic) || type->is(OpaqueKind::ParameterBlock))
            return fmt::format("{}<{}>", opaqueName(type->opaque), typeName(type->element));
        return type->isNumeric() ? toString(type) : HlslDialect::typeName(type);
    }

    void declareGlobal(const Inst* global) override {
        if (global->type->space != AddressSpace::Uniform) return HlslDialect::declareGlobal(global);
        output.declare(fmt::format("uniform {};", declarator(global->type->element, nameOf(global))), output.range);
    }

    std::string controlHints(const Inst*) override { return {}; }

    Demands demandsOf(const Inst* inst) override {
        Demands demands = HlslDialect::demandsOf(inst);
        demands.needsName &= inst->type->is(TypeKind::Array);
        demands.declaresItself &= !isOnAtomic(inst);
        return demands;
    }

    Text literal(Scalar value) override {
        const Text text = HlslDialect::literal(value);
        return value.kind == ScalarKind::Float && text.text.ends_with('f')
                   ? Text(text.text.substr(0, text.text.size() - 1), text.precedence)
                   : text;
    }

    Text zero(const Type* type) override {
        if (type->is(TypeKind::Pointer)) return {"nullptr"};
        if (type->isNumeric()) return typeName(type) + "(0)";
        return isRealPair(type) ? fmt::format("diffPair({})", value(output.module.zero(type->fields[0].type)).text)
                                : fmt::format("{}()", arrayAlias(type));
    }

    Text value(const Inst* inst) override {
        return isConstant(inst) && inst->op == Op::Construct && inst->type->is(TypeKind::Struct)
                   ? operation(inst)
                   : HlslDialect::value(inst);
    }

    Text operation(const Inst* inst) override {
        static constexpr std::array<std::string_view, 11> methods{
            ".load", ".store", ".exchange", ".compareExchange", ".add", ".sub", ".min", ".max", ".and", ".or", ".xor"};
        if (isOnAtomic(inst))
            return spell(methods[static_cast<size_t>(inst->op) - static_cast<size_t>(Op::AtomicLoad)], inst);
        if (inst->op == Op::Construct && inst->type->is(TypeKind::Struct)) {
            return fmt::format("{}({})", isRealPair(inst->type) ? "diffPair" : typeName(inst->type),
                               join(values(inst->operands())));
        }
        if (inst->op == Op::Splat && inst->type->isNumeric()) return spell("$TR($0)", inst);
        if (inst->op == Op::Convert && inst->type->is(TypeKind::Pointer)) return spell("($TR)$0", inst);
        return inst->op == Op::BitCast ? spell("bit_cast<$TR>($0)", inst) : HlslDialect::operation(inst);
    }

protected:
    std::string resultType(const Type* type) override { return typeName(type); }

private:
    static bool isOnAtomic(const Inst* inst) {
        return inst->op >= Op::AtomicLoad && inst->op <= Op::AtomicXor &&
               inst->operand(0)->type->element->is(OpaqueKind::Atomic);
    }

    /// A spelling that can be called.
    std::string arrayAlias(const Type* type) {
        return type->is(TypeKind::Array) ? fmt::format("Array<{}, {}>", arrayAlias(type->element), type->count)
                                         : typeName(type);
    }
};

}  // namespace

MappedText emitSlang(Module& module, Diagnostics& diagnostics) {
    for (Function* root : module.roots) {
        // The root's own two sweeps read best as one function, with no context between them.
        const std::string_view name = root->name.text();
        const std::string prefix = name.ends_with(')') ? fmt::format("{}.", name.substr(9, name.size() - 10)) : "";
        opt::inlineCalls(module, root, [&](const Inst* call) {
            return call->callee->name == prefix + "primal" || call->callee->name == prefix + "backward";
        });
        opt::simplify(module, root);
    }
    opt::removeUnreachable(module, true);
    for (const Function* function : module.functions) {
        for (Inst* inst : allInsts(function->body)) {
            if (inst->op == Op::Store || inst->op == Op::Call) writeWholePairs(module, inst);
        }
    }
    if (!finishPasses(module, {}, diagnostics)) return {};
    SlangDialect dialect(module, diagnostics);
    return printModule(dialect);
}

}  // namespace slanglens::emit
