// Passes that several targets share. Each target lists the ones that it needs.
#pragma once

#include "base/diagnostic.h"
#include "ir/module.h"

namespace slanglens::legalize {}  // namespace slanglens::legalize
