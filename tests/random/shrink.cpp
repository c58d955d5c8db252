#include "tests/random/shrink.h"

#include <utility>

namespace slanglens::random {

namespace {

bool simplify(Statement& statement, const std::function<bool()>& stillFails) {
    if (statement.text == statement.simplest) return false;
    const std::string before = std::exchange(statement.text, statement.simplest);
    if (stillFails()) return true;
    statement.text = before;
    return false;
}

bool shrinkAll(std::vector<Statement>& statements, const std::function<bool()>& stillFails) {
    bool changed = false;
    for (size_t i = statements.size(); i-- > 0;) {
        if (!statements[i].simplest.empty()) {
            changed |= simplify(statements[i], stillFails);
            continue;
        }
        const std::vector<Statement> before = statements;
        const auto position = static_cast<std::ptrdiff_t>(i);
        statements.erase(statements.begin() + position);
        bool isSmaller = stillFails();
        if (!isSmaller && before[i].hasBody) {
            statements.insert(statements.begin() + position, before[i].body.begin(), before[i].body.end());
            isSmaller = stillFails();
        }
        if (!isSmaller) {
            statements = before;
            isSmaller = shrinkAll(statements[i].body, stillFails);
        }
        changed |= isSmaller;
    }
    return changed;
}

}  // namespace

Program shrink(Program program, const std::function<bool(const Program&)>& stillFails) {
    while (shrinkAll(program.declarations, [&] { return stillFails(program); })) {
    }
    return program;
}

}  // namespace slanglens::random
