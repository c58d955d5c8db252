// Converts between the types that code computes with and the ones that memory holds.
#include <algorithm>
#include <map>
#include <tuple>

#include "base/target_info.h"
#include "legalize/rewrite.h"
#include "opt/passes.h"

namespace slanglens::legalize {
namespace {

using ir::AddressSpace;
using ir::Builder;
using ir::Inst;
using ir::Op;
using ir::Type;
using ir::TypeKind;
using layout::Rules;

/// Longer arrays are converted by a loop.
constexpr uint32_t longestUnrolledArray = 16;

struct Memory {
    Rules rules = Rules::Std430;
    MatrixLayout order = MatrixLayout::ColumnMajor;

    Memory of(const ir::Field& field) const { return {rules, layout::matricesOf(field, order)}; }
};

bool isPackedAlready(const Type* type, MatrixLayout order) {
    const layout::TypeLayout plain = layout::layoutOf(type, Rules::Metal, order);
    const layout::TypeLayout packed = layout::layoutOf(type, Rules::C, order);
    if (plain.size != packed.size || plain.offsets != packed.offsets) return false;
    if (type->is(TypeKind::Array)) return isPackedAlready(type->element, order);
    return std::all_of(type->fields.begin(), type->fields.end(), [&](const ir::Field& field) {
        return isPackedAlready(field.type, layout::matricesOf(field, order));
    });
}

Inst* converted(Builder& builder, Inst* value, const Type* type) {
    return value->type == type ? value : builder.emit(Op::Convert, type, {value});
}

/// The stored form of each type. It leaves the targets of pointers as they are.
class StorageTypes {
public:
    StorageTypes(ir::Module& module, const StorageOptions& options) : module_(module), options_(options) {}

    bool isUnpacked(const Type* type, Memory memory) const {
        return type->is(TypeKind::Matrix) && options_.matrices && options_.matrices(type, memory.order, memory.rules);
    }
    bool isTransposed(const Type* type, Memory memory) const {
        return isUnpacked(type, memory) && memory.order == MatrixLayout::ColumnMajor;
    }

    const Type* of(const Type* type, Memory memory) {
        if (isUnpacked(type, memory)) {
            const bool byColumn = memory.order == MatrixLayout::ColumnMajor;
            const Type* line = module_.vectorType(type->scalar, byColumn ? type->count : type->columns);
            return of(module_.arrayType(line, byColumn ? type->columns : type->count), memory);
        }
        if (type->is(TypeKind::Vector) && memory.rules == Rules::C &&
            infoOf(module_.target).uses(TargetInfo::Api::Metal))
            return packed(type);
        if (type->isNumeric()) {
            if (type->scalar != ScalarKind::Bool || !options_.bools) return type;
            return module_.withScalar(type, memory.rules == Rules::C ? ScalarKind::UInt8 : ScalarKind::UInt32);
        }
        if (type->is(TypeKind::Array)) {
            return module_.arrayType(widened(of(type->element, memory), memory), type->count, type->length);
        }
        return type->is(TypeKind::Struct) ? ofStruct(type, memory) : type;
    }

private:
    /// Metal's vector with the alignment of its components: a type of its own.
    const Type* packed(const Type* vector) {
        if (vector->is(KnownType::PackedVector)) return vector;
        const Type*& known = structs_[{vector, Rules::C, MatrixLayout::Default}];
        if (known != nullptr) return known;
        Type* made = module_.makeStruct({});
        *made = *vector;
        made->known = KnownType::PackedVector;
        return known = made;
    }

    const Type* widened(const Type* element, Memory memory) {
        const bool isShort = (element->is(TypeKind::Scalar) || element->is(TypeKind::Vector)) && element->count < 3;
        const bool widens = options_.widenElements && memory.rules == Rules::Std140 && isShort;
        return widens && bitWidth(element->scalar) == 32 ? module_.vectorType(element->scalar, 4) : element;
    }

    const Type* ofStruct(const Type* type, Memory memory) {
        const std::tuple key{type, memory.rules, memory.order};
        if (const auto known = structs_.find(key); known != structs_.end()) return known->second;
        std::vector<ir::Field> fields = type->fields;
        bool changed = false;
        for (ir::Field& field : fields) {
            const Type* stored = of(field.type, memory.of(field));
            changed = changed || stored != field.type;
            field.type = stored;
        }
        if (!changed) return structs_[key] = type;
        Type* stored = module_.makeStruct(Name(type->name.str() + "_stored"));
        stored->range = type->range;
        stored->fields = std::move(fields);
        return structs_[key] = stored;
    }

    ir::Module& module_;
    const StorageOptions& options_;
    std::map<std::tuple<const Type*, Rules, MatrixLayout>, const Type*> structs_;
};

/// What a pointer into memory stands for.
struct Place {
    /// Points to the stored form; for a row of a transposed matrix, to the whole matrix.
    Inst* address = nullptr;
    const Type* logical = nullptr;
    Memory memory;
    Inst* row = nullptr;
};

class StorageLowering {
public:
    StorageLowering(ir::Module& module, const StorageOptions& options)
        : module_(module), options_(options), types_(module, options) {}

