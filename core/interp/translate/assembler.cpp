#include "interp/translate/assembler.h"

#include <utility>

#include "base/cancellation.h"
#include "base/diagnostics/common.h"
#include "interp/run/kernels.h"
#include "interp/trap.h"

namespace slanglens::interp {

namespace {

constexpr size_t mostSteps = size_t{1} << 22;
constexpr size_t mostRows = size_t{1} << 25;

}  // namespace

Row Assembler::addRows(uint64_t count, bool isPinned) {
    const auto first = static_cast<Row>(listing_.blockOf.size());
    count = std::max<uint64_t>(count, 1);
    if (first + count > mostRows) trap(diag::limitExceeded, "the number of scalars in a thread's variables", mostRows);
    listing_.blockOf.resize(first + count, static_cast<uint32_t>(listing_.blocks.size()));
    listing_.blocks.push_back({first, static_cast<uint32_t>(count), isPinned});
    return first;
}

Row Assembler::constant(Cell value, bool isWide) {
    const auto [found, isNew] = constantRows_.try_emplace({value, isWide});
    if (!isNew) return found->second;
    const Row row = found->second = addRows(isWide ? 2 : 1, true);
    constants_[row] = value;
    code_.constants.push_back({row, value, isWide});
    return row;
}

std::optional<Cell> Assembler::constantIn(Row row) const {
    const auto found = constants_.find(row);
    return found != constants_.end() ? std::optional(found->second) : std::nullopt;
}

uint32_t Assembler::text(const std::string& text) {
    const auto [found, isNew] = texts_.try_emplace(text, static_cast<uint32_t>(code_.texts.size()));
    if (isNew) code_.texts.push_back(text);
    return found->second;
}

void Assembler::add(Step step, uint16_t traits) {
    if (listing_.drafts.size() == mostSteps)
        trap(diag::limitExceeded, "the size of this code, with every call inlined,",
             fmt::format("{} steps", mostSteps));
    listing_.drafts.push_back({step, traits, origin});
}

Row Assembler::compute(Step step, uint32_t rows, uint16_t traits) {
    step.out = addRows(rows);
    add(step, traits);
    return step.out;
}

uint32_t Assembler::addDetail(Detail detail) {
    code_.details.push_back(std::move(detail));
    return static_cast<uint32_t>(code_.details.size() - 1);
}

void Assembler::stop(const std::string& what) { add({.run = kernels::stop, .x = text(what)}); }

Label Assembler::addLabel() {
    listing_.labels.push_back(0);
    return {static_cast<uint32_t>(listing_.labels.size() - 1)};
}

void Assembler::jump(Step step, Label target, uint16_t traits) {
    step.x = target.number;
    step.z = static_cast<uint32_t>(std::min<uint64_t>(std::exchange(unpaid_, 0), UINT32_MAX));
    add(step, traits | Draft::jumps);
}

void Assembler::finish() {
    dropUnused(listing_, code_);
    // A debugger shows and changes each variable in its own rows, at any statement.
    if (code_.use == Use::Debugging) return allocateRows(listing_, code_, findLives(listing_, code_));
    // A call has too few threads to gain, and its observer may change any value.
    if (!code_.isCall()) findShortRows(listing_, code_);
    checkCancelled();
    joinProducts(listing_, code_);
    assignDirectly(listing_, code_);
    dropUnused(listing_, code_);
    checkCancelled();
    allocateRows(listing_, code_, dropSnapshots(listing_, code_));
}

}  // namespace slanglens::interp
