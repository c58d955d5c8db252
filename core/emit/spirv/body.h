// The state of one function while its instructions are written. The writers of each family of instructions share it.
#pragma once

#include "emit/spirv/globals.h"
#include "emit/spirv/heaps.h"

namespace slanglens::emit::spirv {

class DebugInformation;

/// What the whole module's functions share.
struct Context {
    Context(ir::Module& irModule, const Options& emitOptions, Diagnostics& sink)
        : module(irModule),
          options(emitOptions),
          diagnostics(sink),
          types(irModule, binary, emitOptions.layout),
          globals(irModule, binary, types) {}

    ir::Module& module;
    const Options& options;
    Diagnostics& diagnostics;
    Binary binary;
    Types types;
    Globals globals;
    Heaps heaps;
    HashMap<const ir::Function*, Id> functions;
    /// Null unless it was asked for.
    DebugInformation* debug = nullptr;
};

/// What a function asks of each entry point that reaches it.
struct Needs {
    std::set<Id> variables;
    /// Each is a mode and its operands.
    std::set<Words> executionModes;
    bool derivatives = false;
};

class Body {
public:
    explicit Body(Context& shared) : context(shared), binary(shared.binary), types(shared.types) {}

    Context& context;
    Binary& binary;
    Types& types;
    Needs needs;
    /// Given to each new instruction.
    SourceRange source;
    /// Variables come first in a function, wherever the IR declares them.
    Instructions variables;
    Instructions code;

    Value value(const ir::Inst* inst);
    Id id(const ir::Inst* inst) { return value(inst).id; }
    Words ids(ir::Insts insts);
    void define(const ir::Inst* inst, const Value& value) { values_[inst] = value; }
    /// For an id whose IR type says all about it.
    Value plain(Id id, const ir::Type* type);
    /// Notes that the function uses the global variable.
    Value use(const Value& global);

    Id emit(uint32_t opcode, Id type, const Words& operands);
    Id emit(uint32_t opcode, const ir::Type* type, const Words& operands) {
        return emit(opcode, types.of(type), operands);
    }
    /// An instruction with no result.
    void add(uint32_t opcode, const Words& operands);
    /// An instruction of GLSL.std.450.
    Id extended(uint32_t instruction, Id type, const Words& operands);
    Value variable(const ir::Type* type);

    /// Whether the current block still lacks its last instruction.
    bool isOpen() const { return isOpen_; }
    void beginBlock(Id label);
    void endBlock(uint32_t opcode, const Words& operands = {});

private:
    Id constantWithPointers(const ir::Inst* constant);
    void addLine();

    HashMap<const ir::Inst*, Value> values_;
    bool isOpen_ = true;
    std::pair<Id, uint32_t> line_;
};

// Each writes one family of instructions, and gives the result, if any.
Value writeMemory(Body& body, const ir::Inst* inst);
Id writeAggregate(Body& body, const ir::Inst* inst);
Id writeArithmetic(Body& body, const ir::Inst* inst);
Id writeAtomic(Body& body, const ir::Inst* inst);
Value writeImage(Body& body, const ir::Inst* inst);
/// Repeats a sample, a gather or a load, for the code that says whether its texels were resident.
Id writeResidency(Body& body, const ir::Inst* inst);
Id writeGroup(Body& body, const ir::Inst* inst);
Value writeInlineAssembly(Body& body, const ir::Inst* inst);

Id load(Body& body, const Value& pointer, const ir::Type* type);
void store(Body& body, const Value& pointer, Id value, const ir::Type* type);
/// Between scalars or vectors of one length.
Id convert(Body& body, Id value, const ir::Type* from, ScalarKind to);
/// The first components of a vector of four.
Id truncate(Body& body, Id value, const ir::Type* from, const ir::Type* to);
Id loadBuiltIn(Body& body, uint32_t which, const ir::Type* type);

/// Writes the function into the module. Its callees have their ids already.
Needs writeFunction(Context& context, const ir::Function* function);
void writeEntryPoint(Context& context, const ir::Function* entryPoint, const Needs& needs, std::string_view name);

}  // namespace slanglens::emit::spirv