    void run() {
        for (ir::Function* function : definedFunctions(module_)) {
            places_.clear();
            for (Inst* inst : ir::allInsts(function->body)) visit(inst);
        }
        opt::removeDeadCode(module_);
        // Only now do the buffers and pointers themselves change type, wherever they are held.

        TypeMap holders(module_, [&](const Type* type) -> const Type* {
            if (!holdsMemory(type)) return nullptr;
            const Type* stored = types_.of(type->element, memoryOf(type));
            if (stored == type->element) return nullptr;
            if (type->is(TypeKind::Pointer)) return module_.pointerType(stored, type->space);
            return module_.opaqueType(type->opaque, stored, type->arguments, type->name);
        });

        holders.applyToModule();
    }

private:
    static bool holdsMemory(const Type* type) {
        if (type->is(TypeKind::Pointer)) return type->space == AddressSpace::Device;
        return layout::isStructuredBuffer(type) || layout::isParameterGroup(type);
    }

    Memory memoryOf(const Type* holder) const {
        const Memory memory{layout::rulesFor(holder, module_.target, options_.layout), module_.matrixLayout};
        // Where packing would move nothing, a buffer in Metal keeps the plain types.
        if (infoOf(module_.target).uses(TargetInfo::Api::Metal) && layout::isStructuredBuffer(holder) &&
            isPackedAlready(holder->element, memory.order))
            return {Rules::Metal, memory.order};
        return memory;
    }

    bool differs(const Type* type, Memory memory) { return types_.of(type, memory) != type; }

    /// Null unless the pointer's target is stored in another form.
    std::optional<Place> placeOf(Inst* pointer) {
        if (const auto known = places_.find(pointer); known != places_.end()) return known->second;
        if (!pointer->type->is(TypeKind::Pointer) || !holdsMemory(pointer->type)) return std::nullopt;
        const Place place{pointer, pointer->type->element, memoryOf(pointer->type)};
        return differs(place.logical, place.memory) ? std::optional(place) : std::nullopt;
    }

    /// A device pointer still has its logical type here, so the types of steps are worked out from the place.
    Inst* stepTo(Builder& builder, Inst* address, const Type* stored, Inst* index, int64_t field = 0) {
        const Type* type = module_.pointerType(stored->part(static_cast<size_t>(field)), address->type->space);
        if (index == nullptr) return builder.emit(Op::FieldAddress, type, {address}, field);
        return builder.emit(Op::ElementAddress, type, {address, index});
    }

    const Type* storedType(const Place& place) {
        const bool isLogical = place.address->type->element == place.logical;
        return isLogical ? types_.of(place.logical, place.memory) : place.address->type->element;
    }

    Place fieldOf(Builder& builder, const Place& place, int64_t index) {
        const ir::Field& field = place.logical->fields[static_cast<size_t>(index)];
        return {stepTo(builder, place.address, storedType(place), nullptr, index), field.type, place.memory.of(field)};
    }

    Place elementOf(Builder& builder, const Place& place, Inst* index) {
        const Type* element = place.logical->element;
        const Type* stored = storedType(place);
        if (place.row != nullptr) {
            Inst* column = stepTo(builder, place.address, stored, index);
            const bool isVector = column->type->element->is(TypeKind::Vector);
            return {isVector ? builder.elementAddress(column, place.row) : column, element, place.memory};
        }
        if (types_.isTransposed(place.logical, place.memory)) {
            Inst* matrix = place.address;
            if (matrix->type->element != stored) matrix = retyped(builder, matrix, stored);
            const Place row{matrix, element, place.memory, index};
            if (element->is(TypeKind::Vector)) return row;
            Place only = elementOf(builder, row, module_.intConstant(0));
            only.logical = element;
            return only;
        }
        Inst* address = stepTo(builder, place.address, stored, index);
        if (element->is(TypeKind::Scalar) && address->type->element->is(TypeKind::Vector)) {
            address = builder.partAddress(address, 0);
        }
        return {address, element, place.memory};
    }

    /// The same device pointer, under the type that it is going to have.
    Inst* retyped(Builder& builder, Inst* pointer, const Type* stored) {
        return builder.emit(Op::Offset, module_.pointerType(stored, pointer->type->space),
                            {pointer, module_.intConstant(0)});
    }

    Place partOf(Builder& builder, const Place& place, uint32_t index) {
        return place.logical->is(TypeKind::Struct) ? fieldOf(builder, place, index)
                                                   : elementOf(builder, place, module_.intConstant(index));
    }

    /// Whether one load or store, with at most a conversion of its components, does it.
    bool isDirect(const Place& place) {
        if (place.row != nullptr) return false;
        const Type* stored = storedType(place);
        return stored == place.logical ||
               (stored->kind == place.logical->kind && stored->isNumeric() && stored->count == place.logical->count);
    }

    /// A matrix that is stored by columns moves as its transpose, which every target can compute.
    bool hasWholeColumns(const Place& place) {
        const Type* type = place.logical;
        return types_.isTransposed(type, place.memory) && type->hasFloats() && type->count > 1 && type->columns > 1;
    }

