// Making terms in normal form, and rewriting them.
#include <algorithm>
#include <array>
#include <vector>

#include "sema/conformance.h"
#include "sema/header.h"
#include "sema/program.h"
#include "sema/terms/normal_form.h"
#include "sema/terms/walk_memo.h"
#include "sema/type_modifiers.h"
#include "sema/types.h"

namespace slanglens::sema {
namespace {

const Term* conjunction(Program& program, Terms parts) {
    std::vector<const Term*> flat;
    for (const Term* part : parts) {
        for (const Term* item : part->kind == TermKind::Conjunction ? part->arguments : Terms(&part, 1)) {
            if (std::find(flat.begin(), flat.end(), item) == flat.end()) flat.push_back(item);
        }
    }
    return flat.size() == 1 ? flat[0] : intern(program, TermKind::Conjunction, nullptr, flat);
}

/// So that `Foo<3>` and `Foo<3u>` are one type.
const Term* widened(Program& program, const Term* argument) {
    if (argument->kind == TermKind::Constant && isInteger(argument->value.kind) &&
        argument->value.kind != ScalarKind::Int64) {
        return makeInteger(program, argument->value.payload);
    }
    if (argument->kind != TermKind::Pack) return argument;
    std::vector<const Term*> elements;
    for (const Term* element : argument->arguments) elements.push_back(widened(program, element));
    return intern(program, TermKind::Pack, nullptr, elements);
}

/// Functions are left to lowering, which keeps a call's signature as it was checked.
bool resolvesEarly(const Decl* decl) {
    const DeclKind kind = decl->kind;
    if (kind != DeclKind::AssociatedType && kind != DeclKind::Inheritance && kind != DeclKind::Constraint &&
        kind != DeclKind::Variable)
        return false;
    return isRequirement(decl);
}

template <typename Step>
const Term* rewriteParts(Program& program, const Term* term, const Step& step, WalkMemo<const Term*>& memo) {
    std::vector<const Term*> arguments;
    for (size_t index = 0; index < term->arguments.size(); ++index) {
        const Term* part = (*term)[index];
        const Term* argument = step(part);
        if (argument == nullptr) argument = memo.get(part, [&] { return rewriteParts(program, part, step, memo); });
        if (argument != part && arguments.empty()) arguments.assign(term->arguments.begin(), term->arguments.end());
        if (!arguments.empty()) arguments[index] = argument;
    }
    if (arguments.empty()) return term;
    if (term->kind == TermKind::Ref) {
        const Term* ref = makeRef(term->decl, arguments);
        return term->op != 0 ? withTypeModifiersOf(ref, term) : ref;
    }
    return term->decl != nullptr ? intern(program, term->kind, term->decl, arguments, term->op)
                                 : makeTerm(program, term->kind, arguments, term->op);
}

/// `step` gives a part's replacement, or null to look inside it.
template <typename Step>
const Term* rewrite(Program& program, const Term* term, const Step& step) {
    if (const Term* done = step(term)) return done;
    WalkMemo<const Term*> memo;
    return rewriteParts(program, term, step, memo);
}

}  // namespace

const Term* makeTerm(Program& program, TermKind kind, Terms arguments, uint8_t op) {
    const Term* folded = nullptr;
    switch (kind) {
    case TermKind::Unary:
    case TermKind::Binary:
    case TermKind::Select:
    case TermKind::Convert: folded = foldArithmetic(program, kind, arguments, op); break;
    case TermKind::Pack:
    case TermKind::Each:
    case TermKind::Expand:
    case TermKind::CountOf:
    case TermKind::PackQuery: folded = foldPack(program, kind, arguments, op); break;
    case TermKind::SizeOf:
    case TermKind::AlignOf: folded = arguments.size() == 1 ? foldSize(program, kind, arguments[0]) : nullptr; break;
    case TermKind::Conjunction: return conjunction(program, arguments);
    case TermKind::NoDiff: return arguments[0]->kind == kind ? arguments[0] : intern(program, kind, nullptr, arguments);
    case TermKind::Function: {
        const Term* parameters = makeTerm(program, TermKind::Pack, arguments.subspan(1));
        if (parameters->kind != TermKind::Pack) break;
        std::vector<const Term*> flat{arguments[0]};
        flat.insert(flat.end(), parameters->arguments.begin(), parameters->arguments.end());
        return intern(program, kind, nullptr, flat);
    }
    default: break;
    }
    return folded != nullptr ? folded : intern(program, kind, nullptr, arguments, op);
}

DeclRef makeRef(Decl* decl, Terms arguments) {
    Program& program = decl->unit->program;
    std::vector<const Term*> normal;
    for (size_t index = 0; index < arguments.size(); ++index) {
        const Term* argument = arguments[index] != nullptr ? widened(program, arguments[index]) : nullptr;
        if (argument != arguments[index] && normal.empty()) normal.assign(arguments.begin(), arguments.end());
        if (!normal.empty()) normal[index] = argument;
    }
    if (!normal.empty()) arguments = normal;
    if (decl->kind == DeclKind::TypeAlias) return reproveOptional(substitute(program, typeOf(decl), arguments));
    const DeclRef ref = intern(program, TermKind::Ref, decl, arguments);
    const Term* resolved = resolvesEarly(decl) ? resolve(ref) : nullptr;
    if (resolved == nullptr) return ref;
    if (isRefTo(resolved, DeclKind::Variable) && !resolvesEarly(resolved->decl)) {
        if (const Term* value = constantOf(resolved->decl)) return substitute(program, value, resolved->arguments);
    }
    return resolved;
}

DeclRef selfRef(Decl* decl) {
    std::vector<const Term*> arguments;
    for (Decl* parameter : genericParameters(decl)) arguments.push_back(makeParameter(parameter));
    return intern(decl->unit->program, TermKind::Ref, decl, arguments);
}

const Term* substitute(Program& program, const Term* term, Terms arguments) {
    if (term == nullptr || arguments.empty()) return term;
    return rewrite(program, term, [arguments](const Term* part) -> const Term* {
        if (!part->hasParameters) return part;
        if (part->kind != TermKind::Parameter) return nullptr;
        const size_t index = part->decl->index;
        if (index >= arguments.size() || arguments[index] == nullptr) return part;
        return part->op != 0 ? withTypeModifiersOf(arguments[index], part) : arguments[index];
    });
}

const Term* replace(Program& program, const Term* term, Terms from, Terms to) {
    if (term == nullptr || from.empty()) return term;
    return rewrite(program, term, [from, to](const Term* part) -> const Term* {
        const auto found = std::find(from.begin(), from.end(), part);
        return found != from.end() ? to[static_cast<size_t>(found - from.begin())] : nullptr;
    });
}

const Term* selectElement(Program& program, const Term* term, size_t index) {
    return rewrite(program, term, [&program, index](const Term* part) -> const Term* {
        const bool isKnown = part->kind == TermKind::Each && (*part)[0]->kind == TermKind::Pack;
        return isKnown ? elementOfPack(program, (*part)[0], index) : nullptr;
    });
}

}  // namespace slanglens::sema
