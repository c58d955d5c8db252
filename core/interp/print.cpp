// `printf`.
#include <fmt/printf.h>

#include "base/diagnostics/common.h"
#include "base/diagnostics/execution.h"
#include "interp/workgroup.h"

namespace slanglens::interp {

using namespace ir;

namespace {

constexpr size_t maxOutput = size_t{64} << 20;

std::string formatted(Workgroup& group, std::string_view flags, char conversion, const Inst* value, uint32_t lane,
                      size_t component) {
    const std::string specifier = fmt::format("%{}{}", flags, conversion);
    if (value->type->is(TypeKind::String))
        return fmt::sprintf(fmt::format("%{}s", flags), group.strings[group[value][lane][0]].str());
    const Scalar scalar = group.read(value, lane, component);
    if (std::string_view("aAeEfFgG").find(conversion) != std::string_view::npos)
        return fmt::sprintf(specifier, scalar.real());
    if (conversion == 'd' || conversion == 'i' || conversion == 'c') return fmt::sprintf(specifier, scalar.integer());
    return fmt::sprintf(specifier, scalar.bits());
}

void printInLane(Workgroup& group, const Inst* inst, uint32_t lane) {
    std::string_view format = group.strings[group[inst->operand(0)][lane][0]].text();
    size_t nextArgument = 1;
    while (!format.empty()) {
        const size_t start = std::min(format.find('%'), format.size());
        group.printed += format.substr(0, start);
        const size_t flagsEnd = format.find_first_not_of("-+ #.0123456789", start + 1);
        const size_t end = format.find_first_not_of("lhzv234", flagsEnd);
        if (end == std::string_view::npos) return;
        const std::string_view flags = format.substr(start + 1, flagsEnd - start - 1);
        if (format[end] == '%') {
            group.printed += '%';
        } else if (nextArgument == inst->operandCount() || flags.size() > 6) {
            trap(diag::cannotInterpret, "a printf whose format does not fit its arguments");
        } else {
            const Inst* value = inst->operand(nextArgument++);
            for (size_t at = 0; at < group[value].width; ++at)
                group.printed += (at > 0 ? ", " : "") + formatted(group, flags, format[end], value, lane, at);
        }
        format.remove_prefix(end + 1);
    }
}

}  // namespace

void print(Workgroup& group, const Inst* inst, const Lanes& lanes) {
    try {
        for (const uint32_t lane : lanes) printInLane(group, inst, lane);
    } catch (const fmt::format_error&) {
        trap(diag::cannotInterpret, "a printf whose format is not valid");
    }
    if (group.printed.size() > maxOutput) trap(diag::limitExceeded, "the output of printf", "64 MB");
}

}  // namespace slanglens::interp
