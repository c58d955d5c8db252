// What `// gradcheck: ...` comments state about a function, so that the check need not guess it.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/diagnostic.h"

namespace slanglens::gradcheck {

struct Range {
    double low = 0;
    double high = 0;
};

struct Statement {
    enum class Kind : uint8_t {
        Intended,    ///< the rule differs from calculus on purpose
        Overwrites,  ///< each element is read only once, so the rule need not add
        InRange,     ///< `subject in 0..1`
        Unit,        ///< `unit subject`
        Gradient,    ///< `gradient of subject in holder`
        Threads,     ///< `threads 8, 8`
        Thread,      ///< `thread subject`: that parameter says which thread of the group runs
    };
    Kind kind = Kind::Intended;
    /// A parameter, a uniform or a buffer, or a part of one.
    std::string subject = {};
    std::string holder = {};
    Range range = {};
    SourceRange where = {};
    std::array<uint32_t, 3> threads{1, 1, 1};
};
using Statements = std::vector<Statement>;

/// Those on the line of a function's name, and among the comments and attributes above it. It reports the comments
/// that it cannot read.
Statements statementsAbove(const SourceManager& sources, SourceRange function, Diagnostics& diagnostics);
bool states(const Statements& statements, Statement::Kind kind);
/// Whether the line on which the range starts says `// gradcheck: unreachable`.
bool isMarkedUnreachable(const SourceManager& sources, SourceRange range);

}  // namespace slanglens::gradcheck
