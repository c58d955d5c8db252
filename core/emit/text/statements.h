// For a dialect that chooses itself what to declare; the others use `printModule`.
#pragma once

#include <vector>

#include "emit/text/dialect.h"

namespace slanglens::emit {

MappedText printFunctions(Dialect& dialect, const std::vector<const ir::Function*>& functions);

}  // namespace slanglens::emit
