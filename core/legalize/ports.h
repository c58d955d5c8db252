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
    bool hasLocation = false;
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

    /// Barycentrics without perspective are another value, and `isLinear` picks that.
    ir::Inst* get(const Varying& varying, ir::AddressSpace space, uint32_t copies = 0, uint32_t length = 0,
                  bool isLinear = false);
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

private:
    /// The semantic of an aggregate counts up through its leaves.
    struct Semantic {
        std::string name;
        uint32_t index = 0;
    };

    Port* flatten(Port pattern, Semantic* outer, std::optional<uint32_t>& location);
    void flattenMatrix(Port& matrix, Semantic* outer, std::optional<uint32_t>& location);
    void classify(Port& leaf, const Semantic& semantic);
    void assignLocations();
    void declareSystemValue(Port& leaf);

    ir::Module& module_;
    Stage stage_;
    ir::AddressSpace space_;
    const VaryingOptions& options_;
    SystemGlobals& systemGlobals_;
    Diagnostics& diagnostics_;
    std::deque<Port> ports_;
    std::vector<Port*> leaves_;
};

/// Whatever its case, with or without an index. None when it is not one.
SystemValue findSystemValue(std::string_view semantic);
/// The first components of `value` as a `type`, padded with zeros.
ir::Inst* reshape(ir::Builder& builder, ir::Inst* value, const ir::Type* type);

}  // namespace slanglens::legalize
