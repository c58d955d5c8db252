// CUDA C++, for nvcc.
#pragma once

#include "emit/cpp/cpp.h"

namespace slanglens::emit {

class CudaDialect : public CppDialect {
public:
    CudaDialect(ir::Module& module, Diagnostics& diagnostics);

    void declareGlobal(const ir::Inst* global) override;
    std::string passedGlobal(const ir::Inst* global) override;
    std::string parameter(const ir::Inst* parameter) override;
    std::string signature(const ir::Function* function, std::vector<std::string> parameters) override;
    std::vector<std::string> prologue(const ir::Function* function) override;
    std::string epilogue(const ir::Function*) override { return {}; }
    std::string controlHints(const ir::Inst* control) override;
    Text operation(const ir::Inst* inst) override;
    Text place(const ir::Inst* address) override;

protected:
    /// `[CudaKernel]`, or a derivative of one: the host launches it, with its parameters as they are written.
    bool isKernel(const ir::Function* function) const;
    /// The root that this one is a derivative of, or itself.
    const ir::Function* writtenFunction(const ir::Function* root) const;

    std::string_view qualifiers() const override { return "inline __host__ __device__ "; }
    std::string halfName() override;
    std::string vectorName(const ir::Type* type) override;
    std::string opaqueTypeName(const ir::Type* type) override;
    Text atomic(const ir::Inst* inst) override;

private:
    Text wave(const ir::Inst* inst);
};

Text cudaTextureOperation(CppDialect& dialect, const ir::Inst* inst);

}  // namespace slanglens::emit
