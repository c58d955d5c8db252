// The inputs or the outputs of one entry point, flattened to a Global for each leaf.
#pragma once

#include <deque>
#include <map>
#include <tuple>

#include "legalize/rewrite.h"
#include "legalize/varying.h"

namespace slanglens::legalize {

/// A varying value: a leaf with a Global, or an aggregate of other ports.
struct Port {
    const ir::Type* type = nullptr;
    std::vector<Port*> parts;

    std::string name;
    SourceRange range;
    /// Its own and those of all that encloses it, the innermost first.
    ir::Annotations annotations;
    Varying varying;
    /// For how many vertices or primitives it has a value; 0 when it is not arrayed.
    uint32_t copies = 0;
    /// Empty when neither it nor what encloses it has one.
    std::string semanticName;
    uint32_t semanticIndex = 0;
    /// Its semantic is `SV_Target`, and no written location overrides that.
    bool isTarget = false;
    /// It is a leaf, and no system value.
    bool takesLocations = false;
    /// The locations that it covers with all its parts, and with the gaps between them.
    uint32_t span = 0;
    ir::Inst* global = nullptr;
    /// Where it starts in a system value that is an array.
    uint32_t firstElement = 0;
    /// A matrix has one part: the array of its rows, or with this of its columns.
    bool isByColumn = false;
    /// The locations after a leaf's own that no other may take.
    uint32_t spareLocations = 0;
};

/// The Globals of system values, which exist once however many parameters name them.
class SystemGlobals {
public:
    SystemGlobals(ir::Module& module, const VaryingOptions& options) : module_(module), options_(options) {}

    /// `isApart` picks a second Global, for a use that needs other decorations.
    ir::Inst* get(const Varying& varying, ir::AddressSpace space, uint32_t copies = 0, uint32_t length = 0,
                  bool isApart = false);
    /// A system input that is no array, in the type of its row of `system_values.def`.
    ir::Inst* read(ir::Builder& builder, SystemValue system);

private:
    ir::Module& module_;
    const VaryingOptions& options_;
    std::map<std::tuple<SystemValue, ir::AddressSpace, const ir::Type*, bool>, ir::Inst*> globals_;
};

class PortSet {
public:
    PortSet(ir::Module& module, Stage stage, ir::AddressSpace space, const VaryingOptions& options,
            SystemGlobals& systemGlobals, Diagnostics& diagnostics)
        : module_(module),
          stage_(stage),
          space_(space),
          options_(options),
          systemGlobals_(systemGlobals),
          diagnostics_(diagnostics) {}

    /// Takes `type`, `name`, `range`, `annotations`, `varying` and `copies` from the pattern.
    Port* add(Port pattern);
    /// Assigns locations and makes the Globals, once every port is added.
    void declare();

    /// `copy` is the index of the vertex or the primitive, for an arrayed port.
    ir::Inst* read(ir::Builder& builder, const Port& port, ir::Inst* copy = nullptr);
    void write(ir::Builder& builder, const Port& port, ir::Inst* value, ir::Inst* copy = nullptr);
    /// Whether the Global holds the value with its y negated.
    bool isInverted(const Port& port) const;

private:
    /// The semantic of an aggregate counts up through its leaves.
    struct Semantic {
        std::string name;
        uint32_t index = 0;
    };

    Port* flatten(Port pattern, Semantic* outer);
    void flattenMatrix(Port& matrix, Semantic* outer);
    void classify(Port& leaf, const Semantic& semantic);
    void declareSystemValue(Port& leaf);

    ir::Module& module_;
    Stage stage_;
    ir::AddressSpace space_;
    const VaryingOptions& options_;
    SystemGlobals& systemGlobals_;
    Diagnostics& diagnostics_;
    std::deque<Port> ports_;
    std::vector<Port*> leaves_;
    std::vector<Port*> roots_;
};

/// Gives each leaf below the roots the location that slangc would.
void assignLocations(std::span<Port* const> roots);
/// Moves the outputs of a fragment shader to where their semantics say. Gives the first that moved, and from where.
std::optional<std::pair<const Port*, uint32_t>> placeTargets(std::span<Port* const> leaves);
/// How many a value of the type takes.
uint32_t locationCount(const ir::Type* type);
/// What a position is multiplied by to invert its y.
ir::Inst* signsOfInversion(ir::Builder& builder);
/// The first components of `value` as a `type`, padded with zeros.
ir::Inst* reshape(ir::Builder& builder, ir::Inst* value, const ir::Type* type);

}  // namespace slanglens::legalize
