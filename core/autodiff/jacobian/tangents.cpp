#include "autodiff/jacobian/tangents.h"

#include <algorithm>
#include <bit>

#include "autodiff/differentials.h"
#include "autodiff/jacobian/work.h"
#include "autodiff/rules.h"
#include "base/diagnostic.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

/// A multiplication and an addition.
constexpr int termCost = 2;
/// Each tangent that a loop carries beyond these may cost a load and a store a trip.
constexpr size_t freeRegisters = 24;
constexpr int spillCost = 2;

bool has(uint64_t inputs, size_t input) { return (inputs >> input & 1U) != 0; }

}  // namespace

Tangents::Tangents(const Type* number, Module& module)
    : one_(module.number(number, 1)), zero_(module.zero(number)), place_{Builder(module)} {
    add(Kind::Gone);
}

void Tangents::moveTo(const Builder& builder, bool isSuspect) {
    place_ = {.builder = builder, .isSuspect = isSuspect};
    for (const Inst* owner = builder.region()->owner; owner != nullptr; owner = owner->owner()) {
        if (owner->op != Op::Loop) continue;
        if (place_.loop == nullptr) place_.loop = owner;
        place_.trips *= likelyTrips(owner);
    }
}

Tangents::Node Tangents::add(Kind kind, Slot slot) {
    vertices_.push_back({kind, place_, slot});
    return static_cast<Node>(vertices_.size() - 1);
}

Tangents::Node Tangents::input(Name name) {
    const Node node = add(Kind::Input);
    at(node).inputs = uint64_t{1} << inputNames_.size();
    inputNames_.push_back(name);
    return node;
}

Tangents::Node Tangents::sum(const std::vector<Term>& terms) {
    if (std::ranges::all_of(terms, [](const Term& term) { return term.from == Node::Zero; })) return Node::Zero;
    if (terms.size() == 1 && terms[0].weight == one_) return terms[0].from;
    const Node node = add(Kind::Sum);
    for (const Term& term : terms) {
        addTerm(node, term);
        cost_.backwards += (term.weight == one_ ? 1 : termCost) * at(node).place.trips;
    }
    return node;
}

Tangents::Slot Tangents::declare(Name name) {
    stores_.push_back({place_, name});
    return static_cast<Slot>(stores_.size() - 1);
}

Tangents::Node Tangents::read(Slot slot) { return add(Kind::Read, slot); }

void Tangents::write(Slot slot, Node node) {
    const Node store = add(Kind::Write, slot);
    addTerm(store, {node, one_});
    if (place_.loop != at(slot).place.loop) at(slot).carriedTrips += place_.trips;
}

void Tangents::addTerm(Node to, Term term) {
    if (term.from == Node::Zero) return;
    term.hides &= at(term.from).place.isSuspect;
    Vertex& vertex = at(to);
    const auto same = std::ranges::find(vertex.terms, term.from, &Term::from);
    if (same == vertex.terms.end()) {
        vertex.terms.push_back(term);
        at(term.from).users.push_back(to);
        return;
    }
    same->weight = vertex.place.builder.add(same->weight, term.weight);
    // A NaN that takes one of two ways is not hidden by the other.
    same->hides &= term.hides;
}

Inst* Tangents::product(Builder& builder, const Term& term, Inst* factor) const {
    Inst* weight = term.weight;
    if (factor == one_ || weight == one_) return factor == one_ ? weight : factor;
    const auto isBit = [&](const Inst* value) { return value == one_ || value == zero_; };
    if (weight->op == Op::Select && isBit(weight->operand(1)) && isBit(weight->operand(2))) {
        const auto side = [&](size_t index) { return weight->operand(index) == one_ ? factor : zero_; };
        return builder.select(weight->operand(0), side(1), side(2));
    }
    Inst* plain = builder.multiply(weight, factor);
    return term.hides && !isConstant(factor) ? guardedProduct(builder, weight, plain) : plain;
}

void Tangents::findInputs() {
    for (bool changed = true; changed;) {
        changed = false;
        // A read sees later writes only round a loop.
        for (Storage& storage : stores_) storage.inputs = storage.carriedTrips > 0 ? storage.inputs : 0;
        for (Vertex& vertex : vertices_) {
            if (vertex.kind == Kind::Read) vertex.inputs = at(vertex.slot).inputs;
            for (const Term& term : vertex.terms) vertex.inputs |= at(term.from).inputs;
            if (vertex.kind != Kind::Write) continue;
            changed |= at(vertex.slot).carriedTrips > 0 && (vertex.inputs & ~at(vertex.slot).inputs) != 0;
            at(vertex.slot).inputs |= vertex.inputs;
        }
    }
}

int Tangents::costOf(const Term& term) {
    const Vertex& from = at(term.from);
    if (from.kind == Kind::Input || term.weight == one_) return std::popcount(from.inputs);
    return std::popcount(from.inputs) * (termCost + (term.hides ? 1 : 0));
}

