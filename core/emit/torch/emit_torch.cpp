#include "base/diagnostics/common.h"
#include "emit/text/text_targets.h"

namespace slanglens::emit {

MappedText emitTorch(ir::Module& module, const Options&, Diagnostics& diagnostics) {
    diagnostics.report(module.roots.front()->range, diag::unsupported, "the torch target");
    return {};
}

}  // namespace slanglens::emit
