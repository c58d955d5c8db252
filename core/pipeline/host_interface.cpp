#include "pipeline/host_interface.h"

#include <algorithm>

#include "base/diagnostics/hosts.h"
#include "base/target_info.h"
#include "layout/program_layout.h"
#include "legalize/rewrite.h"
#include "sema/body.h"
#include "sema/check.h"
#include "sema/flow/walk.h"

namespace slanglens::pipeline {
namespace {

/// Whether it knows push constants, and lengths that a specialization constant gives.
bool hasPipelineConstants(Target target) { return infoOf(target).bindsDescriptors() || infoOf(target).isInterpreted(); }

}  // namespace

void bufferPushConstants(ir::Module& module) {
    if (hasPipelineConstants(module.target)) return;
    HashMap<const ir::Inst*, const ir::Type*> pointers;
    for (ir::Inst* global : module.globals) {
        const bool isPushed = global->has(AttributeKind::PushConstant);
        const ir::Type* contents = global->type->element;
        if (!isPushed || global->type->space != ir::AddressSpace::Uniform || layout::isParameterGroup(contents))
            continue;
        pointers[global] = global->type;
        global->type = module.pointerType(module.opaqueType(ir::OpaqueKind::ConstantBuffer, contents, {0}),
                                          ir::AddressSpace::Uniform);
    }
    if (pointers.empty()) return;
    legalize::rewriteInsts(module, [&](ir::Builder& builder, ir::Inst* inst) -> ir::Inst* {
        for (size_t index = 0; index < inst->operandCount(); ++index) {
            ir::Inst* operand = inst->operand(index);
            if (const auto found = pointers.find(operand); found != pointers.end())
                inst->setOperand(index, builder.emit(ir::Op::BufferContents, found->second, {builder.load(operand)}));
        }
        return nullptr;
    });
}

void refuseSpecializedLengths(const ir::Module& module, Diagnostics& diagnostics) {
    if (hasPipelineConstants(module.target) || std::ranges::none_of(module.globals, layout::isSpecializationConstant))
        return;
    const auto isSpecialized = [](const ir::Type* type) { return type->length != nullptr; };
    for (const ir::Function* function : legalize::definedFunctions(module)) {
        for (const ir::Inst* inst : ir::instsOfBody(function->body)) {
            for (const ir::Inst* operand : inst->operands()) {
                const bool isVariable = operand->op == ir::Op::Global || operand->op == ir::Op::Variable;
                if (!isVariable || !legalize::holds(operand->type->element, isSpecialized)) continue;
                diagnostics.report(operand->range, diag::lengthNotSpecializable, targetName(module.target));
                return;
            }
        }
    }
}

std::vector<Name> stringsOf(workspace::Workspace& workspace, const std::string& path) {
    std::vector<Name> strings;
    const auto add = [&](const sema::Expr& expr) {
        if (expr.kind == sema::ExprKind::String) strings.push_back(expr.name);
    };
    for (const sema::Module* module : workspace.closureOf(*workspace.moduleOf(path))) {
        if (sema::isInLibrary(module->root)) continue;
        sema::forEachDecl(module->root, [&](sema::Decl* decl) {
            if (decl->kind == sema::DeclKind::Variable) {
                if (const sema::Expr* initializer = sema::initializerOf(decl))
                    sema::flow::forEachExpr(initializer, add);
            } else if (decl->syntax != nullptr && decl->syntax->body != nullptr) {
                if (const sema::Body* body = sema::bodyOf(decl)) sema::flow::forEachExpr(body->root, add);
            }
        });
    }
    return strings;
}

}  // namespace slanglens::pipeline
