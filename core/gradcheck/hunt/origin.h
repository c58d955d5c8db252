// Follows each NaN and infinity of a run, scalar by scalar, back to the operation that made it of finite numbers.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "base/hash.h"
#include "interp/observer.h"
#include "interp/shapes.h"
#include "ir/module.h"

namespace slanglens::gradcheck {

struct Origin {
    SourceRange range;
    ir::Op op = ir::Op::Undefined;
    ScalarKind kind = ScalarKind::Float;
    std::vector<double> operands = {};
    double value = 0;
    /// The operations that pass it on, in the order in which they ran.
    std::vector<SourceRange> path = {};
};

/// A copy with all its calls inlined, which is what an OriginTracker can follow.
ir::Function* flattened(ir::Module& module, const ir::Function* function);

class OriginTracker final : public interp::Observer {
public:
    void observe(const ir::Inst* inst, const interp::ValueOf& valueOf) override;

    /// The earliest of those that were returned, left in a parameter or written to memory.
    std::optional<Origin> firstToSpoil() const;
    /// The first that was made at this place.
    std::optional<Origin> madeAt(SourceRange range) const;

private:
    /// An index in `events_`, plus one.
    using EventId = uint32_t;
    /// An event for each scalar. It counts only while the scalar is not finite, so none is ever cleared.
    using Shadow = std::vector<EventId>;

    struct Event {
        const ir::Inst* inst = nullptr;
        EventId cause = 0;
        /// Where the chain of causes ends.
        EventId origin = 0;
        double value = 0;
        std::vector<double> operands = {};
    };

    void noteAddress(const ir::Inst* inst, const interp::ValueOf& valueOf);
    void noteWrite(const ir::Inst* inst, const ir::Inst* value, const interp::ValueOf& valueOf);
    EventId causeOf(const ir::Inst* inst, size_t scalar, const interp::ValueOf& valueOf);
    EventId compute(const ir::Inst* inst, size_t scalar, double value, const interp::ValueOf& valueOf);
    EventId shadowOf(const ir::Inst* value, size_t scalar) const;
    void setShadow(const ir::Inst* value, size_t scalar, EventId event);
    size_t offsetOf(const ir::Inst* address) const;
    /// Each scalar of a value that is not finite in its own precision, with its place.
    std::vector<std::pair<size_t, double>> nonFiniteIn(const ir::Inst* value, const interp::ValueOf& valueOf);
    Origin originOf(EventId last) const;

    interp::Shapes shapes_{true};
    HashMap<const ir::Type*, std::vector<interp::Leaf>> leaves_;
    std::vector<Event> events_;
    /// Of values, and of what a Variable or another root of addresses holds.
    HashMap<const ir::Inst*, Shadow> shadows_;
    /// The first scalar that an address has of its root.
    HashMap<const ir::Inst*, size_t> offsets_;
    /// By the parameter, or else the instruction that writes, and the scalar.
    std::map<std::pair<uint32_t, size_t>, EventId> outputs_;
    EventId lastOutput_ = 0;
};

}  // namespace slanglens::gradcheck
