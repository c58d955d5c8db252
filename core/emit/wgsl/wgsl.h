// The WebGPU Shading Language.
#pragma once

#include "emit/text/dialect.h"

namespace slanglens::emit {

class WgslDialect : public Dialect {
public:
    WgslDialect(ir::Module& module, Diagnostics& diagnostics);

    std::string typeName(const ir::Type* type) override;
    std::string declarator(const ir::Type* type, const std::string& name) override {
        return name + ": " + typeName(type);
    }
    std::string fieldDeclaration(const ir::Field& field, const std::string& name) override;
    void declareGlobal(const ir::Inst* global) override;
    std::string passedGlobal(const ir::Inst* global) override;
    std::string parameter(const ir::Inst* parameter) override;
    std::string signature(const ir::Function* function, std::vector<std::string> parameters) override;
    std::vector<std::string> prologue(const ir::Function* function) override;
    std::string local(const ir::Type* type, const std::string& name, const std::string& initial,
                      bool isMutable) override;
    std::string implicitResult() override { return locals.function->stage && !resultName_.empty() ? "out" : ""; }
    Demands demandsOf(const ir::Inst* inst) override;
    Text literal(Scalar value) override;
    Text zero(const ir::Type* type) override { return typeName(type) + "()"; }
    std::string store(const ir::Inst* address, const std::string& value) override;
    Text operation(const ir::Inst* inst) override;
    Text place(const ir::Inst* address) override;
    Text pointerTo(const ir::Inst*) override { return output.refuse("a pointer"); }
    std::string reference(const ir::Inst* address) override;

private:
    std::string textureName(const ir::Type* type, const ir::Inst* global);
    std::string resourceArray(const ir::Inst* global);
    std::string entrySignature(const ir::Function* entry);
    void warnOfWgpu(std::string_view what);
    void alignForUniforms(const ir::Type* type);
    Text atomic(const ir::Inst* inst);
    /// Whether it is a word of a global that is declared `atomic` though the source's type is plain.
    bool isAtomicWord(const ir::Inst* address) const;

    Diagnostics& diagnostics_;
    HashSet<std::string> warned_;
    /// Of the entry point that is being printed.
    std::string resultName_;
    /// The fields that a uniform buffer needs aligned to 16 bytes.
    HashSet<const ir::Field*> aligned_;
    /// The globals of plain integers that atomic operations work on.
    HashSet<const ir::Inst*> atomicGlobals_;
};

/// It runs after `bindParameters`.
void lowerWgslOperations(ir::Module& module);
Text wgslTextureOperation(Dialect& dialect, const ir::Inst* inst);

}  // namespace slanglens::emit
