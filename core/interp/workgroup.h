// The state of a workgroup while it runs, which the kinds of instruction share.
#pragma once

#include <array>

#include "base/arena.h"
#include "interp/resources.h"

namespace slanglens::interp {

/// The threads that run an instruction, in rising order.
using Lanes = std::vector<uint32_t>;

/// As on the software device that the tests compare with.
inline constexpr uint32_t waveSize = 8;

/// An instruction's value in every thread. No function is recursive, so each instruction has one.
struct Register {
    Cell* cells = nullptr;
    size_t width = 0;
    /// Zero when all threads share the value.
    size_t stride = 0;

    Cell* operator[](uint32_t lane) const { return cells + lane * stride; }
};

class Workgroup {
public:
    Workgroup(ir::Module& owner, const Dispatch& input, const Options& options, std::array<uint32_t, 3> threads);

    ir::Module& module;
    Memory memory;
    Widths widths;
    Resources resources;
    std::array<uint32_t, 3> size;
    std::array<uint32_t, 3> id{};
    std::array<uint32_t, 3> groupCount;
    /// Both are of the workgroup that is running.
    uint64_t stepLimit;
    uint64_t steps = 0;
    Observer* observer;
    /// Those that have been reported.
    HashSet<const ir::Inst*> overrunLoops;
    std::string printed;
    Cell atomicScratch = 0;
    /// The text behind each string cell.
    HashMap<Cell, Name> strings;
    /// What each address that became an integer points to.
    HashMap<Cell, const ir::Type*> exposedAddresses;

    uint32_t laneCount() const { return size[0] * size[1] * size[2]; }
    const Register& operator[](const ir::Inst* inst) {
        const Register& known = registers_[inst->id];
        return known.cells != nullptr ? known : addRegister(inst);
    }
    /// Gives globals that are not the host's their first values.
    void start();
    /// Component `index` of a scalar, a vector or a matrix.
    Scalar read(const ir::Inst* value, uint32_t lane, size_t index = 0) {
        return {resources.computedAs(value->type->scalar), (*this)[value][lane][index]};
    }

private:
    const Register& addRegister(const ir::Inst* inst);
    void initialize(const ir::Inst* global);

    bool poisonsSharedMemory_;
    Arena arena_;
    std::vector<Register> registers_;
    std::vector<const ir::Inst*> usedGlobals_;
};

/// The function's result goes to `result`.
void runFunction(Workgroup& group, const ir::Function* function, const Lanes& lanes, const Register& result,
                 Diagnostics& diagnostics);
/// Aggregates and arithmetic.
void computeValue(Workgroup& group, const ir::Inst* inst, const Lanes& lanes);
/// Variables, pointers, buffers and atomics.
void accessMemory(Workgroup& group, const ir::Inst* inst, const Lanes& lanes);
/// Waves and quads.
void exchangeInWaves(Workgroup& group, const ir::Inst* inst, const Lanes& lanes);
/// Fills the register with a compute shader's input. False for a semantic that is not one.
bool readSystemValue(Workgroup& group, Name semantic, const ir::Type* type, uint32_t lane, Cell* cells);
void print(Workgroup& group, const ir::Inst* inst, const Lanes& lanes);

}  // namespace slanglens::interp
