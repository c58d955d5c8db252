#include "layout/shapes.h"

#include "base/diagnostics/target_rules.h"
#include "base/target_info.h"

namespace slanglens::layout {

void checkShape(const ir::Type* type, Target target, SourceRange range, Diagnostics& diagnostics) {
    if (infoOf(target).isInterpreted()) return;
    if (type->is(ir::TypeKind::Vector) && type->count > 4) diagnostics.report(range, diag::vectorTooLong, type->count);
    const bool isOneLine = type->is(ir::TypeKind::Matrix) && (type->count == 1 || type->columns == 1);
    if (isOneLine && type->hasFloats() && !infoOf(target).has(TargetInfo::hasMatricesOfOneLine))
        diagnostics.report(range, diag::matrixOfOneLine, toString(type));
}

}  // namespace slanglens::layout
