// NonSemantic.Shader.DebugInfo.100: the source, functions and variables that a debugger steps through.
#pragma once

#include "emit/spirv/body.h"

namespace slanglens::emit::spirv {

class DebugInformation {
public:
    /// The file that holds `main` names the compilation unit.
    DebugInformation(Context& context, SourceRange main);

    /// At the start of its first block. A function of the built-in library is not described.
    void beginFunction(Body& body, const ir::Function* function);
    void beginBlock() { line_.clear(); }
    /// Says where the next instruction of the body comes from.
    void addLine(Body& body);
    /// A variable, a parameter or a value, if the source names it.
    void describeLocal(Body& body, const ir::Inst* inst, Id id, uint32_t argument = 0);
    /// For a Describe, as `pipeline/local_values.h` leaves it.
    void describeValue(Body& body, const ir::Inst* probe);
    void describeEntryPoint(const ir::Function* function);
    void describeGlobals();

private:
    /// All three are ids.
    struct Position {
        Id source = 0;
        Id line = 0;
        Id column = 0;
    };

    Id number(uint64_t value) { return context_.types.uintConstant(static_cast<uint32_t>(value)); }
    Id text(Name name) { return context_.binary.string(name.text()); }
    Id declare(uint32_t instruction, Words operands);
    void add(Body& body, uint32_t instruction, Words operands);
    Id sourceOf(FileId file);
    Position positionOf(SourceRange range);
    Id typeOf(const ir::Type* type);
    Id declareLocal(Name name, const ir::Type* type, SourceRange range, uint32_t argument = 0);
    Id makeType(const ir::Type* type);
    Id makeStruct(const ir::Type* type);

    Context& context_;
    Id instructions_;
    Id void_;
    Id mainSource_ = 0;
    Id unit_ = 0;
    std::map<FileId, Id> sources_;
    HashMap<const ir::Type*, Id> types_;
    HashMap<const ir::Function*, Id> functions_;
    /// The function that is being written; 0 when it is not described.
    Id scope_ = 0;
    /// Its locals that have a Describe.
    HashSet<Name> described_;
    /// What the current block said last. Empty while it has no scope either.
    Words line_;
};

}  // namespace slanglens::emit::spirv
