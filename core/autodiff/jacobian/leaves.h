// The floats of a value that have derivatives, numbered in the order of its parts.
#pragma once

#include <vector>

#include "ir/builder.h"

namespace slanglens::autodiff {

bool hasLeaves(ir::Module& module, const ir::Type* type, size_t part);
uint64_t leafCount(ir::Module& module, const ir::Type* type);
/// The number of the part's first leaf.
uint64_t leafOffset(ir::Module& module, const ir::Type* type, size_t part);
/// Whether every leaf is of the type `number`, and derivatives are cleared and added leaf by leaf.
bool hasPlainLeaves(ir::Module& module, const ir::Type* type, const ir::Type* number);
/// Such as `dRay_origin_x`, for a value named `ray`.
std::vector<Name> leafNames(ir::Module& module, const ir::Type* type, Name name);
/// Where each leaf's derivative lies in the differential at `address`.
std::vector<ir::Inst*> leafAddresses(ir::Builder& builder, const ir::Type* type, ir::Inst* address);

}  // namespace slanglens::autodiff