/// Merging a node gives each of its users its terms, at one product of weights each. That is reverse mode where one
/// value comes from many, and forward mode where many come from one.
bool Tangents::gainsByMerging(Node node) {
    const Vertex& vertex = at(node);
    if (vertex.kind != Kind::Sum) return false;
    int gain = 0;
    for (const Term& term : vertex.terms) gain += costOf(term);
    // The first term of a sum needs no addition.
    gain -= std::popcount(vertex.inputs);
    for (const Node user : vertex.users) {
        if (at(user).place.loop != vertex.place.loop) return false;
        const std::vector<Term>& terms = at(user).terms;
        const Term& use = *std::ranges::find(terms, node, &Term::from);
        gain += costOf(use);
        for (const Term& term : vertex.terms) {
            const bool isCopy = use.weight == one_ || term.weight == one_;
            const bool isNew = std::ranges::find(terms, term.from, &Term::from) == terms.end();
            const Term merged{term.from, term.weight == one_ ? use.weight : term.weight,
                              (use.hides || term.hides) && at(term.from).place.isSuspect};
            gain -= (isCopy ? 0 : 1) + (isNew ? costOf(merged) : 1);
        }
    }
    // A lone user is worth a small loss, which the nodes before it win back as their terms meet.
    return vertex.users.size() <= 1 ? gain >= -termCost * std::ssize(vertex.terms) : gain >= 0;
}

void Tangents::merge(Node node) {
    Vertex& vertex = at(node);
    for (const Term& term : vertex.terms) std::erase(at(term.from).users, node);
    for (const Node user : vertex.users) {
        Vertex& target = at(user);
        const auto found = std::ranges::find(target.terms, node, &Term::from);
        const Term use = *found;
        target.terms.erase(found);
        for (const Term& term : vertex.terms) {
            Inst* weight = product(target.place.builder, use, term.weight);
            if (weight != use.weight && weight != term.weight) cost_.forwards += target.place.trips;
            addTerm(user, {term.from, weight, use.hides || term.hides});
        }
    }
    vertex = {Kind::Gone, vertex.place};
}

Tangents::Cost Tangents::plan() {
    findInputs();
    // Chains first, and then the nodes that have several users.
    for (const size_t mostUsers : {size_t{1}, SIZE_MAX, SIZE_MAX}) {
        for (size_t index = vertices_.size(); index-- > 0;) {
            const auto node = static_cast<Node>(index);
            if (at(node).users.size() <= mostUsers && gainsByMerging(node)) merge(node);
        }
    }
    for (const Vertex& vertex : vertices_) {
        if (vertex.terms.empty()) continue;
        int cost = -std::popcount(vertex.inputs);
        for (const Term& term : vertex.terms) cost += costOf(term);
        cost_.forwards += cost * vertex.place.trips;
    }
    for (const Storage& storage : stores_) {
        const int width = storage.carriedTrips > 0 ? std::popcount(storage.inputs) : 0;
        cost_.carried += width;
        if (cost_.carried > freeRegisters) cost_.forwards += spillCost * width * storage.carriedTrips;
    }
    return cost_;
}

size_t Tangents::widthOf(Slot slot) const { return std::popcount(stores_[static_cast<size_t>(slot)].inputs); }

void Tangents::emit() {
    for (Storage& storage : stores_) {
        storage.variables.resize(inputNames_.size());
        for (size_t input = 0; input < inputNames_.size(); ++input) {
            if (!has(storage.inputs, input)) continue;
            const Name name(fmt::format("{}_{}", storage.name, inputNames_[input]));
            storage.variables[input] = storage.place.builder.variableWith(zero_, name);
        }
    }
    for (Vertex& vertex : vertices_) {
        if (vertex.kind == Kind::Write || !vertex.users.empty()) emit(vertex);
    }
}

void Tangents::emit(Vertex& vertex) {
    Builder& builder = vertex.place.builder;
    vertex.values.resize(inputNames_.size());
    for (size_t input = 0; input < inputNames_.size(); ++input) {
        Inst*& value = vertex.values[input];
        if (has(vertex.inputs, input) && vertex.kind == Kind::Input) value = one_;
        if (has(vertex.inputs, input) && vertex.kind == Kind::Read)
            value = builder.load(at(vertex.slot).variables[input]);
        for (const Term& term : vertex.terms) {
            if (Inst* factor = at(term.from).values[input])
                value = sumOf(builder, value, product(builder, term, factor));
        }
        if (vertex.kind == Kind::Write && has(at(vertex.slot).inputs, input))
            builder.store(at(vertex.slot).variables[input], value != nullptr ? value : zero_);
    }
}

}  // namespace slanglens::autodiff
