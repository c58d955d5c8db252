// Unrolls by peeling iterations in growing batches, and letting `simplify` find where the loop ends.
#include <algorithm>

#include "base/diagnostics/execution.h"
#include "opt/passes.h"
#include "opt/steps.h"

namespace slanglens::opt {

using namespace ir;

namespace {

constexpr int64_t maxIterations = 4096;
constexpr size_t maxFunctionSize = 400'000;
/// Nested loops can pass the size above many times over in one round.
constexpr uint32_t maxInstsMade = 800'000;

void findOutermost(const Region* region, std::vector<Inst*>& loops) {
    for (Inst* inst : *region) {
        if (inst->op == Op::Loop && inst->has(AttributeKind::ForceUnroll)) {
            loops.push_back(inst);
            continue;
        }
        for (const Region* inner : inst->regions) findOutermost(inner, loops);
    }
}

void peel(Module& module, Inst* loop, int64_t count) {
    Inst* outer = loop->owner();
    if (outer == nullptr || outer->op != Op::Block || loop->next != nullptr) {
        outer = Builder(module, loop).makeBlock();
        outer->regions[0]->insert(loop);
    }
    Builder builder(module, loop);
    for (int64_t iteration = 0; iteration < count; ++iteration) {
        Cloner cloner(module);
        Inst* block = builder.makeBlock();
        Builder inside = builder.at(block->regions[0]);
        cloner.cloneInto(loop->regions[0], inside);
        bool continues = block->regions[0]->endsInExit();
        for (Inst* inst : allInsts(block->regions[0])) {
            if (inst->target != loop) continue;
            continues |= inst->op == Op::Continue;
            inst->target = inst->op == Op::Continue ? block : outer;
            inst->op = Op::Break;
        }
        if (!continues) replaceByRegion(block, block->regions[0]);
        cloner.cloneInto(loop->regions[1], builder);
    }
}

}  // namespace

void unrollLoops(Module& module, Function* function, Diagnostics& diagnostics) {
    HashMap<const Inst*, int64_t> peeled;
    Effects effects;
    const uint32_t madeBefore = module.instCount();
    while (function->body != nullptr) {
        std::vector<Inst*> loops;
        findOutermost(function->body, loops);
        if (loops.empty()) return;
        const bool isTooLarge = allInsts(function->body).size() > maxFunctionSize;
        for (Inst* loop : loops) {
            const int64_t bound = loop->immediate > 0 ? std::min(loop->immediate, maxIterations) : maxIterations;
            const int64_t done = peeled[loop];
            if (done > bound || isTooLarge || module.instCount() - madeBefore > maxInstsMade) {
                diagnostics.report(loop->range, diag::cannotUnroll, std::min(done, bound));
                return;
            }
            // The last test, which ends the loop, takes a copy too.
            const int64_t batch = std::min(std::max<int64_t>(done, 5), bound + 1 - done);
            peel(module, loop, batch);
            peeled[loop] = done + batch;
        }
        simplify(module, function, effects);
    }
}

}  // namespace slanglens::opt
