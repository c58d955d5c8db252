// Lays the pixels of a rectangle out in lanes.
#pragma once

#include "interp/run/batches.h"

namespace slanglens::interp {

/// It refers to the canvas, and keeps no outputs. A batch starts at the rectangle's first quad, and goes along its row.
Plan planOfPixels(const Code& code, const Canvas& canvas);

}  // namespace slanglens::interp
