// An IR pointer has no layout of its own. One that asks for a layout points to a padded form of its target, whose
// natural layout is the one that was asked for, and whose parts have the same indices.
#pragma once

#include "layout/type_layout.h"
#include "lower/emitter.h"

namespace slanglens::lower {

/// The type itself when the rules move nothing.
const ir::Type* paddedTarget(Context& context, const ir::Type* type, layout::Rules rules);
/// Whether it is a struct of a value and the unused bytes after it.
bool isPadded(const ir::Type* type);
/// The address of the value, when `address` points to a padded one.
ir::Inst* skipPadding(Emitter& out, ir::Inst* address);

}  // namespace slanglens::lower
