// Between arrays of numbers and the bytes of a buffer. Each of these throws `DataError` for what does not fit.
#pragma once

#include <functional>

#include "interp/bindings.h"
#include "server/data/images.h"

namespace slanglens::server {

/// Of each number in one element.
std::vector<ScalarKind> kindsOf(const interp::Input& input);
/// Each number in the kind of its place.
interp::Values fitted(const interp::Input& input, interp::Values values);

/// `shape` counts whole elements.
interp::Buffer zerosFor(const interp::Input& input, const Shape& shape);
/// An image's integers run from 0 to 1 where the buffer holds floats. `shape` gets that of the numbers.
interp::Buffer bufferFrom(const interp::Input& input, NumberArray array, Shape& shape);

/// Visits the numbers in pieces, since all at once they take several times the room.
void forEachPiece(const interp::Input& input, const Bytes& bytes,
                  const std::function<void(const interp::Values&)>& visit);
/// The contents of a file. It has the `shape` if that has as many numbers, and else one row for each element.
Bytes fileOf(const interp::Input& input, Bytes bytes, Shape shape, FileKind kind);
/// The same for numbers that need no layout. An image needs rows, columns and up to four channels.
Bytes fileOf(NumberArray array, FileKind kind);
Picture pictureOf(NumberArray array);

}  // namespace slanglens::server
