// Arranges a backward derivative by the lines of the source that it reverses.
#pragma once

#include "base/source.h"
#include "emit/slang/value_names.h"
#include "emit/text/dialect.h"

namespace slanglens::emit {

/// A gradient that is a sum over several lines becomes a variable, to which each line adds its term.
void sumByLine(ir::Module& module, ir::Function* function, const SourceManager& sources);

/// Names each gradient that another line uses, so that it is computed under its own heading.
void keepToLines(const ir::Function* function, const ValueNames& names, const SourceManager& sources);

/// The comments that quote those lines, each by the statement that it goes before.
HashMap<const ir::Inst*, Heading> headingsOf(const Locals& locals, const SourceManager& sources);

}  // namespace slanglens::emit
