// Makes Decls from syntax and enters them in their scopes.
#include "sema/decls/declare.h"

#include <algorithm>

#include "sema/decls/checks/checks.h"
#include "sema/decls/facets.h"
#include "sema/decls/rules.h"
#include "sema/library.h"
#include "syntax/file_tokens.h"
#include "syntax/parsed_file.h"

namespace slanglens::sema {
namespace {

using Written = syntax::DeclKind;
using syntax::Modifier;

std::optional<DeclKind> kindOf(const syntax::Decl& written) {
    switch (written.kind) {
    case Written::Namespace: return DeclKind::Namespace;
    case Written::Struct:
    case Written::Class:
        return written.type != nullptr && !written.modifiers.has(Modifier::Extern) ? DeclKind::TypeAlias
                                                                                   : DeclKind::Struct;
    case Written::Interface: return DeclKind::Interface;
    case Written::Enum: return DeclKind::Enum;
    case Written::EnumCase: return DeclKind::EnumCase;
    case Written::Extension: return DeclKind::Extension;
    case Written::TypeAlias: return DeclKind::TypeAlias;
    case Written::AssociatedType: return DeclKind::AssociatedType;
    case Written::Variable: return DeclKind::Variable;
    case Written::Parameter: return DeclKind::Parameter;
    case Written::Function: return DeclKind::Function;
    case Written::Constructor: return DeclKind::Constructor;
    case Written::Subscript: return DeclKind::Subscript;
    case Written::Property: return DeclKind::Property;
    case Written::Accessor: return DeclKind::Accessor;
    case Written::Attribute: return DeclKind::Attribute;
    // Outside a generic parameter list these are global, and linking gives them their meaning.
    case Written::TypeParameter: return DeclKind::Struct;
    case Written::ValueParameter: return DeclKind::Variable;
    default: return std::nullopt;
    }
}

void enter(Decl* scope, Container& container, Decl* decl, Decl* through = nullptr) {
    if (decl->name.empty()) return;
    auto* entry = scope->unit->arena.make<Entry>(Entry{decl, through, nullptr});
    Container::Chain& chain = container.names[decl->name];
    (chain.last != nullptr ? chain.last->next : chain.first) = entry;
    chain.last = entry;
}

bool isUnscoped(const syntax::Decl& enumeration, const syntax::ParsedFile* file) {
    if (enumeration.isScoped) return false;
    const bool isDefault = file != nullptr && file->tokens != nullptr && file->tokens->unscopedEnums;
    return isDefault || enumeration.isAnonymous || enumeration.modifiers.has(AttributeKind::UnscopedEnum);
}

/// The one place that knows the library's declarations by name.
void recognize(Decl* decl) {
    if (decl->kind == DeclKind::Accessor) {
        decl->role = FunctionRole::Accessor;
    } else if (!isInLibrary(decl)) {
        return;
    } else if (decl->kind != DeclKind::Struct && decl->kind != DeclKind::Interface) {
        decl->role = findFunctionRole(decl->name.text());
    } else if (decl->parent->kind == DeclKind::Module) {
        decl->known = findKnownType(decl->name.text());
    } else {
        decl->known = findKnownType(fmt::format("{}.{}", decl->parent->name, decl->name));
    }
}

Decl* childIn(Decl* scope, DeclKind kind, const syntax::Decl* written, const syntax::ParsedFile* file) {
    Decl* decl = declareChild(scope, kind, written);
    recognize(decl);
    decl->file = file;
    return decl;
}

/// A `cbuffer` is a struct and a variable, neither with a name in scope. Its members are in scope instead.
Decl* declareBuffer(Decl* scope, Container& container, const syntax::Decl* written, const syntax::ParsedFile* file) {
    Decl* structure = childIn(scope, DeclKind::Struct, written, file);
    Decl* variable = childIn(scope, DeclKind::Variable, written, file);
    stateOf(variable).origin = structure;
    container.members.push_back(structure);
    container.members.push_back(variable);
    for (Decl* member : membersOf(structure)) enter(scope, container, member, isField(member) ? variable : nullptr);
    return variable;
}

Decl* declareMember(Decl* scope, Container& container, const syntax::Decl* written, const syntax::ParsedFile* file) {
    if (written->kind == Written::Using) container.usings.push_back({written});
    if (written->kind == Written::Buffer) return declareBuffer(scope, container, written, file);
    const std::optional<DeclKind> kind = kindOf(*written);
    if (!kind) return nullptr;
    Decl* decl = childIn(scope, *kind, written, file);
    decl->index = static_cast<uint32_t>(container.members.size());
    container.members.push_back(decl);
    if (isField(decl)) container.fields.push_back(decl);
    // An `extern` field in an extension only adds attributes to the original.
    const bool isAnnotation = scope->kind == DeclKind::Extension && *kind == DeclKind::Variable && !isStatic(decl);
    if (*kind == DeclKind::Attribute && isGlobalScope(scope)) {
        scope->module->index->attributes.emplace(decl->name, decl);
    } else if (*kind != DeclKind::Extension && !isAnnotation) {
        enter(scope, container, decl);
    }
    if (*kind == DeclKind::Enum && isUnscoped(*written, file)) {
        for (Decl* member : membersOf(decl)) enter(scope, container, member);
    }
    return decl;
}

/// `property int x;` stands for `property int x { get; }`.
void declareImpliedGetter(Decl* storage, Container& container) {
    auto* written = storage->unit->arena.make<syntax::Decl>();
    written->kind = Written::Accessor;
    written->name = Name("get");
    written->range = written->nameRange = storage->range;
    declareMember(storage, container, written, storage->file)->isSynthesized = true;
}

uint32_t countParts(Decl* scope, const syntax::Expr* bound, int depth) {
    constexpr int aliasDepthLimit = 16;
    if (bound == nullptr || depth > aliasDepthLimit) return 1;
    if (bound->kind == syntax::ExprKind::Parenthesized) return countParts(scope, bound->operands[0], depth);
    if (bound->kind == syntax::ExprKind::Binary && bound->name == "&") {
        return countParts(scope, bound->operands[0], depth + 1) + countParts(scope, bound->operands[1], depth + 1);
    }
    Decl* named = peekName(scope, bound);
    if (named == nullptr || named->kind != DeclKind::TypeAlias || named->syntax == nullptr) return 1;
    return countParts(named->parent, named->syntax->type, depth + 1);
}

bool holdsReverseRule(const syntax::Decl& written) {
    return std::ranges::any_of(written.modifiers.attributes, isReverseRuleAttribute) ||
           std::ranges::any_of(written.members, [](const syntax::Decl* member) { return holdsReverseRule(*member); });
}

void indexMembers(ModuleIndex& index, Decls members) {
    for (Decl* member : members) {
        if (member->kind == DeclKind::Extension) index.unsortedExtensions.push_back(member);
        if (member->has(Modifier::Export)) index.exports.push_back(member);
        for (const syntax::Attribute& attribute : member->syntax->modifiers.attributes) {
            if (isReverseRuleAttribute(attribute) && !attribute.arguments.empty()) {
                index.reverseRules.emplace_back(lastNameOf(attribute.arguments[0]), member);
            }
        }
        if (member->kind == DeclKind::Namespace || (isTypeScope(member) && holdsReverseRule(*member->syntax))) {
            indexMembers(index, membersOf(member));
        }
    }
}

Decl* peekIn(Decl* scope, Name name) {
    if (scope->kind != DeclKind::Module) {
        const Entry* entry = containerOf(scope).find(name);
        return entry != nullptr ? entry->decl : nullptr;
    }
    for (Module* module : scope->module->index->visible) {
        if (const Entry* entry = findIn(module->root, name)) return entry->decl;
    }
    return nullptr;
}

}  // namespace

Decl* makeDecl(Unit& unit, DeclKind kind, Decl* parent, Name name, SourceRange range) {
    Decl* decl = unit.arena.make<Decl>();
    decl->kind = kind;
    decl->name = name;
    decl->range = range;
    decl->parent = parent;
    decl->unit = &unit;
    if (parent != nullptr) {
        decl->module = parent->module;
        decl->file = parent->file;
    }
    return decl;
}

Decl* declareChild(Decl* parent, DeclKind kind, const syntax::Decl* syntax) {
    const SourceRange range = syntax->nameRange.valid() ? syntax->nameRange : syntax->range;
    Decl* decl = makeDecl(*parent->unit, kind, parent, syntax->name, range);
    decl->syntax = syntax;
    return decl;
}

Container& containerOf(Decl* decl) {
    DeclState& state = stateOf(decl);
    if (state.container != nullptr) return *state.container;
    Container& container = *(state.container = decl->unit->arena.make<Container>());
    if (decl->syntax == nullptr || decl->kind == DeclKind::Variable) return container;
    for (const syntax::Decl* member : decl->syntax->members) declareMember(decl, container, member, decl->file);
    const bool isStorage = decl->kind == DeclKind::Property || decl->kind == DeclKind::Subscript;
    if (isStorage && container.members.empty()) declareImpliedGetter(decl, container);
    return container;
}

const Entry* findIn(Decl* scope, Name name) {
    if (scope->kind == DeclKind::Module) loadDeclarations(*scope->module, name);
    return containerOf(scope).find(name);
}

void declareFile(Decl* root, const syntax::ParsedFile* file) {
    Container& container = containerOf(root);
    const size_t first = container.members.size();
    for (const syntax::Decl* member : file->root->members) declareMember(root, container, member, file);
    indexMembers(*root->module->index, Decls(container.members).subspan(first));
}

Decls membersOf(Decl* decl) {
    if (decl->kind == DeclKind::Module) loadEverything(*decl->module);
    const bool isLeaf = decl->syntax != nullptr && decl->syntax->members.empty() &&
                        (decl->kind == DeclKind::Function || decl->kind == DeclKind::Variable);
    return isLeaf ? Decls() : Decls(containerOf(decl).members);
}

Decls fieldsOf(Decl* structure) { return containerOf(structure).fields; }

Decl* accessorOf(Decl* storage, std::string_view which) {
    for (Decl* accessor : membersOf(storage)) {
        if (accessor->name == which) return accessor;
    }
    return nullptr;
}

Decls parametersOf(Decl* callable) {
    DeclState& state = stateOf(callable);
    if (state.parameters) return *state.parameters;
    std::vector<Decl*> parameters;
    if (callable->kind == DeclKind::Accessor) {
        const Decls indices = parametersOf(callable->parent);
        parameters.assign(indices.begin(), indices.end());
    }
    const auto add = [&](Decl* parameter) {
        parameter->index = static_cast<uint32_t>(parameters.size());
        parameters.push_back(parameter);
    };
    if (callable->syntax != nullptr) {
        for (const syntax::Decl* written : callable->syntax->parameters) {
            add(declareChild(callable, DeclKind::Parameter, written));
        }
        if (callable->kind == DeclKind::Accessor && callable->name == "set" && callable->syntax->parameters.empty()) {
            add(makeDecl(*callable->unit, DeclKind::Parameter, callable, Name("newValue"), callable->range));
            parameters.back()->isSynthesized = true;
        }
    }
    return *(state.parameters = callable->unit->arena.copy(parameters));
}

void declareBounds(Decl* parent, DeclKind kind, const syntax::Expr* bound, const syntax::Constraint* constraint,
                   std::vector<Decl*>& result) {
    const bool conforms = constraint == nullptr || constraint->kind == syntax::Constraint::Kind::Conforms;
    if (conforms && bound != nullptr && bound->kind == syntax::ExprKind::Binary && bound->name == "&") {
        for (const syntax::Expr* side : bound->operands) declareBounds(parent, kind, side, constraint, result);
        return;
    }
    const uint32_t parts = conforms ? countParts(parent, bound, 0) : 1;
    Decl* first = nullptr;
    for (uint32_t part = 0; part < parts; ++part) {
        const SourceRange range = bound != nullptr ? bound->range : constraint->range;
        Decl* decl = makeDecl(*parent->unit, kind, parent, {}, range);
        if (first == nullptr) first = decl;
        DeclState& state = stateOf(decl);
        state.constraint = constraint;
        state.bound = bound;
        state.firstPart = parts > 1 ? first : nullptr;
        state.part = part;
        result.push_back(decl);
    }
}

Decls basesOf(Decl* decl) {
    DeclState& state = stateOf(decl);
    if (state.bases) return *state.bases;
    std::vector<Decl*> bases;
    if (decl->syntax != nullptr && !isGenericParameter(decl)) {
        for (const syntax::Expr* base : decl->syntax->bases) {
            declareBounds(decl, DeclKind::Inheritance, base, nullptr, bases);
        }
        if (decl->kind == DeclKind::AssociatedType) {
            for (const syntax::Constraint& constraint : decl->syntax->constraints) {
                declareBounds(decl, DeclKind::Inheritance, constraint.bound, &constraint, bases);
            }
        }
    }
    state.bases = decl->unit->arena.copy(bases);
    if (Decl* enumInterface = decl->program().builtin(BuiltinType::IEnum);
        decl->kind == DeclKind::Enum && enumInterface != nullptr) {
        addBase(decl, selfRef(enumInterface));
    }
    return *state.bases;
}

Decl* addBase(Decl* owner, Type base) {
    Decl* inheritance = makeDecl(*owner->unit, DeclKind::Inheritance, owner, {}, owner->range);
    inheritance->isSynthesized = true;
    setType(inheritance, base);
    const Decls old = basesOf(owner);
    std::vector<Decl*> bases(old.begin(), old.end());
    bases.push_back(inheritance);
    stateOf(owner).bases = owner->unit->arena.copy(bases);
    return inheritance;
}

Name lastNameOf(const syntax::Expr* name) {
    while (name->kind == syntax::ExprKind::Generic || name->kind == syntax::ExprKind::Parenthesized) {
        name = name->operands[0];
    }
    return name->name;
}

Decl* peekName(Decl* scope, const syntax::Expr* name) {
    switch (name->kind) {
    case syntax::ExprKind::Generic: return peekName(scope, name->operands[0]);
    case syntax::ExprKind::GlobalName: return peekIn(scope->module->root, name->name);
    case syntax::ExprKind::Member:
    case syntax::ExprKind::StaticMember: {
        Decl* outer = peekName(scope, name->operands[0]);
        return outer != nullptr ? peekIn(outer, name->name) : nullptr;
    }
    case syntax::ExprKind::Identifier: break;
    default: return nullptr;
    }
    for (; scope != nullptr; scope = scope->parent) {
        if (scope->syntax != nullptr) {
            for (const syntax::Decl* parameter : scope->syntax->genericParameters) {
                if (parameter->name == name->name) return nullptr;
            }
        }
        if (!isTypeScope(scope) && !isGlobalScope(scope) && scope->kind != DeclKind::Block) continue;
        if (Decl* found = peekIn(scope, name->name)) return found;
    }
    return nullptr;
}

Decl* declareLocal(Decl* block, const syntax::Decl* syntax) {
    Decl* decl = declareMember(block, containerOf(block), syntax, block->file);
    if (decl == nullptr) {
        checkUsings(block);
        return makeDecl(*block->unit, DeclKind::Block, block, {}, syntax->range);
    }
    checkName(decl);
    return decl;
}

Decl* declareClosure(Decl* block, const syntax::Decl* lambda) {
    Decl* closure = makeDecl(*block->unit, DeclKind::Struct, block, Name("lambda"), lambda->range);
    closure->isSynthesized = true;
    stateOf(closure).isClosure = true;
    Decl* method = declareChild(closure, DeclKind::Function, lambda);
    method->name = Name("operator()");
    Container& container = containerOf(closure);
    container.members.push_back(method);
    enter(closure, container, method);
    return closure;
}

bool isClosure(const Decl* decl) { return decl->state != nullptr && decl->state->isClosure; }

Decl* addCapture(Decl* closure, Name name, Type type) {
    Decl* field = makeDecl(*closure->unit, DeclKind::Variable, closure, name, closure->range);
    field->isSynthesized = true;
    setType(field, type);
    containerOf(closure).fields.push_back(field);
    return field;
}

Decl* addField(Decl* structure, Name name, Type type) {
    Decl* field = addCapture(structure, name, type);
    enter(structure, containerOf(structure), field);
    return field;
}

void addConformance(Decl* closure, Type interface) {
    addBase(closure, interface);
    forgetFacets(*closure->unit);
}

}  // namespace slanglens::sema
