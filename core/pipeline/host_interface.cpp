#include "pipeline/host_interface.h"

#include "legalize/rewrite.h"
#include "sema/body.h"
#include "sema/check.h"
#include "sema/flow/walk.h"

namespace slanglens::pipeline {

void bufferPushConstants(ir::Module& module) {
    const Target target = module.target;
    if (target == Target::Spirv || target == Target::Glsl || target == Target::Wgsl || target == Target::Interpreter)
        return;
    HashMap<const ir::Inst*, const ir::Type*> pointers;
    for (ir::Inst* global : module.globals) {
        const bool isPushed =
            global->annotation("vk::push_constant") != nullptr || global->annotation("push_constant") != nullptr;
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

std::vector<Name> stringsOf(workspace::Workspace& workspace, const std::string& path) {
    std::vector<Name> strings;
    const auto add = [&](const sema::Expr& expr) {
        if (expr.kind == sema::ExprKind::String) strings.push_back(expr.name);
    };
    for (const sema::Module* module : workspace.closureOf(*workspace.moduleOf(path))) {
        if (sema::flow::isBuiltin(module->root)) continue;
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
