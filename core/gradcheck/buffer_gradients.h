// Compares the gradients that a backward derivative left in buffers with the slopes along the buffers that it read.
#pragma once

#include "gradcheck/buffer_roles.h"
#include "gradcheck/encodings.h"
#include "gradcheck/mismatch.h"
#include "gradcheck/placement.h"

namespace slanglens::gradcheck {

/// The gradients of one buffer were found in another, and not all were zero.
struct Pairing {
    std::string source;
    std::string holder;
    /// Of a fixed point; else 0.
    double scale = 0;
    bool isMoved = false;
    bool isSampled = false;
    /// How far each is from its input's address, where that is one small distance; and the first such address.
    int64_t shift = 0;
    uint64_t first = 0;
    /// All the distances from an input's address to its gradient's. They wrap, as indices do.
    std::set<uint32_t> distances = {};
};

struct BufferFindings {
    /// How many gradients were compared.
    size_t count = 0;
    std::vector<Pairing> pairings;
    /// Where those were found that are not to be mistaken for another.
    Placements placements;
};

/// For a gradient that is kept at this fixed point, or with 0 as a float.
bool agreesAtScale(const Slope& slope, double gradient, double scale);
/// A scalar of a buffer, as a signed integer.
double wholeNumberAt(const State& state, const Memory& shape, const std::string& name, size_t position);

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

    /// `expected` has the buffers that are known to get gradients, each with one that holds them.
    std::optional<Mismatch> check(const State& after, const std::map<std::string, std::string>& expected);

    BufferFindings findings;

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
    /// A buffer that is known to get gradients must get them at every point.
    std::optional<Mismatch> checkExpected(const std::string& source, const std::string& holder, const State& after);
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
