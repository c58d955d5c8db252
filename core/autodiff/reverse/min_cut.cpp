// Dinic's maximum flow, on a graph in which each node is an entry and an exit joined by an arc of the node's cost.
#include "autodiff/reverse/min_cut.h"

#include <algorithm>

namespace slanglens::autodiff {

namespace {

constexpr size_t source = 0;
constexpr size_t sink = 1;
constexpr size_t unreached = SIZE_MAX;
constexpr uint64_t unlimited = UINT64_MAX / 2;

size_t entryOf(size_t node) { return 2 + 2 * node; }
size_t exitOf(size_t node) { return 3 + 2 * node; }

}  // namespace

size_t MinCut::addNode(uint64_t cost, bool isSource) {
    const size_t node = leaving_.size() / 2 - 1;
    leaving_.resize(leaving_.size() + 2);
    connect(entryOf(node), exitOf(node), cost);
    if (isSource) connect(source, entryOf(node), unlimited);
    return node;
}

void MinCut::addEdge(size_t from, size_t to) { connect(exitOf(from), entryOf(to), unlimited); }

void MinCut::makeSink(size_t node) { connect(exitOf(node), sink, unlimited); }

void MinCut::connect(size_t from, size_t to, uint64_t room) {
    leaving_[from].push_back(arcs_.size());
    arcs_.push_back({to, room});
    leaving_[to].push_back(arcs_.size());
    arcs_.push_back({from, 0});
}

void MinCut::measureDistancesToSink() {
    distances_.assign(leaving_.size(), unreached);
    distances_[sink] = 0;
    std::vector<size_t> queue{sink};
    for (size_t i = 0; i < queue.size(); ++i) {
        for (const size_t arc : leaving_[queue[i]]) {
            const size_t from = arcs_[arc].to;
            if (arcs_[arc ^ 1U].room == 0 || distances_[from] != unreached) continue;
            distances_[from] = distances_[queue[i]] + 1;
            queue.push_back(from);
        }
    }
}

bool MinCut::pushAlongOnePath(std::vector<size_t>& nextArc) {
    std::vector<size_t> path;
    for (size_t at = source; at != sink; at = path.empty() ? source : arcs_[path.back()].to) {
        size_t& next = nextArc[at];
        const auto leadsCloser = [&](const Arc& arc) {
            return arc.room > 0 && distances_[arc.to] == distances_[at] - 1;
        };
        while (next < leaving_[at].size() && !leadsCloser(arcs_[leaving_[at][next]])) ++next;
        if (next < leaving_[at].size()) {
            path.push_back(leaving_[at][next]);
        } else if (path.empty()) {
            return false;
        } else {
            distances_[at] = unreached;
            path.pop_back();
        }
    }
    uint64_t flow = unlimited;
    for (const size_t arc : path) flow = std::min(flow, arcs_[arc].room);
    for (const size_t arc : path) {
        arcs_[arc].room -= flow;
        arcs_[arc ^ 1U].room += flow;
    }
    return true;
}

std::vector<bool> MinCut::solve() {
    for (measureDistancesToSink(); distances_[source] != unreached; measureDistancesToSink()) {
        std::vector<size_t> nextArc(leaving_.size());
        while (pushAlongOnePath(nextArc)) {
        }
    }
    std::vector<bool> cut(leaving_.size() / 2 - 1);
    for (size_t node = 0; node < cut.size(); ++node) {
        cut[node] = distances_[exitOf(node)] != unreached && distances_[entryOf(node)] == unreached;
    }
    return cut;
}

}  // namespace slanglens::autodiff
