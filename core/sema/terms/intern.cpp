// Interning. A term lives in the youngest unit that it names, so freeing a unit frees exactly what depends on it.
#include <algorithm>

#include "base/hash.h"
#include "sema/decls/state.h"

namespace slanglens::sema {
namespace {

struct TermHash {
    size_t operator()(const Term* term) const {
        size_t hash = hashCombine(hashPointer(term->decl) + static_cast<size_t>(term->kind),
                                  static_cast<uint64_t>(term->value.payload) + term->op);
        for (const Term* argument : term->arguments) hash = hashCombine(hash, reinterpret_cast<uintptr_t>(argument));
        return hash;
    }
};

/// A pool can outlive an older unit that some of its terms name, so this compares addresses and follows none.
struct TermEqual {
    bool operator()(const Term* a, const Term* b) const {
        return a->kind == b->kind && a->op == b->op && a->decl == b->decl && a->value == b->value &&
               a->depth == b->depth && a->hasParameters == b->hasParameters && a->hasOpened == b->hasOpened &&
               a->hasError == b->hasError && a->hasModifiers == b->hasModifiers &&
               std::equal(a->arguments.begin(), a->arguments.end(), b->arguments.begin(), b->arguments.end());
    }
};

}  // namespace

struct TermPool {
    tsl::robin_set<const Term*, TermHash, TermEqual> terms;
};

const Term* intern(Program& program, TermKind kind, Decl* decl, Terms arguments, uint8_t op, Scalar value) {
    Term term{.kind = kind,
              .op = op,
              .hasParameters = kind == TermKind::Parameter,
              .hasOpened = kind == TermKind::Opened,
              .hasError = kind == TermKind::Error,
              .hasModifiers = op != 0 && takesModifiers(kind),
              .depth = 1,
              .decl = decl,
              .value = value,
              .arguments = arguments,
              .unit = decl != nullptr ? decl->unit : &program.core()->unit};
    for (const Term* argument : arguments) {
        if (argument == nullptr)
            throw InternalError("a term has a missing argument", decl != nullptr ? decl->range : SourceRange());
        term.hasParameters |= argument->hasParameters;
        term.hasOpened |= argument->hasOpened;
        term.hasError |= argument->hasError;
        term.hasModifiers |= argument->hasModifiers;
        term.depth = std::max(term.depth, static_cast<uint16_t>(argument->depth + 1));
        if (argument->unit->serial > term.unit->serial) term.unit = argument->unit;
    }
    Unit& unit = *term.unit;
    if (unit.terms == nullptr) unit.terms = unit.arena.make<TermPool>();
    if (const auto found = unit.terms->terms.find(&term); found != unit.terms->terms.end()) return *found;
    term.arguments = unit.arena.copy(arguments);
    return *unit.terms->terms.insert(unit.arena.make<Term>(term)).first;
}

const Term* makeConstant(Program& program, Scalar value) {
    return intern(program, TermKind::Constant, nullptr, {}, 0, value);
}

const Term* makeInteger(Program& program, int64_t value) { return makeConstant(program, {ScalarKind::Int64, value}); }

const Term* makeParameter(Decl* parameter) {
    // What has no requirements and must hold has one proof, so that `Box<T>` is one type inside `Box` and outside it.
    const syntax::Constraint* written = parameter->state != nullptr ? parameter->state->constraint : nullptr;
    if (written != nullptr && written->kind != syntax::Constraint::Kind::Conforms && !written->isOptional)
        return intern(parameter->unit->program, TermKind::TrivialWitness, nullptr, {});
    return intern(parameter->unit->program, TermKind::Parameter, parameter, {});
}

}  // namespace slanglens::sema
