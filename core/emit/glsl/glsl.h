// GLSL 4.60 for Vulkan.
#pragma once

#include "emit/text/dialect.h"
#include "layout/options.h"

namespace slanglens::emit {

class GlslDialect : public Dialect {
public:
    GlslDialect(ir::Module& module, const layout::Options& options, Diagnostics& diagnostics);

    void enable(std::string_view extension) { output.require(fmt::format("#extension GL_{} : require", extension)); }
    /// The location of the next ray payload, callable data or hit object attribute.
    int nextPayload = 0;
    /// Whose extension has the hit objects: `EXT` or `NV`.
    std::string_view hitObjectVendor;

    std::string typeName(const ir::Type* type) override;
    std::string declarator(const ir::Type* type, const std::string& name) override { return bracketed(type, name); }
    void declareGlobal(const ir::Inst* global) override;
    void finishDeclarations() override;
    std::string parameter(const ir::Inst* parameter) override;
    std::string signature(const ir::Function* function, std::vector<std::string> parameters) override;
    std::string controlHints(const ir::Inst* control) override;
    Demands demandsOf(const ir::Inst* inst) override;
    Text literal(Scalar value) override;
    Text zero(const ir::Type* type) override;
    Text operation(const ir::Inst* inst) override;
    Text place(const ir::Inst* address) override;
    Text pointerTo(const ir::Inst* address) override;

private:
    std::string arrayLength(const ir::Type* array) override;
    std::string opaqueTypeName(const ir::Type* type);
    std::string numericName(const ir::Type* type);
    std::string pointerName(const ir::Type* type);
    std::string blockLayout(const ir::Type* buffer);
    std::string formatQualifier(const ir::Inst* global, const ir::Type* image);
    /// What the block of a buffer or a pointer holds: one member with the name, or with none the fields of `contents`.
    std::string blockMembers(const ir::Type* holder, const ir::Type* contents, const std::string& name);
    void declareResource(const ir::Inst* global);
    Text compare(const ir::Inst* inst);
    Text castBits(const ir::Inst* inst);
    Text atomic(const ir::Inst* inst);

    const layout::Options& options_;
    std::vector<const ir::Type*> pendingPointers_;
};

/// Such as `texture2D`, `sampler2DShadow` or `uimage3D`.
std::string glslTextureName(const ir::Type* texture, bool asCombined, bool isShadow);
Text glslTextureOperation(GlslDialect& dialect, const ir::Inst* inst);
/// Spells an `__intrinsic_asm`, with the extensions and the globals that it needs.
Text glslTargetCode(GlslDialect& dialect, const ir::Inst* inst);
/// Whether it does something to a hit object that the EXT functions cannot, so that all must be NVIDIA's.
bool needsVendorHitObjects(ir::Module& module);
/// Gives each `__intrinsic_asm` the variables that GLSL's functions take in place of values.
void passVariablesToTargetCode(ir::Module& module);
/// Whether the struct's fields are the members of a block that holds it.
bool isSpreadInBlock(const ir::Type* type);
/// Splits each load or store of such a block, which has no value as a whole.
void accessBlocksByMembers(ir::Module& module);
/// Declares an Input or an Output, or names it after the built-in variable that it is.
void declareGlslVarying(GlslDialect& dialect, const ir::Inst* global);
/// The `layout(...) in;` lines and extensions of the entry point's stage.
void declareGlslStage(GlslDialect& dialect, ir::Function* entry);

}  // namespace slanglens::emit
