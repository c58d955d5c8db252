#include "sema/flow/capabilities.h"

#include "base/diagnostics/flow.h"
#include "base/hash.h"
#include "sema/body.h"
#include "sema/check.h"
#include "sema/flow/capability_set.h"
#include "sema/flow/walk.h"
#include "sema/types.h"
#include "syntax/parsed_file.h"

namespace slanglens::sema::flow {
namespace {

CapabilitySet setOf(const syntax::Expr& written) {
    if (written.kind == syntax::ExprKind::Binary && written.name == "+")
        return setOf(*written.operands[0]).with(setOf(*written.operands[1]));
    const bool isName = written.kind == syntax::ExprKind::Identifier || written.kind == syntax::ExprKind::String;
    return isName ? CapabilitySet::ofAtom(written.name.text()) : CapabilitySet::everything();
}

/// What the declaration's own attributes say. Empty when it has none.
std::optional<CapabilitySet> writtenOn(const syntax::Decl* decl, Diagnostics* diagnostics = nullptr) {
    std::optional<CapabilitySet> alternatives;
    for (const syntax::Attribute& attribute :
         decl != nullptr ? decl->modifiers.attributes : std::span<const syntax::Attribute>()) {
        if (!(attribute.name == "require")) continue;
        CapabilitySet set = CapabilitySet::everything();
        for (const syntax::Expr* argument : attribute.arguments) {
            if (diagnostics != nullptr && argument->kind == syntax::ExprKind::Identifier &&
                !CapabilitySet::isAtom(argument->name.text())) {
                diagnostics->report(argument->range, diag::unknownCapability, argument->name);
            }
            if (diagnostics != nullptr && argument->kind == syntax::ExprKind::Literal)
                diagnostics->report(argument->range, diag::expectedCapability);
            const CapabilitySet more = set.with(setOf(*argument));
            if (!more.empty()) set = more;
            if (more.empty() && diagnostics != nullptr)
                diagnostics->report(argument->range, diag::incompatibleAtom, argument->name);
        }
        alternatives = alternatives ? alternatives->either(set) : set;
    }
    return alternatives;
}

/// With the targets of its parents and its module, which are further alternatives.
std::optional<CapabilitySet> declaredFor(const Decl* decl) {
    std::optional<CapabilitySet> set = writtenOn(decl->syntax);
    const std::optional<CapabilitySet> outer =
        decl->parent != nullptr ? declaredFor(decl->parent) : writtenOn(moduleRequirementsOf(*decl->module));
    if (!set || !outer) return set ? set : outer;
    return outer->targetMissingFrom(*set) ? set->either(*outer) : set;
}

/// At this depth of calls, only what a callee declares counts.
constexpr size_t deepest = 64;

/// A statement or a call, and where it can run.
struct Use {
    CapabilitySet set;
    SourceRange range;
    std::string what;
};

class CapabilityChecker {
public:
    explicit CapabilityChecker(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

    void check(Decl* decl) {
        const std::optional<CapabilitySet> own = writtenOn(decl->syntax, &diagnostics_);
        if (own) checkExtended(decl, *own);
        if (own && decl->kind == DeclKind::Struct) {
            checkBases(decl, *own);
            checkBody(decl, declaredFor(decl).value_or(*own));
        }
        if (own && decl->kind == DeclKind::Function) checkRequirements(decl, *own);
        if (decl->syntax == nullptr || decl->syntax->body == nullptr) return;
        const std::optional<CapabilitySet> declared = declaredFor(decl);
        forEachStmt(bodyOf(decl)->root,
                    [&](const Stmt& stmt) { checkCases(stmt, own.value_or(CapabilitySet::everything())); });
        if (declared) {
            checkBody(decl, *declared);
        } else {
            checkAgreement(decl);
        }
    }

private:
    void checkExtended(Decl* decl, const CapabilitySet& own) {
        Decl* extension = decl->kind == DeclKind::Accessor    ? decl->parent->parent
                          : decl->kind == DeclKind::Extension ? decl
                                                              : decl->parent;
        if (extension == nullptr || extension->kind != DeclKind::Extension ||
            (decl->kind == DeclKind::Function && isStatic(decl)))
            return;
        const Type type = typeOf(extension);
        const std::optional<CapabilitySet> extended =
            type->kind == TermKind::Ref ? declaredFor(type->decl) : std::nullopt;
        if (extended && extended->both(own).empty())
            diagnostics_.report(decl->range, diag::extensionCapabilityConflict, toString(type));
    }

    /// A type has the targets and stages of its base, and a method those of its requirement.
    void compare(Decl* decl, const CapabilitySet& own, const Decl* base, const CapabilitySet& inherited,
                 const DiagnosticKind& lacking) {
        const Name baseName = base->kind == DeclKind::Function ? base->parent->name : base->name;
        const std::optional<std::string_view> target = inherited.targetMissingFrom(own);
        if (const std::optional<std::string_view> missing = target ? target : inherited.stageMissingFrom(own)) {
            diagnostics_.report(decl->range, lacking, decl->name, *missing, baseName)
                .note(base->range, "it is required here");
        } else if (const std::optional<std::string_view> extra = own.targetMissingFrom(inherited)) {
            diagnostics_.report(decl->range, diag::targetNotSupported, decl->name, *extra,
                                fmt::format("'{}'", baseName));
        } else if (const std::optional<std::string_view> model = own.featureMissingFrom(inherited)) {
            diagnostics_.report(decl->range, diag::capabilityAboveBase, decl->name, *model, baseName);
        }
    }

    void checkBases(Decl* type, const CapabilitySet& own) {
        for (Decl* inheritance : basesOf(type)) {
            const Type base = typeOf(inheritance);
            const std::optional<CapabilitySet> inherited =
                base->kind == TermKind::Ref ? writtenOn(base->decl->syntax) : std::nullopt;
            if (inherited) compare(type, own, base->decl, *inherited, diag::typeLacksCapability);
        }
    }

    void checkRequirements(Decl* method, const CapabilitySet& own) {
        if (method->parent->kind != DeclKind::Struct && method->parent->kind != DeclKind::Extension) return;
        for (Decl* inheritance : basesOf(method->parent)) {
            if (!isRefTo(typeOf(inheritance), DeclKind::Interface)) continue;
            std::vector<Decl*> namesakes;
            for (Decl* member : membersOf(typeOf(inheritance)->decl)) {
                if (member->name == method->name && member->kind == DeclKind::Function) namesakes.push_back(member);
            }
            if (namesakes.size() != 1 || parametersOf(namesakes[0]).size() != parametersOf(method).size()) continue;
            if (const auto inherited = writtenOn(namesakes[0]->syntax))
                compare(method, own, namesakes[0], *inherited, diag::methodLacksCapability);
        }
    }

    void checkBody(Decl* function, const CapabilitySet& declared) {
        const std::optional<Stage> stage = stageOf(*function);
        const bool isOwn = function->attribute("require") != nullptr;
        const CapabilitySet wanted = stage   ? declared.both(CapabilitySet::ofStage(*stage))
                                     : isOwn ? declared.withAllStagesNamed()
                                             : declared;
        std::vector<Use> uses;
        for (Decl* part : function->kind == DeclKind::Struct ? fieldsOf(function) : parametersOf(function))
            addType(typeOf(part), part->range, uses);
        if (function->kind != DeclKind::Struct) collect(bodyOf(function)->root, uses, 0);
        const std::string name = displayName(function);
        for (const Use& use : uses) {
            if (const std::optional<std::string_view> target = wanted.targetMissingFrom(use.set)) {
                diagnostics_.report(function->range, diag::targetNotSupported, name, *target, use.what)
                    .note(use.range, "it is used here");
            } else if (const std::optional<std::string_view> missing = wanted.stageMissingFrom(use.set)) {
                diagnostics_.report(function->range, diag::stageNotSupported, name, *missing, use.what)
                    .note(use.range, "it is used here");
            } else if (const std::optional<std::string_view> model =
                           isOwn ? use.set.featureMissingFrom(wanted) : std::nullopt) {
                diagnostics_.report(function->range, diag::undeclaredCapability, name, *model)
                    .note(use.range, "it is used here");
            } else {
                continue;
            }
            return;
        }
    }

    /// A function that declares nothing must still be able to run somewhere.
    void checkAgreement(Decl* function) {
        std::vector<Use> uses;
        collect(bodyOf(function)->root, uses, deepest);
        CapabilitySet set = CapabilitySet::everything();
        for (const Use& use : uses) {
            set = set.both(use.set);
            if (!set.empty()) continue;
            diagnostics_.report(use.range, diag::conflictingUses, use.what, displayName(function));
            return;
        }
    }

    void checkCases(const Stmt& stmt, const CapabilitySet& declared) {
        if (stmt.kind != StmtKind::TargetSwitch && stmt.kind != StmtKind::StageSwitch) return;
        if (declared.both(neededByCases(stmt, deepest)).empty() && !stmt.statements.empty()) {
            diagnostics_.report(stmt.statements[0]->range, diag::impossibleCase,
                                "the function's '[require]' rules it out");
            return;
        }
        for (const Stmt* branch : stmt.statements) {
            if (branch->names.size() == 1 &&
                neededBy(branch, deepest).both(CapabilitySet::ofAtom(branch->names[0].text())).empty()) {
                diagnostics_.report(branch->range, diag::impossibleCase, "what it uses is not available there");
            }
        }
    }

    static void addType(Type type, SourceRange range, std::vector<Use>& uses) {
        while (is(type, BuiltinType::Array)) type = (*type)[0];
        const std::optional<CapabilitySet> set =
            isRefTo(type, DeclKind::Struct) && !isBuiltin(type->decl) ? writtenOn(type->decl->syntax) : std::nullopt;
        if (set) uses.push_back({*set, range, fmt::format("'{}'", toString(type))});
    }

    /// Declared, or else inferred from its body.
    CapabilitySet neededBy(Decl* function, size_t depth) {
        if (function == nullptr || isBuiltin(function)) return CapabilitySet::everything();
        if (depth >= deepest) return declaredFor(function).value_or(CapabilitySet::everything());
        if (const auto found = needed_.find(function); found != needed_.end()) return found->second;
        const std::optional<CapabilitySet> declared = declaredFor(function);
        needed_[function] = declared.value_or(CapabilitySet::everything());
        const Body* body = declared ? nullptr : bodyOf(function);
        return body != nullptr ? needed_[function] = neededBy(body->root, depth + 1) : needed_[function];
    }

    CapabilitySet neededBy(const Stmt* stmt, size_t depth) {
        std::vector<Use> uses;
        collect(stmt, uses, depth);
        CapabilitySet set = CapabilitySet::everything();
        for (const Use& use : uses) set = set.both(use.set);
        return set.empty() ? CapabilitySet::everything() : set;
    }

    CapabilitySet neededByCases(const Stmt& stmt, size_t depth) {
        CapabilitySet set;
        for (const Stmt* branch : stmt.statements) {
            const CapabilitySet inside = neededBy(branch, depth);
            if (branch->isDefault) set = set.either(inside);
            for (const Name name : branch->names) set = set.either(inside.both(CapabilitySet::ofAtom(name.text())));
        }
        return set.empty() ? CapabilitySet::everything() : set;
    }

    void collect(const Stmt* stmt, std::vector<Use>& uses, size_t depth) {
        for (; stmt != nullptr; stmt = stmt->other) {
            if (stmt->kind == StmtKind::TargetSwitch || stmt->kind == StmtKind::StageSwitch) {
                uses.push_back({neededByCases(*stmt, depth), stmt->range, "any case of its switch"});
                return;
            }
            if (stmt->kind == StmtKind::Variable) addType(typeOf(stmt->decl), stmt->range, uses);
            if (stmt->kind == StmtKind::Discard)
                uses.push_back({CapabilitySet::ofStage(Stage::Fragment), stmt->range, "'discard'"});
            for (const Expr* root : {stmt->expr, stmt->step}) {
                forEachExpr(root, [&](const Expr& expr) {
                    Decl* callee =
                        expr.kind == ExprKind::Call || expr.kind == ExprKind::Storage ? calleeOf(expr) : nullptr;
                    if (callee != nullptr && !isBuiltin(callee))
                        uses.push_back({neededBy(callee, depth), expr.range, fmt::format("'{}'", displayName(callee))});
                });
            }
            collect(stmt->body, uses, depth);
            for (const Stmt* child : stmt->statements) collect(child, uses, depth);
        }
    }

    Diagnostics& diagnostics_;
    HashMap<Decl*, CapabilitySet> needed_;
};

}  // namespace

const syntax::Decl* moduleRequirementsOf(const Module& module) {
    const syntax::Decls decls = module.files.front()->root->members;
    const bool isThere = !decls.empty() && decls[0]->kind == syntax::DeclKind::Module &&
                         decls[0]->modifiers.attribute("require") != nullptr;
    return isThere ? decls[0] : nullptr;
}

void checkCapabilities(Module& module, Diagnostics& diagnostics) {
    CapabilityChecker checker(diagnostics);
    forEachDecl(module.root, [&](Decl* decl) { checker.check(decl); });
}

}  // namespace slanglens::sema::flow
