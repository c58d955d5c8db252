// Picks the back end of the module's target.
#include "emit/emit.h"

#include "base/diagnostics/common.h"
#include "emit/spirv/spirv.h"

namespace slanglens::emit {

Code emit(ir::Module& module, const Options& options, Diagnostics& diagnostics) {
    if (module.target == Target::Spirv) return spirv::emitSpirv(module, options, diagnostics);
    diagnostics.report({}, diag::unsupported, fmt::format("the target '{}'", targetName(module.target)));
    return {};
}

}  // namespace slanglens::emit
