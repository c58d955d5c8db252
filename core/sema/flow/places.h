// Reads and writes that a place's kind rules out.
#pragma once

#include "sema/body.h"

namespace slanglens::sema::flow {

void checkPlaces(const Body& body, Diagnostics& diagnostics);
/// As `vertices[i].color` is, and `vertices[i]` is not.
bool isPartOfMeshElement(const Expr& place);

}  // namespace slanglens::sema::flow
