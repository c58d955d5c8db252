#include "legalize/target_rules.h"

#include <algorithm>

#include "base/diagnostics/target_limits.h"
#include "base/diagnostics/target_rules.h"
#include "base/target_info.h"
#include "layout/shapes.h"
#include "layout/type_layout.h"
#include "legalize/overlay_members.h"
#include "opt/effects.h"
#include "opt/optimize.h"
#include "opt/passes.h"

namespace slanglens::legalize {
namespace {

using namespace ir;

bool isElement(const Inst* inst) { return inst->op == Op::Element || inst->op == Op::ElementAddress; }

bool takesDerivative(const Inst* inst) {
    if (inst->op == Op::TextureSample) return (inst->immediate & (textureLevel | textureGradient)) == 0;
    return inst->op == Op::DerivativeX || inst->op == Op::DerivativeY || inst->op == Op::TextureQueryLod;
}

class TargetRules {
public:
    TargetRules(Module& module, Diagnostics& diagnostics) : module_(module), diagnostics_(diagnostics) {}

    /// A bound may come from the library or from a constant, but slangc looks into no function of the user's.
    void unroll(Function* function) {
        const auto isForced = [](const Inst* inst) {
            return inst->op == Op::Loop && inst->has(AttributeKind::ForceUnroll);
        };
        if (function->isBuiltin || std::ranges::none_of(instsOfBody(function->body), isForced)) return;
        opt::inlineCalls(module_, function, [](const Inst* call) {
            const Function* callee = call->callee;
            if (callee->isBuiltin) return call->type->isNumeric() && allInsts(callee->body).size() <= smallCallee;
            return callee->has(Mark::Initializer) || callee->has(AttributeKind::ForceInlineEarly);
        });
        opt::simplify(module_, function);
        opt::unrollLoops(module_, function, diagnostics_);
    }

    /// slangc checks indices before it inlines, so only the function's own count.
    void noteOwnCode(const Function* function) {
        const Insts insts = instsOfBody(function->body);
        const auto access = std::ranges::find_if(insts, isElement);
        ownCode_ = access != insts.end() ? (*access)->range.segment : SegmentId::None;
    }

    void check(const Function* function) {
        if (function->isBuiltin) return;
        for (Inst* inst : instsOfBody(function->body)) {
            checkType(inst->type, inst->range);
            if (isAtomic(inst->op)) checkAtomic(inst);
            if (isOnTexture(inst->op) && (takesSampler(inst->op) || inst->op == Op::TextureLoad))
                checkShadowSampler(inst);
            if (isElement(inst) && inst->range.segment == ownCode_) checkIndex(inst);
            if (inst->op == Op::Return && inst->immediate != 0 && targetHas(TargetInfo::needsReturns))
                report(function->range, diag::missingReturnOnTarget, function->name);
        }
    }

    /// Outside a fragment shader, a derivative is taken across a square of four threads.
    void checkQuads(Function* entry) {
        const Annotation* threads = entry->annotation(AttributeKind::NumThreads);
        const bool hasGroups = threads != nullptr || entry->stage == Stage::Compute;
        if (!hasGroups || entry->has(AttributeKind::DerivativeGroupLinear) ||
            !targetHas(TargetInfo::needsQuadsForDerivatives))
            return;
        const auto isEven = [&](size_t axis) {
            return threads != nullptr && axis < threads->arguments.size() &&
                   (threads->arguments[axis].global != nullptr || threads->arguments[axis].value.integer() % 2 == 0);
        };
        if (isEven(0) && isEven(1)) return;
        for (const Function* function : reachableFunctions({&entry, 1})) {
            for (const Inst* inst : function->body != nullptr ? instsOfBody(function->body) : Insts()) {
                if (takesDerivative(inst)) report(inst->range, diag::derivativeNeedsQuads, entry->name);
            }
        }
    }

private:
    static constexpr size_t smallCallee = 16;

    bool targetHas(TargetInfo::Trait trait) const { return infoOf(module_.target).has(trait); }

    /// Unrolling and inlining repeat instructions.
    template <typename... Arguments>
    void report(SourceRange range, const DiagnosticKind& kind, const Arguments&... arguments) {
        const auto isSame = [&](const Diagnostic& other) { return other.kind == &kind && other.range == range; };
        if (std::ranges::none_of(diagnostics_.items(), isSame)) diagnostics_.report(range, kind, arguments...);
    }

    void checkIndex(const Inst* access) {
        const Type* whole = access->op == Op::Element ? access->operand(0)->type : access->operand(0)->type->element;
        const std::optional<int64_t> index = constantInteger(access->operand(1));
        if (!index || !whole->is(TypeKind::Array) || whole->count == unsized || whole->count == 0 ||
            whole->length != nullptr)
            return;
        if (*index < 0 || *index >= whole->count)
            report(access->range, diag::constantIndexOutside, *index, toString(whole));
    }

    void checkAtomic(Inst* atomic) {
        const AddressSpace space = rootOf(atomic->operand(0))->type->space;
        if (space == AddressSpace::Function || space == AddressSpace::Private || opt::isReadOnly(atomic->operand(0)))
            report(atomic->range, diag::atomicOnUnsharedMemory);
    }

    /// Its sampler can only compare, and in GLSL its texture cannot be had apart from that.
    void checkShadowSampler(const Inst* read) {
        const Type* texture = read->operand(0)->type;
        if (!texture->is(OpaqueKind::Texture) || !textureInfo(texture).isShadow || !textureInfo(texture).isCombined ||
            read->op == Op::TextureQueryLod || (read->immediate & textureCompare) != 0)
            return;
        if (targetHas(read->op == Op::TextureLoad ? TargetInfo::shadowTextureMustCompare
                                                  : TargetInfo::shadowSamplerMustCompare))
            report(read->range, diag::shadowSamplerMustCompare, targetName(module_.target));
    }

    void checkType(const Type* type, SourceRange range) {
        if (type->kind < TypeKind::Vector || (type->is(TypeKind::Vector) && type->count <= 4) ||
            !checked_.insert(type).second)
            return;
        layout::checkShape(type, module_.target, range, diagnostics_);
        if (layout::isStructuredBuffer(type) && layout::holdsResource(type->element) &&
            !infoOf(module_.target).holdsResourcesInMemory())
            report(range, diag::resourceInStructuredBuffer, toString(type->element));
        if (type->element != nullptr) checkType(type->element, range);
        for (const Field& field : type->fields) checkType(field.type, range);
    }

    Module& module_;
    Diagnostics& diagnostics_;
    HashSet<const Type*> checked_;
    SegmentId ownCode_ = SegmentId::None;
};

}  // namespace

void optimizeForTarget(Module& module, Diagnostics& diagnostics) {
    overlayMembers(module);
    TargetRules rules(module, diagnostics);
    const auto beforeInlining = [&](Function* function) {
        rules.noteOwnCode(function);
        rules.unroll(function);
    };
    opt::optimize(module, {beforeInlining, [&](Function* function) { rules.check(function); }});
    for (Function* root : module.roots) {
        if (root->stage) rules.checkQuads(root);
    }
}

}  // namespace slanglens::legalize
