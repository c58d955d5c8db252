// HLSL 2021, as DXC takes it.
#pragma once

#include "emit/text/dialect.h"

namespace slanglens::emit {

/// What HLSL says of the structs that pass between stages.
struct HlslStageTypes {
    HashSet<const ir::Type*> payloads;
    /// What follows a field's name: a payload's access, or a semantic where the source has none.
    HashMap<const ir::Field*, std::string> suffixes;
};

class HlslDialect : public Dialect {
public:
    HlslDialect(ir::Module& module, Diagnostics& diagnostics, std::string_view language = "HLSL");

    HlslStageTypes stageTypes;

    std::string typeName(const ir::Type* type) override;
    std::string declarator(const ir::Type* type, const std::string& name) override { return bracketed(type, name); }
    std::string structAttributes(const ir::Type* type) override {
        return stageTypes.payloads.contains(type) ? "[raypayload] " : "";
    }
    std::string fieldDeclaration(const ir::Field& field, const std::string& name) override;
    void declareGlobal(const ir::Inst* global) override;
    std::string parameter(const ir::Inst* parameter) override;
    std::string signature(const ir::Function* function, std::vector<std::string> parameters) override;
    std::string controlHints(const ir::Inst* control) override;
    Demands demandsOf(const ir::Inst* inst) override;
    Text literal(Scalar value) override;
    Text zero(const ir::Type* type) override;
    Text operation(const ir::Inst* inst) override;
    Text place(const ir::Inst* address) override;
    Text pointerTo(const ir::Inst* address) override;
    Text value(const ir::Inst* inst) override;

protected:
    virtual std::string resultType(const ir::Type* type);
    std::string initializer(const ir::Inst* inst);

private:
    Text castBits(const ir::Inst* inst);
};

std::string hlslOpaqueName(Dialect& dialect, const ir::Type* type);
/// The lines in front of an entry point.
std::string hlslEntryAttributes(Dialect& dialect, const ir::Function* entry);
/// Also gives a semantic to each varying parameter and result that lacks one.
HlslStageTypes describeHlslStages(ir::Module& module);
void describeHlslPayloads(ir::Module& module, HlslStageTypes& types);
/// DXC takes only a struct as a payload or as a hit's attributes, so any other type becomes the field of one.
void wrapHlslPayloads(ir::Module& module);
/// Makes each SystemValue a parameter of the entry points, which they keep in a global.
void passSystemValues(ir::Module& module);
/// Buffers, atomics, textures and barriers.
Text hlslResourceOperation(Dialect& dialect, const ir::Inst* inst);

}  // namespace slanglens::emit
