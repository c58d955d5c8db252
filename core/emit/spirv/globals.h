// The variables outside functions, with their bindings, locations and built-in meanings.
#pragma once

#include "emit/spirv/types.h"
#include "legalize/varying.h"

namespace slanglens::emit::spirv {

/// An id, with what its SPIR-V type has that its IR type does not say.
struct Value {
    Id id = 0;
    /// Of a pointer, or of a buffer, which is a pointer to its block.
    spv::StorageClass storage = spv::StorageClassFunction;
    MaybeMemory memory;
    /// The type that a pointer leads to; for an array of resources, that of one of them; for a texture, its own.
    Id target = 0;
    /// A texture's image type and format, which the attributes of its parameter can change.
    Id image = 0;
    uint32_t format = spv::ImageFormatUnknown;
    /// It depends on a `NonUniformResourceIndex`.
    bool isNonUniform = false;
};

class Globals {
public:
    Globals(ir::Module& module, Binary& binary, Types& types) : module_(module), binary_(binary), types_(types) {}

    Value variable(const ir::Inst* global);
    /// One resource of the Global, with no variable yet.
    Value describeResource(const ir::Inst* global, const ir::Type* resource);
    /// An input. It may exist already with another signedness than `type` has.
    Value builtIn(uint32_t which, const ir::Type* type);
    /// The variable through which values of this type go to another shader.
    Value outgoing(spv::StorageClass storage, const ir::Type* type);
    /// A variable that holds the constant, so that it can be indexed.
    Value table(const ir::Inst* constant);
    /// Fragment shaders must not interpolate these.
    bool isIntegerInput(Id variable) const { return integerInputs_.contains(variable); }

private:
    Value declare(spv::StorageClass storage, Id type, SourceRange source = {}, Id initial = 0);
    Value declareResource(const ir::Inst* global);
    void decorateResource(Id id, const ir::Inst* global, const ir::Type* resource);
    Value declareVarying(const ir::Inst* global, const legalize::Varying& varying);
    void decorateVarying(Id id, const ir::Inst* global, const legalize::Varying& varying);
    void requireNarrowAccess(const ir::Type* type, spv::StorageClass storage);

    ir::Module& module_;
    Binary& binary_;
    Types& types_;
    HashMap<const ir::Inst*, Value> variables_;
    std::map<uint32_t, Value> builtInInputs_;
    std::map<std::pair<spv::StorageClass, const ir::Type*>, Value> outgoing_;
    HashSet<Id> integerInputs_;
};

spv::StorageClass storageClassOf(ir::AddressSpace space);

}  // namespace slanglens::emit::spirv