    Place columnOf(Builder& builder, const Place& matrix, uint32_t index) {
        return {stepTo(builder, matrix.address, storedType(matrix), module_.intConstant(index)),
                module_.vectorType(matrix.logical->scalar, matrix.logical->count), matrix.memory};
    }

    static bool isLong(const Type* type) { return type->is(TypeKind::Array) && type->count > longestUnrolledArray; }

    Inst* load(Builder& builder, const Place& place) {
        const Type* type = place.logical;
        if (isDirect(place))
            return converted(builder, builder.emit(Op::Load, storedType(place), {place.address}), type);
        if (hasWholeColumns(place)) {
            std::vector<Inst*> columns;
            for (uint32_t index = 0; index < type->columns; ++index)
                columns.push_back(load(builder, columnOf(builder, place, index)));
            const Type* transposed = module_.matrixType(type->scalar, type->columns, type->count);
            return builder.emit(Op::Transpose, type, {builder.construct(transposed, columns)});
        }
        if (isLong(type)) {
            Inst* copy = builder.variable(type);
            countUpTo(builder, module_.intConstant(0), type->count, 1, [&](Builder& inner, Inst* index) {
                inner.store(inner.elementAddress(copy, index), load(inner, elementOf(inner, place, index)));
            });
            return builder.load(copy);
        }
        std::vector<Inst*> parts;
        for (uint32_t index = 0; index < type->partCount(); ++index)
            parts.push_back(load(builder, partOf(builder, place, index)));
        return builder.construct(type, parts);
    }

    void store(Builder& builder, const Place& place, Inst* value) {
        const Type* type = place.logical;
        if (isDirect(place)) {
            builder.store(place.address, converted(builder, value, storedType(place)));
        } else if (hasWholeColumns(place)) {
            Inst* columns =
                builder.emit(Op::Transpose, module_.matrixType(type->scalar, type->columns, type->count), {value});
            for (uint32_t index = 0; index < type->columns; ++index)
                store(builder, columnOf(builder, place, index), builder.part(columns, index));
        } else if (isLong(type)) {
            countUpTo(builder, module_.intConstant(0), type->count, 1, [&](Builder& inner, Inst* index) {
                store(inner, elementOf(inner, place, index), inner.element(value, index));
            });
        } else {
            for (uint32_t index = 0; index < type->partCount(); ++index) {
                store(builder, partOf(builder, place, index), builder.part(value, index));
            }
        }
    }

    void reach(Inst* inst, const Place& place) {
        if (place.row == nullptr && storedType(place) == place.logical) return inst->replaceWith(place.address);
        places_[inst] = place;
    }

    void enterBuffer(Builder& builder, Inst* inst) {
        const Type* buffer = inst->operand(0)->type;
        if (!holdsMemory(buffer) || !differs(buffer->element, memoryOf(buffer))) return;
        const Type* pointer = module_.pointerType(types_.of(buffer->element, memoryOf(buffer)), inst->type->space);
        reach(inst, {builder.emit(inst->op, pointer, inst->operands()), buffer->element, memoryOf(buffer)});
    }

    /// A callee that takes the logical type works on a copy.
    void passCopies(Builder& builder, Inst* call) {
        Builder behind = after(module_, call);
        for (size_t index = 0; index < call->operandCount(); ++index) {
            const auto known = places_.find(call->operand(index));
            if (known == places_.end() || known->first->type->space == AddressSpace::Device) continue;
            const Place place = known->second;
            Inst* copy = builder.variableWith(load(builder, place));
            if (call->operand(index)->type->space != AddressSpace::Uniform) store(behind, place, behind.load(copy));
            call->setOperand(index, copy);
        }
    }

    void visit(Inst* inst) {
        Builder builder(module_, inst);
        if (inst->op == Op::BufferElement || inst->op == Op::BufferContents) return enterBuffer(builder, inst);
        if (inst->op == Op::Call) passCopies(builder, inst);
        const std::optional<Place> place = inst->operandCount() != 0 ? placeOf(inst->operand(0)) : std::nullopt;
        if (place && inst->op == Op::FieldAddress) return reach(inst, fieldOf(builder, *place, inst->immediate));
        if (place && inst->op == Op::ElementAddress) return reach(inst, elementOf(builder, *place, inst->operand(1)));
        if (place && inst->op == Op::Load) return inst->replaceWith(load(builder, *place));
        for (size_t index = 0; index < inst->operandCount(); ++index) {
            const auto known = places_.find(inst->operand(index));
            if (known != places_.end()) inst->setOperand(index, known->second.address);
        }
        if (place && inst->op == Op::Store) {
            store(builder, *place, inst->operand(1));
            inst->remove();
        }
    }

    ir::Module& module_;
    const StorageOptions& options_;
    StorageTypes types_;
    HashMap<Inst*, Place> places_;
};

}  // namespace

void lowerStorageTypes(ir::Module& module, const StorageOptions& options) { StorageLowering(module, options).run(); }

}  // namespace slanglens::legalize
