// Plain C++17. The output starts with definitions of only the vectors and helpers that it uses.
#pragma once

#include "emit/emit.h"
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
    Text literal(Scalar value) override;
    Text zero(const ir::Type* type) override;
    Text operation(const ir::Inst* inst) override;
    Text place(const ir::Inst* address) override;

protected:
    /// Where a compute shader is: texts for `uint3` values.
    struct Position {
        std::string group;
        std::string thread;
        std::string size;
    };

    /// What goes in front of a helper function.
    virtual std::string_view helperPrefix() const { return "inline"; }
    virtual std::string halfName() { return "_Float16"; }
    virtual std::string vectorName(const ir::Type* type);
    virtual std::string opaqueTypeName(const ir::Type* type);
    virtual Text atomic(const ir::Inst* inst);
    /// Declares the globals that each thread has to itself, and calls the entry point. Its uniform parameters are
    /// `uniformPrefix` and their names.
    std::vector<std::string> callEntry(const ir::Function* entry, const Position& position,
                                       std::string_view uniformPrefix);
    /// The declarations of the entry point's uniform parameters.
    std::vector<std::string> uniformParameters(const ir::Function* entry);
    void helper(const std::string& definition) { output.helper(fmt::format("{} {}", helperPrefix(), definition)); }
    void defineVector(const ir::Type* type, const std::string& name, uint32_t alignment);
    void defineBitCast();

private:
    /// A template in `$0` and `$1` for one component.
    std::string scalarPattern(const ir::Inst* inst);
    Text vectorOperation(const ir::Inst* inst);
    Text construct(const ir::Inst* inst);
    std::string systemValue(const ir::Annotations* annotations, const ir::Type* type, const Position& position);
};

/// The passes of C++, CUDA and Torch. False when printing should not follow.
bool legalizeForCpp(ir::Module& module, const Options& options, Diagnostics& diagnostics);

}  // namespace slanglens::emit
