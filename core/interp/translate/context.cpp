#include "interp/translate/context.h"

namespace slanglens::interp {

using namespace ir;

Context::Context(Code& into, Module& owner)
    : code(into),
      module(owner),
      shapes(into.options.doublePrecision),
      out(into),
      numbers(out, shapes),
      places(into, out, shapes, numbers, owner.matrixLayout),
      parameters(into, owner, shapes) {}

void Context::define(const Inst* inst, Value value) {
    if (!value.copy && indexed.contains(inst))
        places.store(value.copy.emplace(places.declare(inst->type)), inst->type, value.rows);
    values_[inst] = std::move(value);
}

const Value& Context::valueOf(const Inst* inst) {
    if (const auto found = values_.find(inst); found != values_.end()) return found->second;
    if (!isConstant(inst))
        throw InternalError(fmt::format("a use of {} before its definition", opName(inst->op)), inst->range);
    const std::vector<Cell> cells = cellsOf(inst);
    Rows rows;
    for (const ScalarKind kind : kindsOf(inst->type)) rows.push_back(out.constant(cells.at(rows.size()), isWide(kind)));
    return values_[inst] = {std::move(rows)};
}

const Rows& Context::rowsOf(const Inst* inst) {
    const Value& value = valueOf(inst);
    if (!value.place || !value.rows.empty()) return value.rows;
    const Type* target = inst->type->element;
    if (shapes.leavesOf(target, value.place->placement) !=
        shapes.leavesOf(target, places.placementBehind(target, inst->type->space)))
        out.stop("a pointer that is kept as data, and leads to memory with another layout than its type says");
    return addresses_.emplace_back(Rows{places.toPointer(*value.place)});
}

Row Context::addressOf(const Inst* pointer) {
    const Value& value = valueOf(pointer);
    return value.rows.empty() ? places.toPointer(*value.place) : value.rows[0];
}

Number Context::numberOf(const Inst* inst, size_t component) {
    if (inst->type->is(TypeKind::Pointer)) return {addressOf(inst), ScalarKind::UInt64};
    const Rows& rows = rowsOf(inst);
    return {rows.at(rows.size() == 1 ? 0 : component), componentKind(inst->type)};
}

Place Context::placeOf(const Inst* pointer) {
    const Value& value = valueOf(pointer);
    return value.place ? *value.place : places.fromPointer(value.rows.at(0), pointer->type);
}

ScalarKind Context::componentKind(const Type* type) const {
    if (type->isNumeric()) return shapes.computedAs(type->scalar);
    if (type->is(OpaqueKind::CoopVec) || type->is(OpaqueKind::Atomic)) return componentKind(type->element);
    return type->is(TypeKind::Pointer) || type->is(OpaqueKind::DescriptorHandle) ? ScalarKind::UInt64
                                                                                 : ScalarKind::UInt32;
}

std::vector<ScalarKind> Context::kindsOf(const Type* type) {
    std::vector<ScalarKind> kinds;
    for (const Leaf& leaf : shapes.leavesOf(type)) kinds.push_back(shapes.computedAs(leaf.kind));
    return kinds;
}

Rows Context::zeros(const Type* type) {
    Rows rows;
    for (const ScalarKind kind : kindsOf(type)) rows.push_back(out.constant(0, isWide(kind)));
    return rows;
}

Value Context::refuse(const Inst* inst, const std::string& what) {
    out.stop(what);
    return {zeros(inst->type)};
}

void Context::addCells(const Inst* constant, std::vector<Cell>& cells) {
    const size_t start = cells.size();
    const size_t end = start + shapes.leafCount(constant->type);
    if (constant->op == Op::Constant) cells.push_back(cellOf(convert(constant->value, componentKind(constant->type))));
    if (constant->op == Op::String) cells.push_back(out.text(constant->name.str()));
    for (const Inst* part : constant->operands()) addCells(part, cells);
    for (size_t at = start; constant->op == Op::Splat && cells.size() < end; ++at) cells.push_back(cells[at]);
    cells.resize(end);
}

std::vector<Cell> Context::cellsOf(const Inst* constant) {
    std::vector<Cell> cells;
    addCells(constant, cells);
    return cells;
}

Place Context::tableOf(const Inst* constant) {
    if (!tables_.contains(constant)) {
        tables_[constant] =
            parameters.addResource(Resource::Kind::Table, {.type = constant->type, .element = constant->type});
        code.resources.back().image = cellsOf(constant);
    }
    return places.start(tables_.at(constant));
}

Place Context::addLocal(const Inst* variable, Resource::Kind kind, Port::Source source) {
    const Type* type = variable->type->element;
    const uint32_t resource = parameters.addResource(
        kind,
        {.name = variable->name.str(), .type = type, .element = type, .isWritable = true, .range = variable->range},
        places.placementBehind(type, AddressSpace::Function));
    Place place = places.start(resource);
    const Number stride = numbers.integer(code.resources[resource].stride);
    place.offset = numbers.apply(Op::Multiply, {port(source)[0], ScalarKind::UInt32}, stride).row;
    return place;
}

Rows Context::port(Port::Source source, SystemValue value) {
    for (const Port& known : code.ports) {
        if (known.source == source && known.value == value) return known.rows;
    }
    Port added{source, value};
    const uint32_t count = source == Port::Source::System       ? infoOf(value).components
                           : source == Port::Source::Coordinate ? 2
                                                                : 1;
    while (added.rows.size() < count) added.rows.push_back(out.addRows(1, true));
    return code.ports.emplace_back(std::move(added)).rows;
}

}  // namespace slanglens::interp
