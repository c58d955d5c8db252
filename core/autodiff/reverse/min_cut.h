// The cheapest set of nodes that cuts every path from the sources of a directed graph to its sinks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace slanglens::autodiff {

class MinCut {
public:
    /// Returns its number, counting from zero.
    size_t addNode(uint64_t cost, bool isSource);
    void addEdge(size_t from, size_t to);
    void makeSink(size_t node);
    /// Which nodes are in the cut. Of several equally cheap cuts it is the one nearest to the sinks.
    std::vector<bool> solve();

private:
    /// Arcs come in pairs: number `n ^ 1` is the reverse of number `n`.
    struct Arc {
        size_t to;
        uint64_t room;
    };

    void connect(size_t from, size_t to, uint64_t room);
    void measureDistancesToSink();
    bool pushAlongOnePath(std::vector<size_t>& nextArc);

    std::vector<Arc> arcs_;
    std::vector<std::vector<size_t>> leaving_{2};
    std::vector<size_t> distances_;
};

}  // namespace slanglens::autodiff
