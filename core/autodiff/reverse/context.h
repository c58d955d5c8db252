// The struct in which the primal sweep leaves values for the backward sweep. A value in a loop has an array.
#pragma once

#include "autodiff/reverse/reversal.h"
#include "ir/builder.h"

namespace slanglens::autodiff {

/// The struct `function.Context`.
const ir::Type* makeContextType(ir::Module& module, Name function, SourceRange range, std::vector<ir::Field> fields);

class Context {
public:
    /// Has a field for each of `kept`, which are values and Variables of the primal sweep.
    Context(Reversal& reversal, const std::vector<ir::Inst*>& kept);

    /// Null when nothing is kept.
    const ir::Type* type() const { return type_; }
    /// Where the value's current trip is kept, in the context at `context`.
    ir::Inst* address(ir::Builder& builder, ir::Inst* context, ir::Inst* value) const;
    /// Gives the primal sweep its context parameter, and makes it fill that in.
    void fill() const;

private:
    Reversal& reversal_;
    std::vector<ir::Inst*> kept_;
    HashMap<ir::Inst*, size_t> fields_;
    const ir::Type* type_ = nullptr;
};

}  // namespace slanglens::autodiff
