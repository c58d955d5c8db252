// Picks the back end of the module's target.
#include "emit/emit.h"

#include "emit/spirv/spirv.h"
#include "emit/text/text_targets.h"

namespace slanglens::emit {

Code emit(ir::Module& module, const Options& options, Diagnostics& diagnostics) {
    if (module.target == Target::Spirv) return spirv::emitSpirv(module, options, diagnostics);
    return emitText(module, options, diagnostics);
}

}  // namespace slanglens::emit
