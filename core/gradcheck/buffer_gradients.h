// Rules keep gradients in buffers, and nothing declares which buffer is whose gradient. This finds out by experiment.
#pragma once

#include "gradcheck/compare.h"
#include "gradcheck/loss.h"

namespace slanglens::gradcheck {

class BufferGradients {
public:
    /// Adds what the function writes to the loss, weighted by the buffers from which the backward derivative reads
    /// adjoints, and zeroes the buffers in `point` to which it adds.
    BufferGradients(Runner& runner, const Inputs& inputs, Loss& loss, Point& point, std::mt19937_64& random);

    /// Whether the function writes floats to a buffer for which no adjoint was found.
    bool hasUnweightedOutput() const { return hasUnweightedOutput_; }
    /// Checks the buffers that the backward derivative left in `after`. It counts each comparison.
    std::optional<Mismatch> check(const State& after, double here, size_t& count);

private:
    /// Along the elements of one buffer that the loss depends on. An element at a kink has none.
    struct Slopes {
        std::map<size_t, std::optional<Slope>> known;
        /// The loss depends on no other element.
        bool isComplete = true;
    };

    std::vector<size_t> changed(const State& after, const std::string& name) const;
    void weighOutputs(const State& values, const std::vector<std::string>& adjointSources);
    void findSlopes(const std::string& name, size_t begin, size_t end, double here, Slopes& slopes);
    Slopes& slopesOf(const std::string& name, double here);
    /// The element of `source` whose gradient is wrong in the buffer `name`, if any.
    std::optional<Mismatch> checkPair(const std::string& source, const std::string& name, const State& after,
                                      double here);

    const Inputs& inputs_;
    Loss& loss_;
    Point& point_;
    std::mt19937_64& random_;
    /// Buffers that the function's outputs depend on, and buffers that only its backward derivative writes. One that
    /// holds values and their gradients side by side is in both.
    std::vector<std::string> read_;
    std::vector<std::string> accumulated_;
    std::map<std::string, Slopes> slopes_;
    bool hasUnweightedOutput_ = false;
};

/// A forward rule may read tangents from a buffer. Where one buffer is clearly the tangent of one that the function
/// reads, this gives the latter's name and the slope of the loss along those tangents.
std::optional<std::pair<std::string, Slope>> slopeAlongTangents(Runner& runner, const Inputs& inputs, Loss& loss,
                                                                const Point& point);

}  // namespace slanglens::gradcheck
