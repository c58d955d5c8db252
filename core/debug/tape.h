// What the primal sweeps remember for the backward ones. It only grows, so a run that goes back needs only its length:
// running again writes the same words.
#pragma once

#include "interp/run/machine.h"

namespace slanglens::debug {

class Tape {
public:
    /// For the steps of the probes of these names.
    void remember(const interp::Step* step, interp::Machine& machine);
    void recallTicket(const interp::Step* step, interp::Machine& machine) const;
    void recallValue(const interp::Step* step, interp::Machine& machine) const;

    /// In words. A ticket is the place of a word, which holds the earlier ticket and is followed by the value.
    uint32_t length = 0;

private:
    static constexpr uint32_t chunkSize = 1U << 16;

    uint32_t& at(uint32_t place) const { return (*chunks_[place / chunkSize])[place % chunkSize]; }

    std::vector<std::unique_ptr<std::array<uint32_t, chunkSize>>> chunks_;
    std::vector<uint32_t> entry_;
    std::vector<uint32_t> lastEntry_;
};

}  // namespace slanglens::debug
