#include "server/run/shader.h"

#include <algorithm>
#include <set>
#include <utility>

#include "autodiff/differentiate.h"
#include "base/diagnostics/execution.h"
#include "base/diagnostics/workspace.h"
#include "base/hash.h"
#include "legalize/target_rules.h"
#include "server/run/device_shader.h"
#include "server/run/engine_shader.h"

namespace slanglens::server {
namespace {

std::set<std::string> unusedParametersOf(const ir::Module& module) {
    HashSet<const ir::Inst*> used;
    for (const ir::Function* function : ir::reachableFunctions(module.roots)) {
        for (const ir::Inst* inst : function->body != nullptr ? ir::instsOfBody(function->body) : ir::Insts())
            used.insert(inst->operands().begin(), inst->operands().end());
    }
    std::set<std::string> names;
    for (const ir::Inst* global : module.globals) names.insert(global->name.str());
    for (const ir::Inst* global : module.globals) {
        if (used.contains(global)) names.erase(global->name.str());
    }
    for (const ir::Inst* parameter : module.roots.front()->parameters) names.erase(parameter->name.str());
    return names;
}

}  // namespace

std::unique_ptr<ir::Module> lowerFor(const RunOptions& options, workspace::Workspace& workspace,
                                     const pipeline::Selection& selection, Diagnostics& diagnostics,
                                     ir::Derivation derivation) {
    const Target target = options.device != nullptr ? Target::Spirv : Target::Interpreter;
    Diagnostics found;
    pipeline::Goal goal{target, pipeline::Fallback::EntryPoints, derivation};
    goal.keepsSource = options.debugger != nullptr;
    std::unique_ptr<ir::Module> module = pipeline::lowerSelection(workspace, selection, goal, found);
    for (const Diagnostic& diagnostic : found.items()) {
        if (diagnostic.kind != &diag::ownPlayground) diagnostics.add(diagnostic);
    }
    if (module == nullptr || module->roots.size() == 1) return module;
    std::string names;
    for (const ir::Function* root : module->roots)
        names += fmt::format("{}'{}'", names.empty() ? "" : " or ", root->name);
    diagnostics.report(module->roots.front()->range, diag::chooseEntryPoint, names);
    return nullptr;
}

std::unique_ptr<Shader> makeShader(const RunOptions& options, std::unique_ptr<ir::Module> module,
                                   const pipeline::Selection& selection, Diagnostics& diagnostics) {
    if (module == nullptr) return nullptr;
    if (options.device == nullptr) {
        if (options.debugger == nullptr && !pipeline::finish(*module, diagnostics)) return nullptr;
    } else if (autodiff::differentiate(*module, diagnostics)) {
        legalize::optimizeForTarget(*module, diagnostics);
    }
    if (diagnostics.hasErrors()) return nullptr;
    const std::set<std::string> unused = unusedParametersOf(*module);
    ir::Function* entry = module->roots.front();
    std::unique_ptr<Shader> shader =
        options.debugger != nullptr ? options.debugger(std::exchange(module, nullptr), diagnostics)
        : options.device != nullptr ? makeDeviceShader(options.device, *module, selection, diagnostics)
                                    : makeEngineShader(options, *module, diagnostics);
    if (shader == nullptr) return nullptr;
    for (ShaderInput& input : shader->inputs) {
        input.isUsed =
            !unused.contains(input.name) && !unused.contains(input.name.substr(0, input.name.find_first_of(".[")));
    }
    shader->entry = entry;
    shader->module = std::move(module);
    return shader;
}

}  // namespace slanglens::server
