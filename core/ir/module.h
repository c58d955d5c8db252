// A whole program in IR, with no generics left: its types, globals and functions.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/arena.h"
#include "ir/inst.h"

namespace slanglens::ir {

struct SourceMap;

enum class Derivation : uint8_t { None, Forward, Backward };

struct Function {
    /// As a user would write it, such as `Lobe.eval` or `sum<float, 4>`. Printers make it valid and unique.
    Name name;
    SourceRange range;
    /// `this` comes first. A constructor has none, and returns the value.
    std::vector<Inst*> parameters;
    const Type* result = nullptr;
    /// Null for a derivative that is still to be generated, and for a function that the host links in.
    Region* body = nullptr;
    /// Its attributes, such as `numthreads`, `ForceInline` and `PreferRecompute`.
    Annotations annotations;
    Annotations resultAnnotations;
    /// Set for an entry point.
    std::optional<Stage> stage;
    /// A hull shader's.
    Function* patchConstants = nullptr;
    /// It is from the built-in library, so its ranges mean nothing to a user: blame its caller.
    bool isBuiltin = false;
    FunctionRole role = FunctionRole::None;
    /// The `TensorView` or the `DiffTensorView` that it is a member of.
    const Type* tensor = nullptr;

    /// Calls pass derivatives on. Without this, or with `TreatAsDifferentiable`, their results have none.
    bool isDifferentiable = false;
    bool isResultDifferentiable = false;
    /// Written rules, with the signatures that `Module::derivative` gives. Lowering sets them on every function
    /// that a derivative can reach. A function with one is never inlined before differentiation.
    Function* forwardRule = nullptr;
    Function* backwardRule = nullptr;
    Function* primalSubstitute = nullptr;
    /// It is `fwd_diff(primal)` or `bwd_diff(primal)`.
    Derivation derivation = Derivation::None;
    Function* primal = nullptr;
    /// For either sweep of reverse mode, the function that it sweeps.
    const Function* sweepOf = nullptr;
    /// For a rule of which a view prints only the name, the derivative that it stands for.
    const Function* standsFor = nullptr;

    const Annotation* annotation(AnnotationKind kind) const { return findAnnotation(annotations, kind); }
    bool has(AnnotationKind kind) const { return annotation(kind) != nullptr; }
};

class Module {
public:
    Module();
    Module(const Module&) = delete;
    Module& operator=(const Module&) = delete;
    ~Module();

    Target target = Target::Interpreter;
    /// What `MatrixLayout::Default` means.
    MatrixLayout matrixLayout = MatrixLayout::ColumnMajor;
    /// While this is set, a value's way through a field that has no derivative is kept, since it ends the derivative.
    bool awaitsDifferentiation = true;
    /// Shader parameters come in the order of their declaration, unused ones included until layout has run.
    /// A Private one with an initializer that is not constant gets it from a call at the start of each entry point.
    std::vector<Inst*> globals;
    std::vector<Function*> functions;
    /// The entry points, or the functions that a view asked for. All that they do not reach may be removed.
    std::vector<Function*> roots;
    /// Only in the debug mode.
    std::shared_ptr<SourceMap> sourceMap;

    const Type* voidType();
    const Type* stringType();
    const Type* scalarType(ScalarKind kind);
    const Type* boolType() { return scalarType(ScalarKind::Bool); }
    const Type* intType() { return scalarType(ScalarKind::Int32); }
    const Type* uintType() { return scalarType(ScalarKind::UInt32); }
    const Type* floatType() { return scalarType(ScalarKind::Float); }
    /// The scalar, for a count of one.
    const Type* vectorType(ScalarKind kind, uint32_t count);
    const Type* matrixType(ScalarKind kind, uint32_t rows, uint32_t columns);
    const Type* arrayType(const Type* element, uint32_t count, Inst* length = nullptr);
    const Type* pointerType(const Type* target, AddressSpace space = AddressSpace::Function);
    const Type* opaqueType(OpaqueKind kind, const Type* element, std::vector<int64_t> arguments = {}, Name name = {},
                           KnownType known = KnownType::None);
    /// A new struct, for the caller to fill in.
    Type* makeStruct(Name name);
    /// A scalar, a vector or a matrix shaped like `shape`.
    const Type* withScalar(const Type* shape, ScalarKind kind);

    /// Null when the type is not differentiable.
    const Type* differentialOf(const Type* type);
    /// Whether passing through this field of a struct ends a derivative that is still to be computed.
    bool dropsDerivative(const Type* type, size_t field);
    /// The one pair struct of a differentiable type.
    const Type* pairOf(const Type* type);

    // Constants are interned.
    Inst* constant(Scalar value);
    Inst* boolConstant(bool value) { return constant(Scalar::ofBool(value)); }
    Inst* intConstant(int64_t value) { return constant(Scalar::ofInteger(ScalarKind::Int32, value)); }
    Inst* uintConstant(int64_t value) { return constant(Scalar::ofInteger(ScalarKind::UInt32, value)); }
    /// `value` in every component of a scalar, a vector or a matrix.
    Inst* number(const Type* type, double value);
    /// A Constant for a scalar, and otherwise a Zero.
    Inst* zero(const Type* type);
    Inst* undefined(const Type* type);
    Inst* string(Name text);
    /// A Construct with one constant for each part, or a Splat of one.
    Inst* aggregate(Op op, const Type* type, Insts parts);

    Inst* addGlobal(Name name, const Type* valueType, AddressSpace space, Inst* initial = nullptr);
    /// With an empty body.
    Function* addFunction(Name name, const Type* result);
    /// `type` is a pointer unless the direction is `In`.
    Inst* addParameter(Function* function, Name name, const Type* type, Direction direction = Direction::In);
    /// The one function, bodiless until differentiation, that stands for `fwd_diff(primal)` or `bwd_diff(primal)`.
    /// Its parameters follow from the primal's by the language's rules.
    Function* derivative(Function* primal, Derivation derivation);

    /// In no region yet. `Builder` is the usual way.
    Inst* makeInst(Op op, const Type* type, Insts operands = {}, size_t regionCount = 0);
    Region* makeRegion(Inst* owner = nullptr);
    void setOperands(Inst* inst, Insts operands);
    void annotate(Inst* inst, Annotation annotation);
    /// One more than the largest `Inst::id`.
    uint32_t instCount() const { return nextId_; }
    Arena& arena() { return arena_; }

private:
    struct Tables;
    const Type* intern(const Type& type);
    Inst* internConstant(Op op, const Type* type, Scalar value, Name text, Insts parts);

    Arena arena_;
    std::unique_ptr<Tables> tables_;
    uint32_t nextId_ = 0;
};

/// The functions that `roots` reach by calls, callees first. With `throughRules`, also by rules and derivations.
std::vector<Function*> reachableFunctions(std::span<Function* const> roots, bool throughRules = false);

}  // namespace slanglens::ir
