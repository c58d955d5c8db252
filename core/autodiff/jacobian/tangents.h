// The tangents of a function's floats along all its inputs at once, as a graph: each node is a weighted sum of earlier
// ones. Nodes are merged where that saves work, and a tangent that is always zero is never computed.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/builder.h"

namespace slanglens::autodiff {

class Tangents {
public:
    static constexpr size_t mostInputs = 64;
    /// The tangents of one value.
    enum class Node : uint32_t { Zero = 0 };
    /// The tangents of one float in memory.
    enum class Slot : uint32_t {};

    struct Term {
        Node from;
        ir::Inst* weight;
        /// The value of `from` may be infinite or NaN while the sum's is finite. The weight is then zero, and wins.
        bool hides = false;
    };

    /// In additions of floats, as `Work` counts.
    struct Cost {
        double forwards = 0;
        /// Of one adjoint through the same graph.
        double backwards = 0;
        /// The tangents that loops carry.
        size_t carried = 0;
    };

    Tangents(const ir::Type* number, ir::Module& module);

    const ir::Type* number() const { return one_->type; }

    /// Says where the code of the next nodes goes, and whether their values may be infinite or NaN. Go in the order
    /// of the function.
    void moveTo(const ir::Builder& builder, bool isSuspect);
    Node input(Name name);
    Node sum(const std::vector<Term>& terms);
    /// It starts as zero.
    Slot declare(Name name);
    Node read(Slot slot);
    void write(Slot slot, Node node);
    size_t size() const { return vertices_.size(); }

    /// Ends the building of the graph.
    Cost plan();
    /// After `plan`, how many of its tangents are not always zero.
    size_t widthOf(Slot slot) const;
    void emit();
    /// After `emit`, a Variable for each input, or null where the tangent is always zero.
    const std::vector<ir::Inst*>& variablesOf(Slot slot) const { return stores_[static_cast<size_t>(slot)].variables; }

private:
    enum class Kind : uint8_t { Input, Read, Sum, Write, Gone };
    struct Place {
        ir::Builder builder;
        const ir::Inst* loop = nullptr;
        double trips = 1;
        bool isSuspect = false;
    };
    struct Vertex {
        Kind kind;
        Place place;
        Slot slot{};
        /// A bit for each input on which it depends.
        uint64_t inputs = 0;
        std::vector<Term> terms;
        std::vector<Node> users;
        std::vector<ir::Inst*> values;
    };
    struct Storage {
        Place place;
        Name name;
        uint64_t inputs = 0;
        /// How often it is written, when a loop carries it.
        double carriedTrips = 0;
        std::vector<ir::Inst*> variables;
    };

    Vertex& at(Node node) { return vertices_[static_cast<size_t>(node)]; }
    Storage& at(Slot slot) { return stores_[static_cast<size_t>(slot)]; }
    Node add(Kind kind, Slot slot = {});
    void addTerm(Node to, Term term);
    ir::Inst* product(ir::Builder& builder, const Term& term, ir::Inst* factor) const;
    void findInputs();
    int costOf(const Term& term);
    bool gainsByMerging(Node node);
    void merge(Node node);
    void emit(Vertex& vertex);

    ir::Inst* one_;
    ir::Inst* zero_;
    Place place_;
    std::vector<Name> inputNames_;
    std::vector<Vertex> vertices_;
    std::vector<Storage> stores_;
    Cost cost_;
};

}  // namespace slanglens::autodiff
