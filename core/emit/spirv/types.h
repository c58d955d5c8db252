// SPIR-V types and constants for the IR's.
#pragma once

#include <optional>
#include <tuple>

#include "emit/spirv/binary.h"
#include "layout/options.h"

namespace slanglens::emit::spirv {

/// How memory that the host sees is laid out. Arrays and structs there are other types than the same ones in a
/// variable, because they carry strides and offsets.
struct Memory {
    layout::Rules rules = layout::Rules::Std430;
    MatrixLayout order = MatrixLayout::ColumnMajor;

    auto operator<=>(const Memory&) const = default;
};
using MaybeMemory = std::optional<Memory>;

/// Thrown for what SPIR-V cannot express, and reported at the instruction that was being written.
struct Inexpressible {
    std::string what;
};

class Types {
public:
    Types(ir::Module& module, Binary& binary, const layout::Options& options)
        : module_(module), binary_(binary), options_(options) {}

    Id of(const ir::Type* type, MaybeMemory memory = std::nullopt);
    Id scalar(ScalarKind kind);
    Id vector(ScalarKind kind, uint32_t count) { return of(module_.vectorType(kind, count)); }
    Id pointer(spv::StorageClass storage, Id target) { return binary_.intern(spv::OpTypePointer, {storage, target}); }
    Id arrayOf(Id element, const ir::Type* array);
    /// The struct behind a buffer. It has the fields of a constant buffer's struct, and else one member.
    Id block(const ir::Type* contents, Memory memory, bool isArray);
    /// `format` stands in when the type has none.
    Id image(const ir::Type* texture, uint32_t format = spv::ImageFormatUnknown);
    Memory memoryOf(const ir::Type* bufferOrPointer) const;

    /// Of a value outside functions that holds no device pointer.
    Id constant(const ir::Inst* value);
    Id constant(Scalar value);
    Id uintConstant(uint32_t value) { return constant(Scalar::ofInteger(ScalarKind::UInt32, value)); }
    Id number(const ir::Type* type, double value) { return constant(module_.number(type, value)); }
    Id specializationConstant(const ir::Inst* global);

private:
    Id make(const ir::Type* type, MaybeMemory memory);
    Id makeArray(const ir::Type* type, MaybeMemory memory);
    Id makeStruct(const ir::Type* type, MaybeMemory memory);
    Id makeOpaque(const ir::Type* type);
    Id makeDevicePointer(const ir::Type* type);
    void defineDevicePointer(Id id, const ir::Type* type);
    void decorateMatrixMember(Id owner, uint32_t member, const ir::Type* type, Memory memory);
    Id makeConstant(const ir::Inst* value);

    ir::Module& module_;
    Binary& binary_;
    const layout::Options& options_;
    std::map<std::pair<const ir::Type*, MaybeMemory>, Id> types_;
    std::map<std::tuple<const ir::Type*, Memory, bool>, Id> blocks_;
    HashMap<const ir::Inst*, Id> constants_;
    /// For each struct, how many levels of structs it is.
    HashMap<Id, size_t> nestings_;
    /// Pointers to structs, which may be the struct that is being made.
    std::vector<std::pair<Id, const ir::Type*>> forwardPointers_;
    int depth_ = 0;
};

/// The type of the components that an image instruction takes and gives for this texel type.
ScalarKind sampledKind(const ir::Type* texel);
/// A struct whose last field is an unsized array. It fills a buffer alone, so it is the block itself.
bool endsUnsized(const ir::Type* type);
bool holdsDevicePointer(const ir::Type* type);
/// Whether it is a device pointer or an array of them, whose variables must say whether they alias.
bool isDevicePointers(const ir::Type* type);
/// The opcode or the enumerant, or else `Inexpressible` when the build's grammar predates it.
const GrammarEntry& requireEntry(std::string_view kind, std::string_view name);

}  // namespace slanglens::emit::spirv
