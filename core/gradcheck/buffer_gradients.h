// Rules keep gradients in buffers, and nothing declares which buffer is whose gradient. This finds out by experiment.
#pragma once

#include "gradcheck/compare.h"
#include "gradcheck/loss.h"

namespace slanglens::gradcheck {

class BufferGradients {
public:
    /// Adds what the function writes to the loss, weighted by the buffers from which the backward derivative reads
    /// adjoints, and zeroes the buffers in `point` to which it adds.
    BufferGradients(Runner& runner, const Inputs& inputs, Loss& loss, Point& point);

    /// Whether the function writes floats to a buffer for which no adjoint was found.
    bool hasUnweightedOutput() const { return hasUnweightedOutput_; }
    /// Checks the buffers that the backward derivative left in `after`. It counts each comparison.
    std::optional<Mismatch> check(const State& after, double here, size_t& count);

private:
    std::vector<size_t> changed(const State& after, const std::string& name) const;
    Point disturbed(const std::string& name) const;
    void weighOutputs(const State& values, const std::vector<std::string>& adjointSources);
    const std::vector<std::optional<Slope>>& slopesOf(const std::string& name, double here);

    const Inputs& inputs_;
    Loss& loss_;
    Point& point_;
    /// Buffers that the function's outputs depend on, and buffers that only its backward derivative writes.
    std::vector<std::string> read_;
    std::vector<std::string> accumulated_;
    std::map<std::string, std::vector<std::optional<Slope>>> slopes_;
    bool hasUnweightedOutput_ = false;
};

}  // namespace slanglens::gradcheck
