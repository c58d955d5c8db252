// The Metal Shading Language, version 3.
#pragma once

#include "emit/text/dialect.h"

namespace slanglens::emit {

class MetalDialect : public Dialect {
public:
    MetalDialect(ir::Module& module, Diagnostics& diagnostics);

    std::string typeName(const ir::Type* type) override;
    void declareGlobal(const ir::Inst* global) override;
    std::string passedGlobal(const ir::Inst* global) override;
    std::string parameter(const ir::Inst* parameter) override;
    std::string signature(const ir::Function* function, std::vector<std::string> parameters) override;
    std::vector<std::string> prologue(const ir::Function* function) override;
    std::string implicitResult() override { return locals.function->stage && hasOutputs_ ? "out" : ""; }
    Demands demandsOf(const ir::Inst* inst) override;
    Text literal(Scalar value) override;
    Text zero(const ir::Type* type) override;
    Text operation(const ir::Inst* inst) override;
    Text place(const ir::Inst* address) override;

private:
    std::string opaqueTypeName(const ir::Type* type);
    std::string entrySignature(const ir::Function* entry);
    Text atomic(const ir::Inst* inst);

    /// Of the entry point that is being printed.
    bool hasOutputs_ = false;
    std::string resultName_;
};

std::string_view metalSpace(ir::AddressSpace space);
Text metalTexelAtomic(Dialect& dialect, const ir::Inst* inst, std::string_view operation);
Text metalTextureOperation(Dialect& dialect, const ir::Inst* inst);

}  // namespace slanglens::emit
