// A function as the engine runs it: one list of steps, with every call inlined, over rows of lanes.
//
// A row holds one scalar of 32 bits for each thread of a batch. A step that computes does so in all lanes, since a
// value is never seen outside its region. Only the steps that write a variable or memory look at the mask.
// A scalar that is the same in all threads has a short row, of one vector, which stands for each vector of a long one.
#pragma once

#include <string>
#include <vector>

#include "base/system_value.h"
#include "interp/program.h"
#include "interp/shapes.h"

namespace slanglens::interp {

using Row = uint32_t;
using Rows = std::vector<Row>;
inline constexpr Row noRow = INT32_MAX;
/// Short rows are numbered from below zero.
constexpr bool isShort(Row row) { return row > noRow; }
/// The offset of an element that is out of range. Computing one is harmless, and using one is not.
inline constexpr uint32_t badOffset = UINT32_MAX;
/// As on the software device that the tests compare with.
inline constexpr uint32_t waveSize = 8;
/// In a `DescriptorHandle` that the host bound by name, beside the resource's number.
inline constexpr uint32_t directDescriptor = 1U << 30U;
/// A pointer is a handle in its high bits, plus an offset. No index is large enough to lead it into another resource.
inline constexpr uint32_t handleShift = 46;
inline constexpr size_t mostResources = size_t{1} << (64 - handleShift);

class Machine;
struct Step;
/// Gives the next step, or null at the end.
using Kernel = const Step* (*)(const Step* step, Machine& machine);

/// `run/kernels.h` says what each kernel takes in which field.
struct Step {
    Kernel run = nullptr;
    Row out = noRow;
    Row a = noRow;
    Row b = noRow;
    Row c = noRow;
    uint32_t x = 0;
    uint32_t y = 0;
    uint32_t z = 0;
    /// Its place in `Code::details`.
    uint32_t detail = UINT32_MAX;
};

/// For a step that has more rows than fields.
struct Detail {
    const ir::Inst* inst = nullptr;
    Rows results;
    std::vector<Rows> operands;
    /// Of the leaves of the operands and then of the result, where the kernel needs them.
    std::vector<std::vector<ScalarKind>> kinds = {};
};

/// A handle is a resource's place in `Code::resources`.
struct Resource {
    enum class Kind : uint8_t {
        None,
        Block,  ///< uniforms, in cells
        Table,  ///< constants, in cells
        Buffer,
        Counter,
        Texture,
        Sampler,
        Shared,  ///< a `groupshared` variable: one element for each group of the batch
        Stack,   ///< a variable whose address is taken: one element for each lane
    };
    Kind kind = Kind::None;
    /// Its name, its element, and the layout of the host's bytes.
    Input input = {};
    /// Of its elements during a run.
    Placement placement = {};
    uint64_t stride = 0;
    /// What a block or a table starts with.
    std::vector<Cell> image = {};
    uint32_t counter = 0;
    bool isRead = false;
    bool isWritten = false;

    /// No other batch sees it.
    bool isLocal() const { return kind == Kind::Shared || kind == Kind::Stack; }
};

/// Where one of `Code::inputs` lies in a block.
struct Uniform {
    size_t input;
    uint32_t block;
    size_t firstCell;
};

/// The integers of a tensor, which follow from the shape of its buffer.
struct Tensor {
    uint32_t buffer;
    uint32_t block;
    size_t extentsCell;
    size_t stridesCell;
    /// Without one, the type fixes the number of dimensions.
    std::optional<size_t> dimensionsCell;
    uint32_t mostDimensions;
    /// The stride of the last dimension.
    uint64_t unit;
    /// The tensor whose shape it takes when it is not given: the values, for their gradients.
    uint32_t like;
};

/// Rows that the driver fills before each batch. It skips a `noRow`, which nothing reads.
struct Port {
    /// The last two hold `float`s, as does the system's Position. The others hold `uint`s.
    enum class Source : uint8_t { System, Lane, GroupInBatch, Varying, Coordinate };
    Source source;
    SystemValue value = SystemValue::None;
    std::string name = {};
    Rows rows = {};
};

/// Rows that the driver reads after each batch.
struct Result {
    std::string name;
    std::string semantic;
    const ir::Type* type;
    Rows rows;
    std::vector<ScalarKind> kinds;
};

enum class Use : uint8_t {
    Program,
    Call,  ///< in one group, with arguments
    ObservedCall,
    Debugging,  ///< a Program with probes, one group at a time
};

struct ProbeMap;

struct Code {
    const ir::Function* root = nullptr;
    Options options;
    Use use = Use::Program;
    std::array<uint32_t, 3> groupSize{1, 1, 1};

    std::vector<Step> steps;
    /// For each step, the instruction in the user's code that it comes from, or null.
    std::vector<const ir::Inst*> origins;
    std::vector<Detail> details;
    /// The strings, and the reasons for stopping.
    std::vector<std::string> texts{""};
    uint32_t rowCount = 0;
    uint32_t shortRowCount = 0;
    uint32_t maskCount = 1;
    struct Constant {
        Row row;
        Cell value;
        bool isWide;
    };
    std::vector<Constant> constants;
    std::vector<Port> ports;
    /// For a call: the result, then each parameter.
    std::vector<Result> results;
    /// The rows that a call fills, for each parameter.
    std::vector<Result> arguments;

    std::vector<Input> inputs;
    std::vector<Resource> resources{1};
    std::vector<Uniform> uniforms;
    std::vector<Tensor> tensors;

    /// What limits how threads may be put into batches, and batches on cores.
    bool hasBarriers = false;
    bool hasAtomics = false;
    bool hasWaves = false;
    bool prints = false;
    /// Some step reads, or writes, through a handle that is not known before the run.
    bool readsAnyResource = false;
    bool writesAnyResource = false;

    /// Only for debugging.
    std::shared_ptr<ProbeMap> probes;

    bool isCall() const { return use == Use::Call || use == Use::ObservedCall; }
};

}  // namespace slanglens::interp
