// What calling a function can do, apart from what it does through its `out` and `inout` parameters.
#pragma once

#include "base/hash.h"
#include "ir/module.h"

namespace slanglens::opt {

/// Keeps its answers, so make a new one after changing what functions do.
class Effects {
public:
    /// Pure, Read, Convergent or Write. One that can reach a written backward rule is Write.
    ir::Effect of(const ir::Function* function);
    /// As `ir::effectOf`, but a call is as its callee (Write when it has an `out` or `inout` argument), and
    /// reading memory that nothing can write, such as a uniform or a read-only buffer, is Pure.
    ir::Effect of(const ir::Inst* inst);
    /// Whether all that the call changes is its caller's own memory, through `out` and `inout` arguments.
    bool writesOnlyLocals(const ir::Inst* call);

private:
    HashMap<const ir::Function*, ir::Effect> known_;
};

/// A Variable, or an `out` or `inout` Parameter. No two of these overlap.
bool isLocalMemory(const ir::Inst* root);
/// Whether the pointer leads into a uniform, a read-only buffer or a constant table.
bool isReadOnly(ir::Inst* address);

}  // namespace slanglens::opt
