// Tracks the computations that are in progress.
#include "sema/decls/state.h"

#include <algorithm>

#include "base/diagnostics/common.h"
#include "base/diagnostics/declarations.h"

namespace slanglens::sema {

Attempt::Attempt(Program& program, uint32_t& openAt)
    : caches_(program.caches()), openAt_(openAt), depth_(++caches_.depth), outerCycle_(caches_.lowestCycle) {
    openAt_ = depth_;
    caches_.lowestCycle = ProgramCaches::noCycle;
}

Attempt::~Attempt() {
    caches_.lowestCycle = isComplete() ? outerCycle_ : std::min(outerCycle_, caches_.lowestCycle);
    openAt_ = 0;
    --caches_.depth;
}

bool runsInto(Program& program, uint32_t openAt) {
    if (openAt == 0) return false;
    program.caches().lowestCycle = std::min(program.caches().lowestCycle, openAt);
    return true;
}

const Term* reportCycle(Decl* decl, Lazy& lazy) {
    if (!lazy.hasReportedCycle) {
        lazy.hasReportedCycle = true;
        const Decl* named = decl;
        while (named->name.empty() && named->parent != nullptr) named = named->parent;
        const bool isValue = decl->kind == DeclKind::Variable && &lazy == &stateOf(decl).value;
        diagnosticsOf(decl).report(decl->range, isValue ? diag::circularConstant : diag::cyclicReference, named->name);
    }
    return errorType(decl->program());
}

const Term* reportDepth(Decl* decl) {
    diagnosticsOf(decl).report(decl->range, diag::limitExceeded, "the chain of declarations that this one depends on",
                               Attempt::depthLimit);
    return errorType(decl->program());
}

}  // namespace slanglens::sema
