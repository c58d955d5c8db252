// Reads and writes that a place's kind rules out.
#pragma once

#include "sema/body.h"

namespace slanglens::sema::flow {

void checkPlaces(const Body& body, Diagnostics& diagnostics);

}  // namespace slanglens::sema::flow
