// Loops that wait for another thread.
#pragma once

#include "ir/module.h"

namespace slanglens::opt {

/// In a module with coherent or volatile memory, annotates as `waits` each loop whose end depends on what it reads
/// from memory that other threads can write. Such a loop is an effect, though it computes nothing.
void markWaits(ir::Module& module);

}  // namespace slanglens::opt
