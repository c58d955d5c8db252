// Replaces `extern` declarations by what other modules export.
#include <algorithm>

#include "sema/body.h"
#include "sema/decls/declare.h"
#include "sema/decls/terms.h"
#include "sema/terms/walk_memo.h"

namespace slanglens::sema {
namespace {

bool haveSamePath(const Decl* first, const Decl* second) {
    if (first->kind == DeclKind::Module || second->kind == DeclKind::Module) return first->kind == second->kind;
    return first->name == second->name && haveSamePath(first->parent, second->parent);
}

bool isType(const Decl* decl) { return decl->kind == DeclKind::Struct || decl->kind == DeclKind::TypeAlias; }

Decl* exportOf(Module* root, Decl* external) {
    for (Module* module : root->index->closure) {
        for (Decl* other : module->index->exports) {
            if (other == external || !haveSamePath(external, other)) continue;
            if (isType(external) ? isType(other) : other->kind == external->kind) {
                if (!isCallable(external) || haveSameSignature(external, other)) return other;
            }
        }
    }
    return nullptr;
}

/// An `extern` struct may have members of its own, which serve when nothing is exported.
bool mayBeReplaced(const Decl* decl) {
    return isLinkTime(decl) || (decl->kind == DeclKind::Struct && decl->has(syntax::Modifier::Extern));
}

const Term* definitionOf(Module* root, Decl* external, Terms arguments) {
    Program& program = external->program();
    Decl* exported = exportOf(root, external);
    if (exported != nullptr && genericParameters(exported).size() != arguments.size()) return nullptr;
    if (external->kind == DeclKind::Variable) {
        const Expr* initializer = initializerOf(exported != nullptr ? exported : external);
        const Term* value = initializer != nullptr ? foldConstant(program, initializer) : nullptr;
        if (value != nullptr) return substitute(program, value, arguments);
    }
    if (exported != nullptr) return makeRef(exported, arguments);
    return external->kind == DeclKind::Struct ? substitute(program, defaultTypeOf(external), arguments) : nullptr;
}

class Linker {
public:
    explicit Linker(Module* root) : root_(root), program_(root->unit.program) {}

    /// `depth` counts the replacements that led here.
    const Term* link(const Term* term, uint32_t depth) {
        if (depth > Attempt::depthLimit) return errorType(program_);
        return linked_.get(term, [&] { return linkParts(term, depth); });
    }

private:
    const Term* linkParts(const Term* term, uint32_t depth) {
        std::vector<const Term*> arguments;
        for (const Term* part : term->arguments) arguments.push_back(link(part, depth));
        const Term* replacement = nullptr;
        if (term->kind == TermKind::Ref && mayBeReplaced(term->decl)) {
            replacement = definitionOf(root_, term->decl, arguments);
        } else if (isRefTo(term, DeclKind::Inheritance) && mayBeReplaced(term->decl->parent)) {
            const Type external = makeRef(term->decl->parent, arguments);
            const Type type = link(external, depth + 1);
            if (type != external) replacement = findWitness(root_->root, type, link(typeOf(term), depth + 1));
        }
        if (replacement != nullptr) return link(replacement, depth + 1);
        if (std::ranges::equal(arguments, term->arguments)) return term;
        if (term->kind != TermKind::Ref) {
            return term->decl != nullptr ? intern(program_, term->kind, term->decl, arguments, term->op)
                                         : makeTerm(program_, term->kind, arguments, term->op);
        }
        // An associated type that is known now may name further link-time declarations.
        const DeclRef ref = makeRef(term->decl, arguments);
        return ref->decl != term->decl ? link(ref, depth + 1) : ref;
    }

    Module* root_;
    Program& program_;
    WalkMemo<const Term*> linked_;
};

}  // namespace

const Term* link(Module* root, const Term* term) { return Linker(root).link(term, 0); }

}  // namespace slanglens::sema
