#include "gradcheck/replay.h"

#include <bit>

namespace slanglens::gradcheck {

using namespace ir;

namespace {

double realOf(int64_t cell) { return std::bit_cast<double>(cell); }

bool choosesByOrder(const Inst* inst) {
    const std::optional<BinaryOp> binary = asBinary(inst->op);
    const bool chooses = inst->op == Op::Min || inst->op == Op::Max || (binary && isComparison(*binary));
    return chooses && inst->operand(0)->type->hasFloats();
}

}  // namespace

void Replay::record() {
    isRecording_ = true;
    tapes_.clear();
}

void Replay::repeat() {
    isRecording_ = false;
    for (auto tape = tapes_.begin(); tape != tapes_.end(); ++tape) tape.value().next = 0;
}

void Replay::observe(const Inst* inst, const interp::ValueOf& valueOf) {
    if (inst->op == Op::Detach && held.contains(inst)) hold(inst, valueOf);
    if ((isRecording_ ? recordsBranches : pinsBranches) && choosesByOrder(inst)) pin(inst, valueOf);
}

void Replay::hold(const Inst* inst, const interp::ValueOf& valueOf) {
    Tape& tape = tapes_[inst];
    const std::span<int64_t> value = valueOf(inst);
    const std::span<int64_t> passed = inst->operandCount() > 1 ? valueOf(inst->operand(1)) : std::span<int64_t>();
    if (isRecording_) {
        tape.cells.insert(tape.cells.end(), value.begin(), value.end());
        tape.cells.insert(tape.cells.end(), passed.begin(), passed.end());
    } else if (tape.next < tape.cells.size()) {
        const int64_t* recorded = &tape.cells[tape.next];
        tape.next += value.size() + passed.size();
        for (size_t i = 0; i < value.size(); ++i) {
            value[i] = recorded[i];
            // On one path through the code, only floats differ.
            if (passed.empty() || passed[i] == recorded[value.size() + i]) continue;
            const double change = realOf(passed[i]) - realOf(recorded[value.size() + i]);
            value[i] = std::bit_cast<int64_t>(realOf(value[i]) + change);
        }
    }
}

void Replay::pin(const Inst* inst, const interp::ValueOf& valueOf) {
    Tape& tape = tapes_[inst];
    const std::span<int64_t> value = valueOf(inst);
    const std::span<const int64_t> left = valueOf(inst->operand(0));
    const std::span<const int64_t> right = valueOf(inst->operand(1));
    const bool isChoice = inst->type->hasFloats();
    for (size_t i = 0; i < value.size(); ++i) {
        const int64_t outcome = isChoice ? (value[i] == left[i] ? 1 : 0) : value[i];
        if (isRecording_) {
            tape.cells.insert(tape.cells.end(), {outcome, realOf(left[i]) == realOf(right[i]) ? 1 : 0});
        } else if (tape.next < tape.cells.size()) {
            const int64_t recorded = tape.cells[tape.next];
            hasOverruled |= recorded != outcome;
            hasTie |= recorded != outcome && tape.cells[tape.next + 1] != 0;
            value[i] = !isChoice ? recorded : recorded != 0 ? left[i] : right[i];
            tape.next += 2;
        }
    }
}

}  // namespace slanglens::gradcheck
