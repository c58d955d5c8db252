// Checking a function in a group of threads, which then counts as one function of its arguments and its memory.
//
// All threads get the same arguments, except for those that say which thread each is. The group's result is a weighted
// mean of theirs, so each thread's adjoint is its share of the group's, and the gradient is the sum of theirs.
#pragma once

#include <array>

#include "base/system_value.h"
#include "gradcheck/inputs.h"
#include "interp/call.h"

namespace slanglens::gradcheck {

struct Group {
    std::array<uint32_t, 3> size{1, 1, 1};
    /// Nothing says how large a kernel's groups are.
    bool isGuessed = false;
    /// What each parameter is given in place of the point's numbers, or None.
    std::vector<SystemValue> identities = {};

    uint64_t threads() const { return uint64_t{size[0]} * size[1] * size[2]; }
    /// Of the mean. No two are the same.
    double shareOf(uint32_t thread) const;
    std::vector<Numbers> argumentsOf(uint32_t thread, std::vector<Numbers> common) const;
    interp::ThreadResult meanOf(std::vector<interp::ThreadResult> results) const;
    static interp::ThreadResult sumOf(std::vector<interp::ThreadResult> results);
};

/// As a comment or `[numthreads]` says. A `[CudaKernel]` gets a thread for each element along a tensor.
Group groupOf(const ir::Function* function, const Statements& statements);

}  // namespace slanglens::gradcheck
