#include "gradcheck/group.h"

#include <algorithm>

#include "interp/entry.h"

namespace slanglens::gradcheck {

using namespace ir;

namespace {

/// `add` gets the total so far, the first thread's number, and another thread with its number. Integers stay the
/// first's.
template <typename Add>
interp::ThreadResult combined(std::vector<interp::ThreadResult> results, Add add) {
    if (results.size() == 1) return std::move(results[0]);
    interp::ThreadResult total = results.at(0);
    for (uint32_t thread = 1; thread < results.size(); ++thread) {
        const auto addAll = [&](interp::Values& sums, const interp::Values& first, const interp::Values& own) {
            for (size_t at = 0; at < sums.size(); ++at) {
                if (isFloat(sums[at].kind))
                    sums[at] =
                        Scalar::ofReal(sums[at].kind, add(sums[at].real(), first[at].real(), thread, own[at].real()));
            }
        };
        addAll(total.result, results[0].result, results[thread].result);
        for (size_t index = 0; index < total.arguments.size(); ++index)
            addAll(total.arguments[index], results[0].arguments[index], results[thread].arguments[index]);
    }
    return total;
}

SystemValue identityOf(const Inst* parameter, const Statements& statements) {
    const bool isStated = std::ranges::any_of(statements, [&](const Statement& statement) {
        return statement.kind == Statement::Kind::Thread && parameter->name == statement.subject;
    });
    if (!isStated) return findSystemValue(interp::semanticIn(parameter->annotations));
    return parameter->type->is(TypeKind::Vector) ? SystemValue::GroupThreadID : SystemValue::GroupIndex;
}

}  // namespace

double Group::shareOf(uint32_t thread) const {
    const auto count = static_cast<double>(threads());
    return (count + thread) / (count * (3 * count - 1) / 2);
}

std::vector<Numbers> Group::argumentsOf(uint32_t thread, std::vector<Numbers> common) const {
    for (size_t index = 0; index < identities.size(); ++index) {
        std::array<uint32_t, 3> value{};
        switch (identities[index]) {
        case SystemValue::DispatchThreadID:
        case SystemValue::GroupThreadID:
            value = {thread % size[0], thread / size[0] % size[1], thread / size[0] / size[1]};
            break;
        case SystemValue::GroupIndex: value = {thread}; break;
        case SystemValue::GroupID: break;
        default: continue;
        }
        std::copy_n(value.begin(), std::min(value.size(), common[index].size()), common[index].begin());
    }
    return common;
}

interp::ThreadResult Group::meanOf(std::vector<interp::ThreadResult> results) const {
    // What all threads agree on stays exactly as it is.
    return combined(std::move(results), [&](double total, double first, uint32_t thread, double own) {
        return own == first ? total : total + shareOf(thread) * (own - first);
    });
}

interp::ThreadResult Group::sumOf(std::vector<interp::ThreadResult> results) {
    return combined(std::move(results), [](double total, double, uint32_t, double own) { return total + own; });
}

Group groupOf(const Function* function, const Statements& statements) {
    Group group{interp::groupSizeOf(function).value_or(Group().size)};
    if (const auto stated = std::ranges::find(statements, Statement::Kind::Threads, &Statement::kind);
        stated != statements.end())
        group.size = stated->threads;
    else if (function->has(AttributeKind::CudaKernel) && !function->has(AttributeKind::NumThreads))
        group = {{static_cast<uint32_t>(tensorExtent), 1, 1}, true};
    if (group.threads() == 1) return {};
    for (const Inst* parameter : function->parameters) group.identities.push_back(identityOf(parameter, statements));
    return group;
}

}  // namespace slanglens::gradcheck
