#include "ir/module.h"

#include <algorithm>
#include <array>

#include "base/cancellation.h"
#include "base/diagnostic.h"
#include "base/hash.h"
#include "ir/too_large.h"

namespace slanglens::ir {
namespace {

constexpr size_t cacheLine = 64;

struct TypeHash {
    size_t operator()(const Type* type) const {
        size_t hash = hashCombine(hashPointer(type->element),
                                  static_cast<uint64_t>(type->kind) << 8 | static_cast<uint64_t>(type->scalar));
        hash = hashCombine(hash, static_cast<uint64_t>(type->space) << 8 | static_cast<uint64_t>(type->opaque));
        return hashCombine(hash, type->count);
    }
};

struct TypeEqual {
    bool operator()(const Type* a, const Type* b) const {
        return a->kind == b->kind && a->scalar == b->scalar && a->space == b->space && a->opaque == b->opaque &&
               a->count == b->count && a->columns == b->columns && a->element == b->element && a->length == b->length &&
               a->arguments == b->arguments && a->name == b->name && a->known == b->known;
    }
};

struct ConstantKey {
    Op op;
    const Type* type;
    Scalar value;
    Name text;
    std::vector<Inst*> parts;
    bool operator==(const ConstantKey&) const = default;
};

struct ConstantHash {
    size_t operator()(const ConstantKey& key) const {
        size_t hash = hashCombine(hashPointer(key.type) + key.text.hash(), static_cast<uint64_t>(key.value.payload));
        for (const Inst* part : key.parts) hash = hashCombine(hash, part->id);
        return hash;
    }
};

ScalarKind withoutPointerSize(ScalarKind kind) {
    if (kind == ScalarKind::IntPtr) return ScalarKind::Int64;
    return kind == ScalarKind::UIntPtr ? ScalarKind::UInt64 : kind;
}

bool isZero(const Inst* inst) { return inst->op == Op::Zero || (inst->op == Op::Constant && inst->value.payload == 0); }

void visitFunction(Function* function, bool throughRules, HashSet<Function*>& seen, std::vector<Function*>& order) {
    if (function == nullptr || !seen.insert(function).second) return;
    for (const Inst* inst : instsOfBody(function->body)) {
        if (inst->callee != nullptr) visitFunction(inst->callee, throughRules, seen, order);
    }
    visitFunction(function->patchConstants, throughRules, seen, order);
    if (throughRules) {
        for (Function* other :
             {function->primal, function->forwardRule, function->backwardRule, function->primalSubstitute}) {
            visitFunction(other, throughRules, seen, order);
        }
    }
    order.push_back(function);
}

}  // namespace

struct Module::Tables {
    /// Apart from their instructions, so that several share a cache line.
    Arena operands;
    const Type* voidType = nullptr;
    std::array<const Type*, scalarKindCount> scalars{};
    tsl::robin_set<const Type*, TypeHash, TypeEqual> types;
    HashMap<const Type*, const Type*> pairs;
    HashMap<ConstantKey, Inst*, ConstantHash> constants;
    std::array<HashMap<Function*, Function*>, 3> derivatives;
};

Module::Module() : tables_(std::make_unique<Tables>()) {
    tables_->voidType = intern({.kind = TypeKind::Void});
    for (size_t index = 0; index < scalarKindCount; ++index) {
        tables_->scalars[index] =
            intern({.kind = TypeKind::Scalar, .scalar = withoutPointerSize(static_cast<ScalarKind>(index))});
    }
}

Module::~Module() = default;

const Type* Module::intern(const Type& type) {
    if (const auto found = tables_->types.find(&type); found != tables_->types.end()) return *found;
    return *tables_->types.insert(arena_.make<Type>(type)).first;
}

const Type* Module::voidType() { return tables_->voidType; }

const Type* Module::stringType() { return intern({.kind = TypeKind::String}); }

const Type* Module::scalarType(ScalarKind kind) { return tables_->scalars[static_cast<size_t>(kind)]; }

const Type* Module::vectorType(ScalarKind kind, uint32_t count) {
    // Passes take a vector apart into an instruction for each component.
    if (count > instLimit) throw TooLarge();
    const Type* element = scalarType(kind);
    if (count == 1) return element;
    return intern({.kind = TypeKind::Vector, .scalar = element->scalar, .count = count, .element = element});
}

const Type* Module::matrixType(ScalarKind kind, uint32_t rows, uint32_t columns) {
    if (uint64_t{rows} * columns > instLimit) throw TooLarge();
    const Type* row = vectorType(kind, columns);
    return intern({.kind = TypeKind::Matrix, .scalar = row->scalar, .count = rows, .columns = columns, .element = row});
}

const Type* Module::arrayType(const Type* element, uint32_t count, Inst* length) {
    return intern({.kind = TypeKind::Array, .count = count, .element = element, .length = length});
}

const Type* Module::pointerType(const Type* target, AddressSpace space) {
    return intern({.kind = TypeKind::Pointer, .space = space, .element = target});
}

const Type* Module::opaqueType(OpaqueKind kind, const Type* element, std::vector<int64_t> arguments, Name name,
                               KnownType known) {
    return intern({.kind = TypeKind::Opaque,
                   .opaque = kind,
                   .known = known,
                   .element = element,
                   .arguments = std::move(arguments),
                   .name = name});
}

Type* Module::makeStruct(Name name) { return arena_.make<Type>(Type{.kind = TypeKind::Struct, .name = name}); }

const Type* Module::withScalar(const Type* shape, ScalarKind kind) {
    if (shape->is(TypeKind::Matrix)) return matrixType(kind, shape->count, shape->columns);
    return shape->is(TypeKind::Vector) ? vectorType(kind, shape->count) : scalarType(kind);
}

const Type* Module::differentialOf(const Type* type) {
    if (type->hasFloats()) return type;
    if (type->is(OpaqueKind::CoopVec) && type->element->hasFloats()) return type;
    if (!type->is(TypeKind::Array)) return type->differential;
    const Type* element = differentialOf(type->element);
    return element != nullptr ? arrayType(element, type->count, type->length) : nullptr;
}

bool Module::dropsDerivative(const Type* type, size_t field) {
    return awaitsDifferentiation && type->is(TypeKind::Struct) && type->fields[field].derivative < 0 &&
           differentialOf(type->fields[field].type) != nullptr;
}

const Type* Module::pairOf(const Type* type) {
    if (const auto found = tables_->pairs.find(type); found != tables_->pairs.end()) return found->second;
    const Type* differential = differentialOf(type);
    if (differential == nullptr)
        throw InternalError(fmt::format("a pair of {}, which has no differential", toString(type)));
    const Type* inner = type;
    while (inner->is(TypeKind::Array)) inner = inner->element;
    Type* pair = makeStruct(
        Name(fmt::format("Differential{}Pair<{}>", inner->isDifferentiablePointer ? "Ptr" : "", toString(type))));
    tables_->pairs.emplace(type, pair);
    pair->isPair = true;
    pair->isDifferentiablePointer = inner->isDifferentiablePointer;
    pair->fields = {{.name = Name("p"), .type = type}, {.name = Name("d"), .type = differential}};
    if (differentialOf(differential) != nullptr) {
        pair->differential = pairOf(differential);
        pair->fields[0].derivative = 0;
        pair->fields[1].derivative = 1;
    }
    return pair;
}

Inst* Module::internConstant(Op op, const Type* type, Scalar value, Name text, Insts parts) {
    Inst*& inst = tables_->constants[{op, type, value, text, {parts.begin(), parts.end()}}];
    if (inst == nullptr) {
        inst = makeInst(op, type, parts);
        inst->value = value;
        inst->name = text;
    }
    return inst;
}

Inst* Module::constant(Scalar value) {
    value.kind = withoutPointerSize(value.kind);
    return internConstant(Op::Constant, scalarType(value.kind), value, {}, {});
}

Inst* Module::number(const Type* type, double value) {
    Inst* component = constant(Scalar::ofReal(type->scalar, value));
    return type->is(TypeKind::Scalar) ? component : aggregate(Op::Splat, type, {&component, 1});
}

Inst* Module::zero(const Type* type) {
    return type->is(TypeKind::Scalar) ? constant({type->scalar, 0}) : internConstant(Op::Zero, type, {}, {}, {});
}

Inst* Module::undefined(const Type* type) { return internConstant(Op::Undefined, type, {}, {}, {}); }

Inst* Module::string(Name text) { return internConstant(Op::String, stringType(), {}, text, {}); }

Inst* Module::aggregate(Op op, const Type* type, Insts parts) {
    if (std::all_of(parts.begin(), parts.end(), isZero)) return zero(type);
    const bool isUniform = std::all_of(parts.begin(), parts.end(), [&](const Inst* part) { return part == parts[0]; });
    if (isUniform && type->is(TypeKind::Vector)) return internConstant(Op::Splat, type, {}, {}, parts.first(1));
    return internConstant(op, type, {}, {}, parts);
}

Inst* Module::addGlobal(Name name, const Type* valueType, AddressSpace space, Inst* initial) {
    Inst* global = makeInst(Op::Global, pointerType(valueType, space), {&initial, initial != nullptr ? 1U : 0U});
    global->name = name;
    return globals.emplace_back(global);
}

Function* Module::addFunction(Name name, const Type* result) {
    auto* function = arena_.make<Function>();
    function->name = name;
    function->result = result;
    function->body = makeRegion();
    return functions.emplace_back(function);
}

Inst* Module::addParameter(Function* function, Name name, const Type* type, Direction direction) {
    Inst* parameter = makeInst(Op::Parameter, type);
    parameter->name = name;
    parameter->direction = direction;
    parameter->range = function->range;
    parameter->immediate = static_cast<int64_t>(function->parameters.size());
    return function->parameters.emplace_back(parameter);
}

Function* Module::derivative(Function* primal, Derivation derivation) {
    Function*& known = tables_->derivatives[static_cast<size_t>(derivation)][primal];
    if (known != nullptr) return known;
    const bool isForward = derivation == Derivation::Forward;
    Function* function = known =
        addFunction(Name(fmt::format("{}_diff({})", isForward ? "fwd" : "bwd", primal->name)), voidType());
    function->body = nullptr;
    function->range = primal->range;
    function->isBuiltin = primal->isBuiltin;
    function->isDifferentiable = true;
    function->derivation = derivation;
    function->primal = primal;

    const auto add = [&](const Inst* from, const Type* type, Direction direction, bool isDifferentiable) {
        const AddressSpace space = from->direction == Direction::In ? AddressSpace::Function : from->type->space;
        Inst* parameter =
            addParameter(function, from->name, direction == Direction::In ? type : pointerType(type, space), direction);
        parameter->range = from->range;
        parameter->isDifferentiable = isDifferentiable && differentialOf(type) != nullptr;
    };
    for (const Inst* parameter : primal->parameters) {
        const Direction direction = parameter->direction;
        const Type* type = direction == Direction::In ? parameter->type : parameter->type->element;
        if (!parameter->isDifferentiable || differentialOf(type) == nullptr) {
            // The backward derivative gives no primal results.
            if (isForward || direction == Direction::Ref)
                add(parameter, type, direction, false);
            else if (direction != Direction::Out)
                add(parameter, type, Direction::In, false);
        } else if (isForward) {
            add(parameter, pairOf(type), direction, true);
        } else if (pairOf(type)->isDifferentiablePointer) {
            if (direction != Direction::Out) add(parameter, pairOf(type), Direction::In, true);
        } else if (direction == Direction::Out) {
            add(parameter, differentialOf(type), Direction::In, true);
        } else {
            add(parameter, pairOf(type), Direction::InOut, true);
        }
    }

    const Type* resultDifferential = primal->isResultDifferentiable ? differentialOf(primal->result) : nullptr;
    if (isForward) {
        function->result = resultDifferential != nullptr ? pairOf(primal->result) : primal->result;
        function->isResultDifferentiable = resultDifferential != nullptr;
    } else if (resultDifferential != nullptr && !pairOf(primal->result)->isDifferentiablePointer) {
        addParameter(function, Name("dResult"), resultDifferential)->isDifferentiable = true;
    }
    return function;
}

Inst* Module::makeInst(Op op, const Type* type, Insts operands, size_t regionCount) {
    if (nextId_ >= instLimit) throw TooLarge();
    // A module lives for one request, so nothing that lasts is left half built.
    checkCancelled();
    static_assert(std::is_trivially_destructible_v<Inst>);
    auto* inst = new (arena_.allocate(sizeof(Inst), cacheLine)) Inst();
    inst->op = op;
    inst->id = nextId_++;
    inst->type = type;
    setOperands(inst, operands);
    if (regionCount > 0) {
        inst->regions = arena_.copy(std::vector<Region*>(regionCount));
        for (Region*& region : inst->regions) region = makeRegion(inst);
    }
    return inst;
}

Region* Module::makeRegion(Inst* owner) {
    std::vector<Inst*>* listing = owner == nullptr ? arena_.make<std::vector<Inst*>>() : nullptr;
    return arena_.make<Region>(Region{.owner = owner, .listing = listing});
}

void Module::setOperands(Inst* inst, Insts operands) {
    if (std::find(operands.begin(), operands.end(), nullptr) != operands.end()) {
        throw InternalError(fmt::format("a missing operand of {}", opName(inst->op)), inst->range);
    }
    inst->operands_ = tables_->operands.copy(operands);
    if (inst->parent != nullptr) inst->parent->markChanged();
}

void Module::annotate(Inst* inst, Annotation annotation) {
    auto* annotations = arena_.make<Annotations>(inst->annotations != nullptr ? *inst->annotations : Annotations());
    annotations->push_back(std::move(annotation));
    inst->annotations = annotations;
}

std::vector<Function*> reachableFunctions(std::span<Function* const> roots, bool throughRules) {
    HashSet<Function*> seen;
    std::vector<Function*> order;
    for (Function* root : roots) visitFunction(root, throughRules, seen, order);
    return order;
}

}  // namespace slanglens::ir
