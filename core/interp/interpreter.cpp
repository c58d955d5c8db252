// Starting a run: its inputs, its workgroups and its results.
#include "interp/interpreter.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/cancellation.h"
#include "base/diagnostics/common.h"
#include "interp/workgroup.h"
#include "opt/expand.h"

namespace slanglens::interp {

using namespace ir;

namespace {

constexpr uint64_t maxThreadsInGroup = 4096;
constexpr uint64_t groupStartSteps = 16;

std::array<uint32_t, 3> groupSizeOf(const Function* entry) {
    std::array<uint32_t, 3> size{1, 1, 1};
    const Annotation* threads = entry->annotation(AttributeKind::NumThreads);
    uint64_t total = 1;
    for (size_t axis = 0; threads != nullptr && axis < std::min(size.size(), threads->arguments.size()); ++axis) {
        const Annotation::Argument& argument = threads->arguments[axis];
        const bool isSpecialized = argument.global != nullptr && argument.global->operandCount() > 0;
        size[axis] = static_cast<uint32_t>(std::clamp<int64_t>(
            (isSpecialized ? argument.global->operand(0)->value : argument.value).integer(), 1, INT16_MAX));
        total *= size[axis];
    }
    if (total > maxThreadsInGroup) trap(diag::limitExceeded, "the number of threads in a group", maxThreadsInGroup);
    return size;
}

/// Where an argument's value is: in memory of its own when it is passed by pointer.
std::span<Cell> argumentCells(Workgroup& group, const Inst* parameter, uint32_t lane) {
    Cell* cells = group[parameter][lane];
    if (parameter->direction == Direction::In) return {cells, group[parameter].width};
    const Type* held = parameter->type->element;
    if (cells[0] == 0) cells[0] = group.memory.allocate(group.widths.of(held), {held});
    return group.memory.blockAt(cells[0]);
}

const Type* valueType(const Inst* parameter) {
    return parameter->direction == Direction::In ? parameter->type : parameter->type->element;
}

void setSystemValues(Workgroup& group, const Annotations* annotations, const Type* type, uint32_t lane, Cell* cells) {
    const Annotation* semantic = findAnnotation(annotations, SemanticKind::Named);
    if (semantic != nullptr && type->isNumeric())
        readSystemValue(group, semantic->arguments.at(0).text, type, lane, cells);
    for (const Field& field : type->fields) {
        setSystemValues(group, &field.annotations, field.type, lane, cells);
        cells += group.widths.of(field.type);
    }
}

void bindUniforms(Workgroup& group) {
    for (const Inst* global : group.module.globals) {
        if (global->type->space == AddressSpace::Uniform) group[global];
    }
}

void report(Trap& stop, const Function* root, Diagnostics& diagnostics) {
    if (!stop.diagnostic.range.valid()) stop.diagnostic.range = root->range;
    diagnostics.add(std::move(stop.diagnostic));
}

}  // namespace

void prepare(Module& module, Function* root) {
    for (Function* function : reachableFunctions({&root, 1}))
        opt::expandComposites(module, function, [](const Inst*) { return true; });
}

DispatchResult dispatch(Module& module, Function* entry, const Dispatch& input, const Options& options,
                        Diagnostics& diagnostics) {
    prepare(module, entry);
    try {
        Workgroup group(module, input, options, groupSizeOf(entry));
        bindUniforms(group);
        std::vector<std::vector<Cell>> uniforms;
        for (const Inst* parameter : entry->parameters) {
            group.resources.bind(parameter->name.str(), valueType(parameter),
                                 uniforms.emplace_back(group.widths.of(valueType(parameter))));
        }
        Lanes lanes(group.laneCount());
        std::iota(lanes.begin(), lanes.end(), 0U);
        const auto [across, down, deep] = input.groups;
        const uint64_t groupCount = uint64_t{across} * down * deep;
        uint64_t steps = 0;
        for (uint64_t index = 0; index < groupCount; ++index) {
            checkCancelled();
            group.id = {static_cast<uint32_t>(index % across), static_cast<uint32_t>(index / across % down),
                        static_cast<uint32_t>(index / across / down)};
            group.start();
            for (const Inst* parameter : entry->parameters) {
                for (const uint32_t lane : lanes) {
                    const std::vector<Cell>& given = uniforms[static_cast<size_t>(parameter->immediate)];
                    Cell* cells = argumentCells(group, parameter, lane).data();
                    std::copy(given.begin(), given.end(), cells);
                    setSystemValues(group, parameter->annotations, valueType(parameter), lane, cells);
                }
            }
            runFunction(group, entry, lanes, {}, diagnostics);
            steps += groupStartSteps + std::exchange(group.steps, 0);
            // A long run ends as soon as its pace shows that it cannot finish.
            if (steps > group.stepLimit && steps / (index + 1) > options.stepLimit / groupCount)
                trap(diag::limitExceeded, "the length of this run", fmt::format("{} steps", options.stepLimit));
        }
        return {group.resources.results(true), std::move(group.printed)};
    } catch (Trap& stop) {
        report(stop, entry, diagnostics);
        return {};
    }
}

CallResult call(Module& module, Function* function, const std::vector<Values>& arguments, const Dispatch& input,
                const Options& options, Diagnostics& diagnostics) {
    if (!options.isPrepared) prepare(module, function);
    try {
        Workgroup group(module, input, options, {1, 1, 1});
        Resources& resources = group.resources;
        bindUniforms(group);
        for (size_t index = 0; index < function->parameters.size(); ++index) {
            const Inst* parameter = function->parameters[index];
            const std::span<Cell> cells = argumentCells(group, parameter, 0);
            resources.bind(parameter->name.str(), valueType(parameter), cells);
            size_t next = 0;
            resources.forEachScalar(valueType(parameter), [&](ScalarKind kind, size_t cell, uint64_t) {
                if (index < arguments.size() && next < arguments[index].size())
                    cells[cell] = convert(arguments[index][next++], resources.computedAs(kind)).payload;
            });
        }
        std::vector<Cell> returned(group.widths.of(function->result));
        runFunction(group, function, {0}, {returned.data(), returned.size(), 0}, diagnostics);

        const auto valuesOf = [&](const Type* type, std::span<const Cell> cells) {
            Values values;
            resources.forEachScalar(type, [&](ScalarKind kind, size_t cell, uint64_t) {
                values.push_back({resources.computedAs(kind), cells[cell]});
            });
            return values;
        };
        CallResult result{valuesOf(function->result, returned), {}, resources.results(false), group.steps};
        for (const Inst* parameter : function->parameters)
            result.arguments.push_back(valuesOf(valueType(parameter), argumentCells(group, parameter, 0)));
        return result;
    } catch (Trap& stop) {
        report(stop, function, diagnostics);
        return {};
    }
}

}  // namespace slanglens::interp
