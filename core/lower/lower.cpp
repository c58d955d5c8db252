#include "lower/lower.h"

#include <algorithm>

#include "base/diagnostics/hosts.h"
#include "base/diagnostics/target_limits.h"
#include "base/target_info.h"
#include "lower/annotations.h"
#include "lower/context.h"
#include "lower/entry_rules.h"
#include "lower/global_varyings.h"
#include "lower/rules.h"
#include "lower/source_types.h"
#include "opt/waits.h"
#include "sema/conformance.h"
#include "sema/lookup.h"
#include "sema/program.h"
#include "sema/terms/parts.h"

namespace slanglens::lower {
namespace {

constexpr unsigned passLimit = 64;

ir::Function* patchConstantFunction(Context& context, const Root& root) {
    const sema::CheckedAttribute* named =
        sema::checkedAttribute(root.function->decl, AttributeKind::PatchConstantFunction);
    if (named == nullptr || named->arguments.empty()) return nullptr;
    if (named->arguments[0].function == nullptr) context.fail(diag::undefinedExternal, named->arguments[0].text);
    return context.instances.functionOf(sema::selfRef(named->arguments[0].function));
}

/// GLSL states in the domain shader what the source states on the hull shader. A module's hull shaders for that domain
/// must agree, or there is no telling which of them the host pairs it with.
void adoptTessellation(Context& context, sema::Decl* domainShader, ir::Function* entry) {
    const auto textOf = [](const ir::Annotations& annotations, AttributeKind kind) {
        const ir::Annotation* found = ir::findAnnotation(annotations, kind);
        return found != nullptr && !found->arguments.empty() ? found->arguments[0].text : Name();
    };
    for (const AttributeKind kind : {AttributeKind::Partitioning, AttributeKind::OutputTopology}) {
        if (entry->has(kind)) continue;
        Name adopted;
        for (sema::Decl* hull : sema::membersOf(domainShader->parent)) {
            if (hull->kind != sema::DeclKind::Function || !hull->has(AttributeKind::PatchConstantFunction)) continue;
            const ir::Annotations stated = annotationsOf(context, hull, {});
            if (textOf(stated, AttributeKind::Domain) != textOf(entry->annotations, AttributeKind::Domain)) continue;
            if (!adopted.empty() && adopted != textOf(stated, kind))
                context.fail(diag::hullShadersDiffer, spelling(kind));
            adopted = textOf(stated, kind);
        }
        if (adopted.empty()) context.report(diag::tessellationNotStated, spelling(kind));
        if (!adopted.empty()) entry->annotations.push_back({kind, {{.text = adopted}}});
    }
}

ir::Function* lowerRoot(Context& context, const Root& root) {
    const sema::Term* callable = context.link(root.function);
    context.where = primalOf(callable)->decl->range;
    context.instances.startRoot(root);
    // The host fills what a root is passed.
    std::vector<Slot> slots = context.instances.shapeOf(callable).slots;
    for (Slot& slot : slots) {
        const ir::Type* stored = context.types.stored(slot.source);
        if (slot.direction == ir::Direction::In) slot.type = stored;
    }
    if (!root.stage) return context.instances.functionOf(callable);
    ir::Function* entry = context.instances.get(callable, slots, Instance::Role::EntryPoint).function;
    entry->stage = root.stage;
    // A host asks for an instance by the function's name, unless there are several.
    const auto isInstance = [&](const Root& other) { return other.function->decl == root.function->decl; };
    if (std::ranges::count_if(context.request.roots, isInstance) == 1) entry->name = root.function->decl->name;
    checkEntryPoint(context, root.function->decl, entry);
    if (root.stage == Stage::Domain && infoOf(context.request.target).has(TargetInfo::tessellatesInDomainStage))
        adoptTessellation(context, root.function->decl, entry);
    entry->patchConstants = patchConstantFunction(context, root);
    return entry;
}

/// Reports each call that closes a cycle. One inside the library is blamed on the call that led there.
void reportRecursion(Context& context) {
    struct Visit {
        const ir::Function* function;
        std::vector<ir::Inst*> insts;
    };
    HashMap<const ir::Function*, bool> isOnPath;
    std::vector<Visit> path;
    const auto enter = [&](const ir::Function* function) {
        if (function->body == nullptr || !isOnPath.insert({function, true}).second) return;
        path.push_back({function, ir::allInsts(function->body)});
    };
    for (const ir::Function* start : context.module.functions) {
        enter(start);
        while (!path.empty()) {
            Visit& visit = path.back();
            if (visit.insts.empty()) {
                isOnPath[visit.function] = false;
                path.pop_back();
                continue;
            }
            const ir::Inst* inst = visit.insts.back();
            visit.insts.pop_back();
            if (inst->op != ir::Op::Call) continue;
            if (const auto found = isOnPath.find(inst->callee); found != isOnPath.end() && found->second) {
                const Instance* caller = context.instances.find(visit.function);
                context.where = visit.function->isBuiltin && caller != nullptr ? caller->cause : inst->range;
                context.report(diag::recursiveInstance, inst->callee->name);
            }
            enter(inst->callee);
        }
    }
}

void lowerProgram(Context& context) {
    for (const Conformance& named : context.request.conformances) context.unions.addHostTypes(named.interface);
    context.globals.declareShaderParameters();
    for (const Root& root : context.request.roots) {
        context.module.roots.push_back(lowerRoot(context, root));
        context.instances.drain();
    }
    attachRules(context);
    reportRecursion(context);
    if (context.diagnostics.hasErrors() || context.discoveries.isStale) return;
    context.globals.foldInitializers();
    for (ir::Function* root : context.module.roots) {
        // Of several functions, one may call another, which must not begin again.
        if (!root->stage && context.module.roots.size() > 1) continue;
        while (root->primal != nullptr) root = root->primal;
        context.globals.initializeIn(root);
        if (root->patchConstants != nullptr) context.globals.initializeIn(root->patchConstants);
        if (root->stage) passGlobalVaryings(context, root);
    }
    opt::markWaits(context.module);
    context.assertions.decide(context.module, context.diagnostics);
    if (context.request.keepsSource) describeGlobals(context);
}

}  // namespace

Context::Context(const Request& asked, ir::Module& output, Discoveries& found, sema::Decl* from)
    : request(asked),
      module(output),
      discoveries(found),
      site(from),
      program(from->program()),
      types(*this),
      unions(*this),
      instances(*this),
      globals(*this) {}

const sema::Term* Context::link(const sema::Term* term) {
    if (const auto found = linked_.find(term); found != linked_.end()) return found->second;
    if (sema::isTooLongToWrite(term))
        fail(diag::limitExceeded, "the number of names in one type", sema::writtenSizeLimit);
    const sema::Term* linked = sema::link(site->module, term);
    return linked_[term] = linked;
}

std::unique_ptr<ir::Module> lower(const Request& request, Diagnostics& diagnostics) {
    Discoveries discoveries;
    for (unsigned pass = 1;; ++pass) {
        auto module = std::make_unique<ir::Module>();
        module->target = request.target;
        module->matrixLayout = request.matrixLayout;
        Context context(request, *module, discoveries, request.modules.front()->root);
        if (request.keepsSource) {
            module->sourceMap = std::make_shared<ir::SourceMap>();
            context.sourceTypes = std::make_shared<SourceTypes>(context);
        }
        discoveries.isStale = false;
        discoveries.unfilled.clear();
        try {
            lowerProgram(context);
        } catch (const Abandoned&) {
            module = nullptr;
        }
        if (!discoveries.isStale) {
            for (const sema::Type interface : discoveries.unfilled) context.unions.addHostTypes(interface);
        }
        if (discoveries.isStale && pass < passLimit) continue;
        if (discoveries.isStale)
            context.report(diag::limitExceeded, "the chain of types in interface values", passLimit);
        diagnostics.append(context.diagnostics);
        return context.diagnostics.hasErrors() ? nullptr : std::move(module);
    }
}

const ir::Type* lowerType(ir::Module& module, sema::Decl* site, sema::Type type) {
    if (type->hasParameters || type->hasError) return nullptr;
    const Request request{.modules = {site->module}, .target = module.target};
    Discoveries discoveries;
    Context context(request, module, discoveries, site);
    try {
        return context.types.stored(type);
    } catch (const Abandoned&) {
        return nullptr;
    } catch (const InternalError&) {
        // A field's type has an error, which the checker reports.
        return nullptr;
    }
}

}  // namespace slanglens::lower
