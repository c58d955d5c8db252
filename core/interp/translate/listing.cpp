// How long values live, and the steps and copies that can go.
#include "interp/translate/listing.h"

#include "interp/run/kernels.h"

namespace slanglens::interp {

void forEachInLoops(const Listing& listing, const std::function<void(uint32_t, std::span<const Stretch>)>& visit) {
    const std::vector<Draft>& drafts = listing.drafts;
    // A jump backwards ends a loop. No two start together.
    std::vector<uint32_t> loopEnds(drafts.size() + 1);
    for (uint32_t at = 0; at < drafts.size(); ++at) {
        if (!drafts[at].has(Draft::jumps)) continue;
        if (const uint32_t target = listing.labels[drafts[at].step.x]; target <= at) loopEnds[target] = at;
    }
    std::vector<Stretch> loops;
    for (uint32_t at = 0; at < drafts.size(); ++at) {
        while (!loops.empty() && loops.back().end < at) loops.pop_back();
        if (loopEnds[at] != 0) loops.push_back({at, loopEnds[at]});
        visit(at, loops);
    }
}

// The first step to write a block comes before all that use it, outside any loop that it must outlast. So a block lives
// from there to its last use, or to the end of the outermost loop that holds that use and not the start.
std::vector<Stretch> findLives(Listing& listing, Code& code) {
    std::vector<Stretch> lives(listing.blocks.size());
    forEachInLoops(listing, [&](uint32_t at, std::span<const Stretch> loops) {
        const auto use = [&](Row row) {
            Stretch& life = lives[listing.blockOf[row]];
            life.start = std::min(life.start, at);
            const auto loop = std::ranges::upper_bound(loops, life.start, {}, &Stretch::start);
            life.end = std::max(life.end, loop != loops.end() ? loop->end : at);
        };
        forEachOperand(code, listing.drafts[at].step, use);
        forEachResult(code, listing.drafts[at].step, use);
    });
    return lives;
}

void dropUnused(Listing& listing, Code& code) {
    std::vector<bool> isRead(listing.blocks.size());
    for (auto draft = listing.drafts.rbegin(); draft != listing.drafts.rend(); ++draft) {
        if (draft->has(Draft::pure) && !isRead[listing.blockOf[draft->step.out]])
            *draft = {};
        else
            forEachOperand(code, draft->step, [&](Row row) { isRead[listing.blockOf[row]] = true; });
    }
}

void joinProducts(Listing& listing, Code& code) {
    const auto kernelOf = [](ir::Op op) { return wideKernel(op, ScalarKind::Float, ScalarKind::Float); };
    const Kernel multiply = kernelOf(ir::Op::Multiply);
    const Kernel add = kernelOf(ir::Op::Add);
    const Kernel subtract = kernelOf(ir::Op::Subtract);
    std::vector<uint32_t> uses(listing.blocks.size());
    for (Draft& draft : listing.drafts)
        forEachOperand(code, draft.step, [&](Row row) { ++uses[listing.blockOf[row]]; });
    // Those since the last jump, so that none moves into a loop.
    std::unordered_map<Row, Draft*> products;
    for (Draft& draft : listing.drafts) {
        Step& step = draft.step;
        if (draft.has(Draft::jumps) && !products.empty()) products = decltype(products)();
        if (step.run == multiply && uses[listing.blockOf[step.out]] == 1 && !listing.blockAt(step.out).isShort)
            products[step.out] = &draft;
        if (step.run != add && step.run != subtract) continue;
        const bool isSecond = products.contains(step.b);
        const auto product = products.extract(isSecond ? step.b : step.a);
        if (!product) continue;
        const ProductKernels& kernels = productKernels();
        step = {.run = step.run == add ? kernels.plus
                       : isSecond      ? kernels.from
                                       : kernels.minus,
                .out = step.out,
                .a = product.mapped()->step.a,
                .b = product.mapped()->step.b,
                .c = isSecond ? step.a : step.b};
        *product.mapped() = {};
    }
}

void assignDirectly(Listing& listing, Code& code) {
    std::vector<Draft>& drafts = listing.drafts;
    std::vector<bool> isTarget(drafts.size() + 1);
    for (const uint32_t label : listing.labels) isTarget[label] = true;
    // The last step to name each row, and to use any row of each variable.
    std::vector<uint32_t> lastUse(listing.blockOf.size());
    std::vector<uint32_t> lastWholeUse(listing.blocks.size());
    const Kernel copy = moveKernels().copy;
    uint32_t straightFrom = 0;
    for (uint32_t at = 0; at < drafts.size(); ++at) {
        Draft& draft = drafts[at];
        if (isTarget[at] || draft.has(Draft::jumps)) straightFrom = at;
        if (draft.has(Draft::assigns) && draft.step.run == copy) {
            const Row variable = draft.step.out;
            const Row value = draft.step.a;
            const uint32_t made = lastUse[value];
            Draft& maker = drafts[made];
            if (made >= straightFrom && maker.has(Draft::inPlace) && maker.step.out == value &&
                lastUse[variable] < made && lastWholeUse[listing.blockOf[variable]] < made &&
                listing.blockAt(variable).isShort == listing.blockAt(value).isShort) {
                maker.step.out = variable;
                maker.traits &= ~Draft::pure;
                draft = {{.run = copy, .out = value, .a = variable, .x = draft.step.x},
                         Draft::pure | Draft::snapshot,
                         draft.origin};
            }
        }
        if (draft.has(Draft::scatters)) lastWholeUse[listing.blockOf[draft.step.out]] = at;
        if (draft.has(Draft::gathers)) lastWholeUse[listing.blockOf[draft.step.a]] = at;
        forEachOperand(code, draft.step, [&](Row row) { lastUse[row] = at; });
        forEachResult(code, draft.step, [&](Row row) { lastUse[row] = at; });
    }
}

std::vector<Stretch> dropSnapshots(Listing& listing, Code& code) {
    std::vector<Draft>& drafts = listing.drafts;
    std::vector<Stretch> lives = findLives(listing, code);
    std::vector<uint32_t> nextWrite(listing.blockOf.size(), never);
    std::vector<uint32_t> nextScatter(lives.size(), never);
    std::vector<Row> standIns(lives.size(), noRow);
    for (auto at = static_cast<uint32_t>(drafts.size()); at-- > 0;) {
        const Step step = drafts[at].step;
        if (step.out == noRow) continue;
        (drafts[at].has(Draft::scatters) ? nextScatter[listing.blockOf[step.out]] : nextWrite[step.out]) = at;
        if (!drafts[at].has(Draft::snapshot)) continue;
        const uint32_t end = lives[listing.blockOf[step.out]].end;
        const uint32_t write = std::min(nextWrite[step.a], nextScatter[listing.blockOf[step.a]]);
        if (write < end || (write == end && !drafts[write].has(Draft::inPlace))) continue;
        standIns[listing.blockOf[step.out]] = step.a;
        Stretch& variable = lives[listing.blockOf[step.a]];
        variable.end = std::max(variable.end, end);
        drafts[at] = {};
    }
    for (Draft& draft : drafts) {
        forEachOperand(code, draft.step, [&](Row& row) {
            if (const Row standIn = standIns[listing.blockOf[row]]; standIn != noRow) row = standIn;
        });
    }
    return lives;
}

}  // namespace slanglens::interp
