// Makes the runs beside a point repeat some of what the run at the point did.
#pragma once

#include <vector>

#include "base/hash.h"
#include "interp/observer.h"

namespace slanglens::gradcheck {

class Replay final : public interp::Observer {
public:
    /// The Detach instructions whose values are held.
    HashSet<const ir::Inst*> held;
    /// Comparisons of floats are recorded too.
    bool recordsBranches = false;
    /// And they keep their outcomes, so that a step cannot leave a branch that is narrower than it.
    bool pinsBranches = false;

    /// A pinned comparison has wanted to go the other way.
    bool hasOverruled = false;
    /// One of those compares equal numbers at the point, so that neither side has a better claim to it.
    bool hasTie = false;

    bool isIdle() const { return held.empty() && !recordsBranches; }
    /// One of these comes before each run.
    void record();
    void repeat();
    void observe(const ir::Inst* inst, const interp::ValueOf& valueOf) override;

private:
    struct Tape {
        std::vector<int64_t> cells;
        size_t next = 0;
    };

    void hold(const ir::Inst* inst, const interp::ValueOf& valueOf);
    void pin(const ir::Inst* inst, const interp::ValueOf& valueOf);

    bool isRecording_ = false;
    HashMap<const ir::Inst*, Tape> tapes_;
};

}  // namespace slanglens::gradcheck
