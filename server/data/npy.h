// NumPy's file format, in its versions 1 to 3.
#pragma once

#include "server/data/number_array.h"

namespace slanglens::server {

/// Booleans come as signed bytes, which no image takes for levels of 255. Throws `DataError`.
NumberArray readNpy(std::unique_ptr<std::istream> stream, uint64_t fileSize);
/// What comes before the numbers.
std::string npyHeader(ScalarKind kind, const Shape& shape);

}  // namespace slanglens::server
