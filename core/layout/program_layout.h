// The bindings and offsets of a program's parameters, as slangc assigns them, so that a host needs no change.
#pragma once

#include <vector>

#include "base/diagnostic.h"
#include "layout/binding.h"
#include "layout/options.h"

namespace slanglens::layout {

/// A shader parameter, or a part of one.
struct Parameter {
    Name name;
    const ir::Type* type = nullptr;
    SourceRange range;
    /// The Global or the entry point's Parameter that declares it; null for a part.
    ir::Inst* declaration = nullptr;
    const ir::Annotations* annotations = nullptr;

    /// Where it starts in each kind of slot that it takes. They are absolute, and count enclosing arrays in.
    std::vector<Binding> bindings;
    /// Of a parameter group: where the buffer of its plain data is, when it has any.
    std::optional<Binding> buffer;
    /// Its type without the resources in it; null when nothing is left.
    const ir::Type* plain = nullptr;
    /// How its plain data is laid out, and where in the enclosing struct.
    Rules rules = Rules::Std140;
    MatrixLayout matrices = MatrixLayout::ColumnMajor;
    uint64_t offset = 0;
    /// With descriptors: whether each class of register that has a shift is a kind of slot of its own, as in slangc.
    bool followsShifts = false;
    /// The fields of a struct that holds resources; the one element of such an array, or of a parameter group.
    std::vector<Parameter> parts;

    const Binding* binding(Slot slot) const;
    /// Whether its plain data is in the buffer around it, and not in one of its own.
    bool isInOuterBuffer() const { return plain != nullptr && !buffer && !binding(Slot::SpecializationConstant); }

    const ir::Annotation* annotation(ir::AnnotationKind kind) const { return ir::findAnnotation(annotations, kind); }
    bool has(ir::AnnotationKind kind) const { return annotation(kind) != nullptr; }
};

/// The global parameters, or the uniform parameters of one entry point.
struct Scope {
    std::vector<Parameter> parameters;
    /// The constant buffer or the push constants that hold their plain data, when they have any.
    std::optional<Binding> buffer;
    Rules rules = Rules::Std140;
    /// A struct with a field for each parameter that has plain data in `buffer`.
    const ir::Type* plain = nullptr;
    /// Whether the source binds one of an entry point's parameters, so that they no longer stay together.
    bool isScattered = false;
    /// Null for the global scope.
    ir::Function* entryPoint = nullptr;
};

struct ProgramLayout {
    Scope globals;
    std::vector<Scope> entryPoints;
    /// The first set that no parameter uses, where descriptor heaps go.
    uint32_t bindlessSpace = 0;
};

/// For `module.target`. Unused parameters take slots too, so it runs before they are removed.
ProgramLayout layoutProgram(ir::Module& module, const Options& options, Diagnostics& diagnostics);

inline bool isRayTracing(Stage stage) { return stage >= Stage::RayGeneration && stage <= Stage::Callable; }
/// Whether the host supplies this parameter of an entry point, and not the stage before.
bool isUniformParameter(const ir::Function* entryPoint, const ir::Inst* parameter);
bool isSpecializationConstant(const ir::Inst* global);

}  // namespace slanglens::layout
