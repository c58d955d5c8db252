// Rewrites exits that cross several constructs as a flag, and one exit from each construct in turn.
#include <map>
#include <tuple>

#include "legalize/rewrite.h"

namespace slanglens::legalize {
namespace {

using ir::Builder;
using ir::Inst;
using ir::Op;

/// A loop that never repeats can be left just as a block can.
void replaceBlock(ir::Module& module, Inst* block, HashMap<Inst*, Inst*>& loops) {
    Builder builder(module, block);
    Inst* loop = builder.makeLoop(1);
    ir::Region* body = loop->regions[0];
    for (Inst* inst : *block->regions[0]) body->insert(inst);
    if (!body->endsInExit()) builder.at(body).makeBreak(loop);
    block->remove();
    loops[block] = loop;
}

/// The innermost construct that the exit may not cross, or null when it can go straight to its target.
Inst* obstacleOf(const Inst* exit) {
    for (Inst* owner = exit->owner(); owner != exit->target; owner = owner->owner()) {
        const bool catches = owner->op == Op::Loop || (owner->op == Op::Switch && exit->op == Op::Break);
        if (!catches) continue;
        // It has to break, which a switch on the way would catch.
        Inst* innermost = exit->owner();
        while (innermost->op == Op::If) innermost = innermost->owner();
        return innermost;
    }
    return nullptr;
}

void lowerExitsOf(ir::Module& module, ir::Function* function) {
    HashMap<Inst*, Inst*> loops;
    for (Inst* inst : ir::allInsts(function->body)) {
        if (inst->op == Op::Block) replaceBlock(module, inst, loops);
    }
    std::vector<Inst*> exits;
    for (Inst* inst : ir::allInsts(function->body)) {
        if (inst->op != Op::Break && inst->op != Op::Continue) continue;
        if (const auto loop = loops.find(inst->target); loop != loops.end()) inst->target = loop->second;
        exits.push_back(inst);
    }
    std::map<std::tuple<Inst*, Inst*, size_t>, Inst*> flags;
    for (size_t index = 0; index < exits.size(); ++index) {
        Inst* exit = exits[index];
        Inst* obstacle = obstacleOf(exit);
        if (obstacle == nullptr) continue;
        Inst*& flag = flags[{obstacle, exit->target, indexOf(exit->op)}];
        if (flag == nullptr) {
            flag = Builder(module, obstacle)
                       .variableWith(module.boolConstant(false), Name(exit->op == Op::Break ? "done" : "skip"));
            Builder behind = after(module, obstacle);
            Builder onward = behind.at(behind.makeIf(behind.load(flag))->regions[0]);
            exits.push_back(exit->op == Op::Break ? onward.makeBreak(exit->target) : onward.makeContinue(exit->target));
        }
        Builder builder(module, exit);
        builder.store(flag, module.boolConstant(true));
        builder.makeBreak(obstacle);
        exit->remove();
    }
}

}  // namespace

void lowerExits(ir::Module& module) {
    for (ir::Function* function : definedFunctions(module)) lowerExitsOf(module, function);
}

}  // namespace slanglens::legalize
