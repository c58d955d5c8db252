#include "sema/terms/parts.h"

#include "sema/header.h"

namespace slanglens::sema {
namespace {

/// Takes one from `budget` for each name, and stops when it runs out. Witnesses are not written.
void countNames(const Term* term, int64_t& budget) {
    --budget;
    if (term->arguments.empty()) return;
    const Decls parameters = term->kind == TermKind::Ref ? genericParameters(term->decl) : Decls();
    for (size_t index = 0; index < term->arguments.size() && budget >= 0; ++index) {
        const bool isWitness = index < parameters.size() && parameters[index]->kind == DeclKind::Constraint;
        if (!isWitness) countNames((*term)[index], budget);
    }
}

}  // namespace

bool isTooLongToWrite(const Term* term) {
    int64_t budget = writtenSizeLimit;
    countNames(term, budget);
    return budget < 0;
}

}  // namespace slanglens::sema
