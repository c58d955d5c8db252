// `printf`.
#include <fmt/printf.h>

#include "base/diagnostics/common.h"
#include "base/diagnostics/execution.h"
#include "interp/run/kernels.h"
#include "interp/run/machine.h"

namespace slanglens::interp {

using namespace ir;

namespace {

constexpr size_t maxOutput = size_t{64} << 20;

/// Formatting one value takes as long as this many other instructions.
constexpr uint64_t stepsForValue = 40;

const std::string& textAt(const Machine& machine, Row row, uint32_t lane) {
    const uint32_t index = machine.lanes<uint32_t>(row)[lane];
    return machine.code.texts[index < machine.code.texts.size() ? index : 0];
}

std::string formatted(std::string_view flags, char conversion, Scalar scalar) {
    const std::string specifier = fmt::format("%{}{}", flags, conversion);
    if (std::string_view("aAeEfFgG").find(conversion) != std::string_view::npos)
        return fmt::sprintf(specifier, scalar.real());
    if (conversion == 'd' || conversion == 'i' || conversion == 'c') return fmt::sprintf(specifier, scalar.integer());
    return fmt::sprintf(specifier, scalar.bits());
}

void printInLane(Machine& machine, const Detail& detail, uint32_t lane) {
    const Inst* inst = detail.inst;
    std::string_view format = textAt(machine, detail.operands[0][0], lane);
    size_t nextArgument = 1;
    while (!format.empty()) {
        const size_t start = std::min(format.find('%'), format.size());
        machine.printed += format.substr(0, start);
        const size_t flagsEnd = format.find_first_not_of("-+ #.0123456789", start + 1);
        const size_t end = format.find_first_not_of("lhzv234", flagsEnd);
        if (end == std::string_view::npos) return;
        const std::string_view flags = format.substr(start + 1, flagsEnd - start - 1);
        if (format[end] == '%') {
            machine.printed += '%';
        } else if (nextArgument == inst->operandCount() || flags.size() > 6) {
            trap(diag::cannotInterpret, "a printf whose format does not fit its arguments");
        } else {
            const size_t index = nextArgument++;
            const Rows& rows = detail.operands[index];
            for (size_t at = 0; at < rows.size(); ++at) {
                if (at > 0) machine.printed += ", ";
                machine.printed +=
                    inst->operand(index)->type->is(TypeKind::String)
                        ? fmt::sprintf(fmt::format("%{}s", flags), textAt(machine, rows[at], lane))
                        : formatted(flags, format[end], machine.read(rows[at], detail.kinds[index][at], lane));
            }
        }
        format.remove_prefix(end + 1);
    }
}

}  // namespace

const Step* kernels::print(const Step* step, Machine& machine) {
    const Detail& detail = machine.detailOf(step);
    machine.issued += stepsForValue * detail.operands.size();
    machine.steps += stepsForValue * detail.operands.size() * machine.activeCount;
    try {
        machine.forEachActive([&](uint32_t lane) { printInLane(machine, detail, lane); }, false);
    } catch (const fmt::format_error&) {
        trap(diag::cannotInterpret, "a printf whose format is not valid");
    }
    if (machine.printed.size() > maxOutput) trap(diag::limitExceeded, "the output of printf", "64 MB");
    return step + 1;
}

}  // namespace slanglens::interp
