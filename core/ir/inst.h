// Instructions and the regions that hold them. Values are SSA; what changes across regions lives in a Variable.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ir/op.h"
#include "ir/type.h"

namespace slanglens::ir {

struct Region;

/// The optional operands of texture instructions, which come in this order.
enum TextureOperand : uint16_t {
    textureCompare = 1,
    textureBias = 2,
    textureLevel = 4,
    textureGradient = 8,  ///< two operands
    textureOffset = 16,
    textureOffsets = 32,  ///< four operands
    textureMinLevel = 64,
    textureSampleIndex = 128,
    textureComponent = 256,  ///< the constant channel of a gather
};
enum BarrierFlag : uint8_t { barrierSync = 1, barrierGroupMemory = 2, barrierDeviceMemory = 4, barrierWave = 8 };
/// The last three serve bools too.
enum class WaveOperation : uint8_t { Sum, Product, Min, Max, And, Or, Xor };

enum class Direction : uint8_t { In, Out, InOut, Ref };

/// A piece of a SpirvAsm instruction, as in `syntax::AsmOperand`. A template has one Type piece for each generic
/// type argument of its function.
struct AsmPiece {
    enum class Kind : uint8_t {
        Word,
        Id,
        Integer,
        String,
        Operand,
        Type,
        Equals,
        Colon,
        Bar,
        LeftParen,
        RightParen,
        Semicolon
    };
    Kind kind = Kind::Word;
    Name text;
    /// An Integer's value, or an Operand's index.
    int64_t value = 0;
    const Type* type = nullptr;
};

using Insts = std::span<Inst* const>;

/// Instructions belong to their module's arena, so a pointer stays valid after `remove`.
///
/// Most passes look at each instruction only to pass it by, so what they read comes first, in one cache line.
struct Inst {
    Op op = Op::Undefined;
    /// A Parameter's.
    Direction direction = Direction::In;
    /// A Parameter whose type has a differential and that is not `no_diff`.
    bool isDifferentiable = false;
    /// Unique in the module, and increasing.
    uint32_t id = 0;
    /// Void when it gives no value.
    const Type* type = nullptr;
    /// Null for a value outside functions, for a Parameter, and after `remove`.
    Region* parent = nullptr;
    Inst* next = nullptr;
    Function* callee = nullptr;

private:
    friend class Module;
    std::span<Inst*> operands_;
    Inst* replacement_ = nullptr;

public:
    Inst* previous = nullptr;
    Inst* target = nullptr;
    /// Only a Control instruction has any. After changing which, or their order, call `parent->markChanged`.
    std::span<Region*> regions;
    /// See `ops.def`. For a Loop it is the most iterations that it may run, or 0 when nothing says.
    int64_t immediate = 0;
    /// The source variable that it stands for, except where `ops.def` gives it another meaning.
    Name name;
    Scalar value;
    SourceRange range;
    std::span<const AsmPiece> assembly;
    /// Of a Global, a Parameter or a Variable; of a Loop, an If or a Switch, such as `unroll` and `ForceUnroll`.
    /// Null when it has none. Copies share them, so change them by `Module::annotate`.
    const Annotations* annotations = nullptr;

    size_t operandCount() const { return operands_.size(); }
    Inst* operand(size_t index) const { return operands_[index] = operands_[index]->resolved(); }
    Insts operands() const;
    void setOperand(size_t index, Inst* operand);

    /// Removes it, and makes every use, present or future, mean `other`. It takes constant time.
    void replaceWith(Inst* other);
    /// Itself, or what has replaced it.
    Inst* resolved();
    /// Takes it out of its region.
    void remove();

    const Annotation* annotation(AnnotationKind kind) const { return findAnnotation(annotations, kind); }
    bool has(AnnotationKind kind) const { return annotation(kind) != nullptr; }
    /// The Control instruction whose region holds it, or null.
    Inst* owner() const;
};

struct Region {
    /// Null for a function's body.
    Inst* owner = nullptr;
    Inst* first = nullptr;
    Inst* last = nullptr;
    /// A Switch's case.
    std::span<const int64_t> labels;
    bool isDefault = false;
    /// Nothing in it has come, gone, moved or had an operand set since `listing` of the function's body was made.
    mutable bool isListed = false;
    /// For a function's body: it had no dead code when `listing` was made.
    mutable bool wasAllLive = false;
    /// For a function's body, the last answer of `allInsts`. Following the links of a long one waits for memory at
    /// every step.
    std::vector<Inst*>* listing = nullptr;

    void markChanged() const;
    bool empty() const { return first == nullptr; }
    bool endsInExit() const { return last != nullptr && effectOf(last->op) == Effect::Exit; }
    /// Puts it before `position`, or at the end when that is null, taking it out of any region that it is in.
    void insert(Inst* inst, Inst* position = nullptr);

    /// The loop's body may remove or replace the current instruction. What it inserts next to it is not visited.
    struct Iterator {
        Inst* current;
        Inst* following;
        Inst* operator*() const { return current; }
        Iterator& operator++() {
            current = following;
            following = current != nullptr ? current->next : nullptr;
            return *this;
        }
        bool operator==(const Iterator& other) const { return current == other.current; }
    };
    Iterator begin() const { return {first, first != nullptr ? first->next : nullptr}; }
    static Iterator end() { return {nullptr, nullptr}; }
};

/// Every instruction in the region and those inside it, in order, an owner before its regions.
std::vector<Inst*> allInsts(const Region* region);
/// The same for a function's body, without a copy. It lasts until the body changes.
Insts instsOfBody(const Region* body);
/// Whether `inst` is somewhere in a region of `ancestor`.
bool isInside(const Inst* inst, const Inst* ancestor);
/// The Variable, Parameter, Global or other pointer that a chain of field and element addresses starts from.
Inst* rootOf(Inst* address);
std::optional<int64_t> constantInteger(const Inst* inst);
/// A Constant, a Zero, an Undefined, a String, or a Construct or a Splat outside functions.
bool isConstant(const Inst* inst);

std::vector<uint32_t> swizzleIndices(const Inst* swizzle);
int64_t packSwizzle(std::span<const uint32_t> indices);
/// An optional operand of a texture instruction (the first, where there are several), or null.
Inst* textureOperand(const Inst* inst, TextureOperand which);

}  // namespace slanglens::ir
