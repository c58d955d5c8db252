// Compares a derivative with differences at one point.
#pragma once

#include <set>

#include "gradcheck/buffer_gradients.h"

namespace slanglens::gradcheck {

struct PointSetting {
    const Subject& subject;
    const Inputs& inputs;
    const Encodings& encodings;
    Runner& runner;
    /// Detach instructions.
    const HashSet<const ir::Inst*>& held;
    /// The buffers that are known to get gradients, each with one that holds them.
    const std::map<std::string, std::string>& expected;
    bool mustAdd = false;
    /// It was steered, so it may be in a narrow branch.
    bool isSteered = false;
    /// So may one that the user chose.
    bool isStated = false;
};

struct PointResult {
    std::optional<Mismatch> mismatch;
    size_t count = 0;
    /// Why nothing was compared, if there was something.
    std::string obstacle;
    bool hasGradient = false;
    /// The parameters whose derivatives were compared, and those of which one was not zero and was left out.
    std::set<size_t> compared;
    std::set<size_t> leftOut;
    /// For the inputs that seem to have a gradient: whether it was large enough to show a wrong one.
    std::map<std::string, bool> isConfirmed;
    /// The adjoints that were used.
    State weights;
    BufferRoles roles;
    BufferFindings buffers;
};

/// `loss` is new. The gradients in the point's buffers become zero.
PointResult checkPoint(const PointSetting& setting, Point& point, Loss loss, std::mt19937_64 random);

}  // namespace slanglens::gradcheck
