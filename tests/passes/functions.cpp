// A new primitive that some target lacks, or a new target that lacks some primitive, would otherwise fail only for
// users.
#include <iostream>

#include "base/target_info.h"
#include "ir/builder.h"
#include "tests/passes/passes.h"

namespace slanglens::test {
namespace {

/// Empty when the target has code for it.
std::string problemWith(ir::Op op, Target target, uint32_t components) {
    ir::Module module;
    module.target = target;
    const ir::Type* type = module.vectorType(ScalarKind::Float, components);
    ir::Function* function = module.roots.emplace_back(module.addFunction(Name("f"), type));
    while (function->parameters.size() < ir::operandCountOf(op)) module.addParameter(function, Name("x"), type);
    ir::Builder builder(module, function->body);
    builder.makeReturn(builder.emit(op, type, function->parameters));
    Diagnostics diagnostics;
    try {
        emit::emit(module, {}, diagnostics);
    } catch (const InternalError& error) {
        return error.what();
    }
    return diagnostics.hasErrors() ? diagnostics.items().front().message : "";
}

}  // namespace

bool hasEveryFunction() {
    size_t tried = 0;
    size_t failures = 0;
    for (const ir::Op op : ir::allOps) {
        if (!ir::isFunction(op) || !ir::isByComponent(op) || !ir::hasOneType(op) || ir::isOnBits(op)) continue;
        for (const TargetInfo* target : allTargets()) {
            if (target->isInterpreted()) continue;
            for (const uint32_t components : {1U, 3U}) {
                const std::string problem = problemWith(op, target->target, components);
                if (!problem.empty())
                    std::cout << "FAIL " << ir::opName(op) << " for " << target->name << ": " << problem << '\n';
                failures += problem.empty() ? 0 : 1;
                ++tried;
            }
        }
    }
    std::cout << tried - failures << " of " << tried << " functions have code\n";
    return failures == 0;
}

}  // namespace slanglens::test
