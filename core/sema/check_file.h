// Checking one file of a module, which is all that someone who types in it waits for.
#pragma once

#include <functional>

#include "base/diagnostic.h"
#include "sema/decl.h"

namespace slanglens::sema {

/// What `checkModule` finds, without capabilities and other checks that need all bodies, and of the other files only
/// what comes up on the way. So it may miss a diagnostic in the file, but it gives none that is wrong.
Diagnostics checkFileOf(Module& module, FileId file);

/// `checkHeader` for a module's root, and for those of its members that are chosen.
void checkRootHeader(Decl* root, const std::function<bool(Decl*)>& isChosen);

}  // namespace slanglens::sema
