// Values of differential types: their zeros, their sums, and where each part's derivative lives.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "ir/builder.h"

namespace slanglens::autodiff {

/// An `IDifferentiablePtrType`, or an array of them.
bool isPointerLike(const ir::Type* type);
/// Whether it returns such a pointer with its differential, or leaves one in a parameter.
bool givesPointers(const ir::Function* function);
/// Whether it is a struct or an array.
bool isAggregate(const ir::Type* type);
bool holdsArray(const ir::Type* type);
/// With no padding.
uint64_t byteSize(const ir::Type* type);

/// The type of a value, or of what a Variable or a parameter that is not `In` holds.
const ir::Type* valueTypeOf(const ir::Inst* inst);
bool isAddressStep(const ir::Inst* inst);
/// A Variable, or a parameter that points to one of the caller's.
bool isLocalRoot(const ir::Inst* inst);
/// Whether every step from the root to this address has a counterpart in the root's differential.
bool hasDifferentialPath(ir::Module& module, ir::Inst* address);
/// Takes the steps of `address` from `shadowRoot`. `index` maps each array index to the one to use.
ir::Inst* shadowAddress(ir::Builder& builder, ir::Inst* address, ir::Inst* shadowRoot,
                        const std::function<ir::Inst*(ir::Inst*)>& index);

/// `dzero`, for a differential type.
ir::Inst* zeroOf(ir::Builder& builder, const ir::Type* type);
/// A differential from its parts. One that is null is as `dzero` has it.
ir::Inst* constructDifferential(ir::Builder& builder, const ir::Type* type, std::vector<ir::Inst*> parts);
/// `dadd`. Null stands for zero, in the operands and the result.
ir::Inst* sumOf(ir::Builder& builder, ir::Inst* left, ir::Inst* right);
void addInto(ir::Builder& builder, ir::Inst* address, ir::Inst* value);

/// `dx` for `x`; empty for no name.
Name derivativeName(Name name);
/// The variable or field that the value is, or is read from; empty for none.
Name sourceName(const ir::Inst* value);
Name suffixed(Name name, std::string_view suffix);
/// Names the value unless it has a name or is a constant. Returns it.
ir::Inst* named(ir::Inst* value, Name name);

}  // namespace slanglens::autodiff
