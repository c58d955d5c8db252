// Numbers and shapes as people type them.
#pragma once

#include "server/data/number_array.h"

namespace slanglens::server {

/// `1,2,3`, `[[1, 2], [3, 4]]`, `float3(0.5f, 0, 1)`, `true` or `#ff8000`. An integer keeps all its 64 bits.
/// Throws `DataError`.
std::vector<Scalar> parseNumbers(std::string_view text);
/// `640x480`. Empty when it is anything else.
Shape parseShape(std::string_view text);
/// Throws `DataError` when an integer's kind cannot hold the value. With `wraps`, -1 may stand for all ones.
Scalar convertExactly(Scalar value, ScalarKind kind, bool wraps = false);

}  // namespace slanglens::server
