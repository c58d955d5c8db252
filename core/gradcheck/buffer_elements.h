// The elements of buffers along which a derivative can be plotted.
#pragma once

#include "gradcheck/buffer_gradients.h"

namespace slanglens::gradcheck {

/// A float that the function reads, and whose gradient is at the same place in another buffer.
struct BufferElement {
    std::string source;
    size_t position = 0;
    std::string holder;
    /// Of a fixed point; else 0.
    double scale = 0;

    double gradientIn(const State& after, const Inputs& inputs) const;
};

/// The first `most` of each buffer. The gradients in the point's buffers become zero.
std::vector<BufferElement> findElements(Runner& runner, const Inputs& inputs, const Subject& subject, Loss loss,
                                        Point& point, size_t most);

}  // namespace slanglens::gradcheck
