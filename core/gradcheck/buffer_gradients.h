// Compares the gradients that a backward derivative left in buffers with the slopes along the buffers that it read.
#pragma once

#include "gradcheck/buffer_roles.h"
#include "gradcheck/compare.h"
#include "gradcheck/encodings.h"
#include "gradcheck/placement.h"

namespace slanglens::gradcheck {

class BufferGradients {
public:
    /// The loss is `here` at the point.
    BufferGradients(const Inputs& inputs, const BufferRoles& roles, const Encodings& encodings, Loss& loss,
                    Point& point, double here, std::mt19937_64& random)
        : inputs_(inputs),
          roles_(roles),
          encodings_(encodings),
          loss_(loss),
          point_(point),
          here_(here),
          random_(random) {}

    std::optional<Mismatch> check(const State& after);

    /// How many gradients were compared.
    size_t count = 0;
    /// Where those were found that are not to be mistaken for another.
    Placements placements;

private:
    /// Along the scalars of one buffer that the loss depends on, by address. One at a kink has none.
    struct Slopes {
        std::map<uint64_t, std::optional<Slope>> known;
        /// The loss depends on no other scalar.
        bool isComplete = true;
    };

    /// One way to read what was written to a buffer.
    struct Reading {
        std::map<uint64_t, double> gradients;
        /// Of a fixed point; else 0.
        double scale = 0;

        bool agrees(const Slope& slope, double gradient) const;
    };

    std::vector<Reading> readingsOf(const std::string& name, const Positions& written, const State& after) const;
    void findSlopes(const std::string& name, std::span<const size_t> positions, Slopes& slopes);
    const Slopes& slopesOf(const std::string& name);
    bool isSomeSlope(const Reading& reading, double gradient);
    /// Passes when any of the readings holds the gradient of any of the sources.
    std::optional<Mismatch> checkAny(const std::vector<std::string>& sources, const std::string& name,
                                     const std::vector<Reading>& readings);
    /// The scalar of `source` whose gradient is wrong in the buffer `name`, if any.
    std::optional<Mismatch> checkPair(const std::string& source, const std::string& name, const Reading& reading);

    const Inputs& inputs_;
    const BufferRoles& roles_;
    const Encodings& encodings_;
    Loss& loss_;
    Point& point_;
    double here_;
    std::mt19937_64& random_;
    std::map<std::string, Slopes> slopes_;
};

}  // namespace slanglens::gradcheck
