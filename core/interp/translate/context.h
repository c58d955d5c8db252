// What the parts of a translation share: the steps so far, and the rows behind each value of the IR.
#pragma once

#include <deque>
#include <functional>

#include "interp/translate/parameters.h"
#include "interp/translate/places.h"

namespace slanglens::interp {

/// A row for each leaf. A pointer may have a place instead, and then needs no row until it is used as data.
struct Value {
    Rows rows;
    std::optional<Place> place = {};
    /// A variable that holds the same, for an index that is not known before the run.
    std::optional<Place> copy = {};
};

class Context {
public:
    Context(Code& into, ir::Module& owner);

    Code& code;
    ir::Module& module;
    Shapes shapes;
    Assembler out;
    Numbers numbers;
    Places places;
    Parameters parameters;
    /// Each run of four lanes is a quad.
    bool hasQuads = false;
    bool drawsPixels = false;
    /// The values that get a `copy` where they are made, and not in each trip of a loop that indexes them.
    HashSet<const ir::Inst*> indexed;

    /// A function that is inlined again gives its instructions new values.
    void define(const ir::Inst* inst, Value value);
    const Value& valueOf(const ir::Inst* inst);
    const Rows& rowsOf(const ir::Inst* inst);
    Number numberOf(const ir::Inst* inst, size_t component = 0);
    Place placeOf(const ir::Inst* pointer);
    /// The number that a pointer is, whatever lies behind it.
    Row addressOf(const ir::Inst* pointer);

    /// As they are computed.
    ScalarKind componentKind(const ir::Type* type) const;
    std::vector<ScalarKind> kindsOf(const ir::Type* type);
    Rows zeros(const ir::Type* type);
    /// Ends a run that gets here, and gives a value to go on translating with.
    Value refuse(const ir::Inst* inst, const std::string& what);

    std::vector<Cell> cellsOf(const ir::Inst* constant);
    /// Memory that holds the constant.
    Place tableOf(const ir::Inst* constant);
    /// A variable in memory. `port` tells the threads or the groups of a batch apart.
    Place addLocal(const ir::Inst* variable, Resource::Kind kind, Port::Source port);
    /// The rows of the one port with this source and value.
    Rows port(Port::Source source, SystemValue value = SystemValue::None);

private:
    void addCells(const ir::Inst* constant, std::vector<Cell>& cells);

    std::unordered_map<const ir::Inst*, Value> values_;
    HashMap<const ir::Inst*, uint32_t> tables_;
    /// What `rowsOf` last gave for places. They hold only where they were made, so no value keeps them.
    std::deque<Rows> addresses_;
};

/// One function for each class of instruction that has no regions.
Value translateAggregate(Context& context, const ir::Inst* inst);
Value translateComputation(Context& context, const ir::Inst* inst);
Value translateAccess(Context& context, const ir::Inst* inst);
Value translateBuffer(Context& context, const ir::Inst* inst);
Value translateAtomic(Context& context, const ir::Inst* inst);
Value translateTexture(Context& context, const ir::Inst* inst);
Value translateWave(Context& context, const ir::Inst* inst);
/// Barriers, screen derivatives, `printf`, system values and code for one target.
Value translateStage(Context& context, const ir::Inst* inst);
Rows readSystemValue(Context& context, SystemValue value, const ir::Type* type);

/// Adds the root's body, with every call inlined. The globals and its parameters must have their values. `escaping` are
/// the variables whose addresses become data, and `atEnd` gets the result.
void translateRoot(Context& context, const HashSet<const ir::Inst*>& escaping,
                   const std::function<void(const Value&)>& atEnd);

}  // namespace slanglens::interp
