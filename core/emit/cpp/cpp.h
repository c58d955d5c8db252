// Plain C++17. The output starts with definitions of only the vectors and helpers that it uses.
#pragma once

#include "emit/pass_list.h"
#include "emit/text/dialect.h"

namespace slanglens::emit {

class CppDialect : public Dialect {
public:
    CppDialect(ir::Module& module, Diagnostics& diagnostics, std::string_view language = "C++");

    std::string typeName(const ir::Type* type) override;
    void declareGlobal(const ir::Inst* global) override;
    std::string passedGlobal(const ir::Inst* global) override;
    std::string parameter(const ir::Inst* parameter) override;
    std::string signature(const ir::Function* function, std::vector<std::string> parameters) override;
    std::string epilogue(const ir::Function* function) override;
    Demands demandsOf(const ir::Inst* inst) override;
    bool hasCompound(const ir::Inst* operation) override;
    Text literal(Scalar value) override;
    Text zero(const ir::Type* type) override;
    Text operation(const ir::Inst* inst) override;
    Text place(const ir::Inst* address) override;

    /// Declares a piece of the prelude once. `$F ` in it stands for the qualifiers of a function.
    void prelude(std::string_view text);
    void defineBitCast();
    /// Calls a helper that takes an atomic instruction's memory by reference, and then its other operands.
    Text callOnMemory(const std::string& name, const ir::Inst* atomic);
    /// The declaration of a `static` global, which each thread keeps among its locals.
    std::string privateGlobal(const ir::Inst* global);

protected:
    virtual std::string_view qualifiers() const { return "inline "; }
    virtual std::string halfName() { return "_Float16"; }
    virtual std::string vectorName(const ir::Type* type);
    virtual std::string opaqueTypeName(const ir::Type* type);
    virtual Text atomic(const ir::Inst* inst);
    void defineVector(const ir::Type* type, const std::string& name, uint32_t alignment);

private:
    std::string bufferName(const ir::Type* element);
    /// A template in `$0` and `$1` for one component.
    std::string scalarPattern(const ir::Inst* inst);
    Text vectorOperation(const ir::Inst* inst);
    Text construct(const ir::Inst* inst);
};

/// `T(...)` of this in `old`, `a` and `b` is what an atomic instruction stores.
std::string_view atomicUpdate(ir::Op op);
std::string cppTextureType(CppDialect& dialect);
Text cppTextureOperation(CppDialect& dialect, const ir::Inst* inst);
Text cppGroupBarrier(CppDialect& dialect);
/// The functions by which a host runs an entry point.
std::string cppExports(CppDialect& dialect, const ir::Function* entry);

/// Moves an entry point's uniform parameters into a struct, if it has any. `makePointer` gets the type of a pointer to
/// that, and makes a parameter or an instruction that is in no region yet.
void gatherUniforms(ir::Module& module, ir::Function* entry,
                    const std::function<ir::Inst*(const ir::Type*)>& makePointer);
/// Leaves a compute entry point with only the parameters that its host passes. Where a thread is comes from Input
/// globals, which have CUDA's names.
void lowerComputeInputs(ir::Module& module, Diagnostics& diagnostics);

/// The passes of C++, CUDA and Torch.
Steps cppSteps(Target target);

}  // namespace slanglens::emit
