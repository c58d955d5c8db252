// The Metal Shading Language, version 3.
#pragma once

#include "emit/text/dialect.h"

namespace slanglens::emit {

class MetalDialect : public Dialect {
public:
    MetalDialect(ir::Module& module, Diagnostics& diagnostics);

    std::string typeName(const ir::Type* type) override;
    std::string fieldDeclaration(const ir::Field& field, const std::string& name) override;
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

/// Runs after `lowerVaryings`. A mesh shader's outputs gather in the group's memory, since Metal sets each vertex
/// whole, and go to the mesh at its end.
void lowerMetalMeshStages(ir::Module& module);
/// What stands in the brackets of an Input or an Output global. Empty for a system value that Metal lacks.
std::string metalVaryingAttribute(const ir::Inst* global, Stage stage);
std::string metalRayQueryType(Dialect& dialect);
std::string_view metalSpace(ir::AddressSpace space);
/// The scalar by which Metal names a texture.
ScalarKind metalTexelKind(const ir::Type* texture);
Text metalTexelAtomic(Dialect& dialect, const ir::Inst* inst, std::string_view operation);
Text metalTextureOperation(Dialect& dialect, const ir::Inst* inst);

}  // namespace slanglens::emit
