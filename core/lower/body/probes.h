// The debug mode's probes, which keep statements, variables and assignments in the IR. In a function with no
// `Frame::probing` each of these does nothing.
#pragma once

#include "ir/source_map.h"
#include "lower/body/frame.h"

namespace slanglens::lower {

using PointKind = ir::SourcePoint::Kind;

/// In the debug mode, sets `Frame::probing` for a function that a user wrote.
void startProbing(Frame& frame);
/// Describes `this` and the parameters, and marks the function's entry.
void probeEntry(Frame& frame);
/// Puts a CheckFinite behind each operation on floats.
void finishProbing(Frame& frame);

/// Gives the point's number.
uint32_t probe(Frame& frame, PointKind kind, SourceRange range);
/// Ends what the point `start` began.
void probeAfter(Frame& frame, uint32_t start);
/// For code that can never run.
void probeDeadCode(Frame& frame, SourceRange range);
/// The value of a condition, as a statement of its own.
ir::Inst* lowerProbed(Frame& frame, PointKind kind, const sema::Expr* expr);

/// Brings a local that has just been bound or declared into scope. It moves to a variable of its own, where it can be
/// changed and can gather a gradient, unless the code needs to know its value.
void describeLocal(Frame& frame, const sema::Decl* local);
/// What the place holds now, if it is a local or a value, was assigned by the code at `range`.
void probeAssigned(Frame& frame, const Place* place, sema::Type type, SourceRange range, SourceRange target);
/// The same for a value that is on its way to any other place. Gives the value to go on with.
ir::Inst* probeValue(Frame& frame, ir::Inst* value, sema::Type type, SourceRange range, SourceRange target);
/// `store`, for the Assign or the Update `expr`.
void storeProbed(Frame& frame, const Place* place, ir::Inst* value, const sema::Expr* expr);

/// At its end, the variables that came since its start go out of scope.
class ProbedScope {
public:
    explicit ProbedScope(Frame& frame) : frame_(frame), outer_(frame.probing) {}
    ProbedScope(const ProbedScope&) = delete;
    ProbedScope& operator=(const ProbedScope&) = delete;
    ~ProbedScope() { frame_.probing = outer_; }

private:
    Frame& frame_;
    std::optional<Probing> outer_;
};

}  // namespace slanglens::lower
