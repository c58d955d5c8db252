// Reads of what is not set, and `out` parameters and fields that stay unset, as far as slangc warns of them.
#include <algorithm>
#include <array>

#include "base/diagnostics/flow.h"
#include "base/hash.h"
#include "sema/decls/terms.h"
#include "sema/flow/checks.h"
#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::sema::flow {
namespace {

/// Not so for an empty or a generic struct, a pointer, or an object that is used as it is declared.
bool needsValue(Type type, int depth = 0) {
    constexpr int deepest = 8;
    type = withoutNoDiff(type);
    if (is(componentType(type), BuiltinType::Scalar) || isRefTo(type, DeclKind::Enum)) return true;
    if (!isRefTo(type, DeclKind::Struct) || depth == deepest) return false;
    if (is(type, BuiltinType::Array))
        return integerValue((*type)[1]).value_or(0) > 0 && needsValue((*type)[0], depth + 1);
    if (isInLibrary(type->decl)) {
        const bool isHandle = infoOf(knownOf(type)).isResource() && !is(type, KnownType::ParameterBlock) &&
                              !is(type, KnownType::AccelerationStructure);
        return isHandle || is(type, KnownType::HitObject) || is(type, KnownType::RayDesc) ||
               is(type, BuiltinType::Tuple) || is(type, BuiltinType::DifferentialPair);
    }
    return type->arguments.empty() &&
           std::ranges::any_of(fieldsOf(type->decl), [&](Decl* field) { return needsValue(typeOf(field), depth + 1); });
}

/// A field or a global of such a type is taken to be set.
bool hasDefaultConstructor(Type type) {
    return isRefTo(type, DeclKind::Struct) && !isInLibrary(type->decl) &&
           std::ranges::any_of(membersOf(type->decl), [](Decl* member) {
               return member->kind == DeclKind::Constructor && parametersOf(member).empty();
           });
}

const Expr& rootOf(const Expr& place) {
    const Expr* outer = enclosingPlace(place);
    return outer != nullptr ? rootOf(*outer) : place;
}

/// The nodes whose values have some effect.
Reach findLive(const ValueGraph& graph) {
    std::vector<NodeId> roots;
    for (const Exit& exit : graph.exits) roots.push_back(exit.result);
    for (NodeId id = 0; id < graph.nodes.size(); ++id) {
        const Node& node = graph.nodes[id];
        const bool isRoot = node.kind == NodeKind::Write  ? node.variable == nullptr || graph.isInMemory(node.variable)
                            : node.kind == NodeKind::Call ? !isInLibrary(calleeOf(*node.expr))
                                                          : node.kind != NodeKind::Merge && graph.usesOf(id).empty();
        if (isRoot) roots.push_back(id);
    }
    return graph.backwardFrom(roots, [](const Edge&) { return true; });
}

class Initialization {
public:
    Initialization(const ValueGraph& graph, const std::vector<NodeId>& undefined, Diagnostics& diagnostics)
        : graph_(graph),
          diagnostics_(diagnostics),
          unset_(graph.forwardFrom(undefined, [this](const Edge& edge) { return isCopy(edge); })),
          suspect_(graph.forwardFrom(
              undefined, [this](const Edge& edge) { return isCopy(edge) && !graph_.nodes[edge.to].countsAsSet; })) {}

    void checkReads() {
        const Reach live = findLive(graph_);
        HashSet<const Decl*> reported{graph_.function};
        for (NodeId id = 0; id < graph_.nodes.size(); ++id) {
            const Node& node = graph_.nodes[id];
            if (node.kind != NodeKind::Read || node.isBorrowed || !suspect_.has(id) || !live.has(id)) continue;
            const Decl* variable = graph_.nodes[suspect_.startOf(id)].variable;
            const std::span<const Edge> uses = graph_.usesOf(id);
            if (reported.contains(variable) || !needsValue(node.type) || (!uses.empty() && isCopy(uses[0])) ||
                asksOnlyForSize(uses))
                continue;
            const Set set = howSet(id);
            const bool isParameter = variable->kind == DeclKind::Parameter;
            if (set == Set::ByLiterals || (set == Set::OnSomePaths && isParameter)) continue;
            reported.insert(variable);
            const DiagnosticKind& kind = set == Set::OnSomePaths ? diag::maybeUninitializedRead
                                         : isParameter           ? diag::outParameterRead
                                                                 : diag::uninitializedRead;
            diagnostics_.report(node.range, kind, variable->name).note(variable->range, "it is declared here");
        }
    }

    void checkExit(const Exit& exit) {
        for (size_t index = 0; index < graph_.parameters.size(); ++index) {
            const Node& parameter = graph_.nodes[graph_.parameters[index].node];
            if (parameter.kind != NodeKind::Undefined) continue;
            if (parameter.variable == graph_.function) {
                checkFields(exit, exit.parameters[index], parameter.type);
            } else if (unset_.has(exit.parameters[index]) && howSet(exit.parameters[index]) == Set::Never &&
                       !infoOf(knownOf(parameter.type)).isMeshOutput() && !isPackTerm(parameter.type)) {
                diagnostics_.report(exit.range, diag::outParameterUnwritten, parameter.variable->name);
            }
        }
    }

private:
    /// slangc takes a scalar that only literals set to have one of their values.
    enum class Set : uint8_t { Never, ByLiterals, OnSomePaths };

    bool isCopy(const Edge& edge) const {
        const Node& to = graph_.nodes[edge.to];
        if (to.kind == NodeKind::Write) {
            return to.variable != nullptr && !graph_.isInMemory(to.variable) &&
                   !graph_.isInMemory(graph_.nodes[edge.from].variable);
        }
        return to.kind == NodeKind::Read || (to.kind == NodeKind::Merge && !graph_.isCondition(edge));
    }

    bool asksOnlyForSize(std::span<const Edge> uses) const {
        const Node* user = uses.empty() ? nullptr : &graph_.nodes[uses[0].to];
        return user != nullptr && user->kind == NodeKind::Call &&
               calleeOf(*user->expr)->role == FunctionRole::ArrayLength;
    }

    /// By the writes that reach the node. One that only updates the unset value, as a sum in a loop does, sets nothing.
    Set howSet(NodeId node) const {
        Set set = Set::Never;
        HashSet<NodeId> seen{node};
        for (std::vector<NodeId> pending{node}; !pending.empty() && set != Set::OnSomePaths;) {
            const NodeId id = pending.back();
            pending.pop_back();
            if (!unset_.has(id) && !updatesUnset(id))
                set = std::max(set, graph_.isLiteral(id) ? Set::ByLiterals : Set::OnSomePaths);
            for (const Edge& edge : unset_.has(id) ? graph_.inputsOf(id) : std::span<const Edge>()) {
                if (!graph_.isCondition(edge) && seen.insert(edge.from).second) pending.push_back(edge.from);
            }
        }
        return set;
    }

    bool updatesUnset(NodeId write) const {
        const Decl* variable = graph_.nodes[write].variable;
        if (graph_.nodes[write].kind != NodeKind::Write || graph_.isInMemory(variable)) return false;
        HashSet<NodeId> seen;
        for (std::vector<NodeId> pending{write}; !pending.empty();) {
            const NodeId id = pending.back();
            pending.pop_back();
            const Node& node = graph_.nodes[id];
            if (node.kind == NodeKind::Read && node.variable == variable && unset_.has(id)) return true;
            for (const Edge& edge : node.kind != NodeKind::Read ? graph_.inputsOf(id) : std::span<const Edge>()) {
                if (seen.insert(edge.from).second) pending.push_back(edge.from);
            }
        }
        return false;
    }

    /// Reports the fields that no path to this exit of a constructor writes.
    void checkFields(const Exit& exit, NodeId self, Type type) {
        if (!isRefTo(type, DeclKind::Struct) || baseStructOf(type) != nullptr) return;
        const Reach before = graph_.backwardFrom({self}, [this](const Edge& edge) {
            return graph_.nodes[edge.to].kind == NodeKind::Write ? edge.operand == 1 : !graph_.isCondition(edge);
        });
        HashSet<const Decl*> written;
        for (NodeId id = 0; id < graph_.nodes.size(); ++id) {
            if (graph_.nodes[id].kind != NodeKind::Write || !before.has(id)) continue;
            const Expr* part = graph_.nodes[id].expr;
            while (enclosingPlace(*part) != nullptr && enclosingPlace(*part)->kind != ExprKind::This)
                part = enclosingPlace(*part);
            if (part->kind != ExprKind::Field || part->term->decl->syntax == nullptr) return;
            written.insert(part->term->decl);
        }
        const bool isEnd = graph_.reachesEnd && &exit == &graph_.exits.back();
        for (Decl* field : fieldsOf(type->decl)) {
            if (field->syntax == nullptr || field->syntax->bitWidth != nullptr) return;
        }
        for (Decl* field : fieldsOf(type->decl)) {
            if (!written.contains(field) && field->syntax->initializer == nullptr && needsValue(typeOf(field)) &&
                !hasDefaultConstructor(typeOf(field)))
                diagnostics_.report(isEnd ? graph_.function->range : exit.range, diag::fieldUnwritten, field->name);
        }
    }

    const ValueGraph& graph_;
    Diagnostics& diagnostics_;
    /// What may be the value of a variable that was never written.
    Reach unset_;
    /// The same, but not past a loop or a `&&` that writes the variable.
    Reach suspect_;
};

bool startsUnset(Decl* global) {
    return global->kind == DeclKind::Variable && global->syntax != nullptr && global->syntax->initializer == nullptr &&
           (global->has(syntax::Modifier::Static) || global->has(syntax::Modifier::GroupShared)) &&
           !global->has(syntax::Modifier::Const) && !isLinkTime(global) && genericParameters(global).empty() &&
           needsValue(typeOf(global)) && !hasDefaultConstructor(typeOf(global));
}

}  // namespace

void checkInitialization(const ValueGraph& graph, Diagnostics& diagnostics) {
    std::vector<NodeId> undefined;
    for (NodeId id = 0; id < graph.nodes.size(); ++id) {
        if (graph.nodes[id].kind == NodeKind::Undefined) undefined.push_back(id);
    }
    if (undefined.empty() || graph.isApproximate) return;
    Initialization initialization(graph, undefined, diagnostics);
    initialization.checkReads();
    for (const Exit& exit : graph.exits) initialization.checkExit(exit);
}

void noteUnsetGlobals(const ValueGraph& graph, BodySummary& summary) {
    for (const Node& node : graph.nodes) {
        if ((node.kind != NodeKind::Outside && node.kind != NodeKind::Write) || node.expr == nullptr) continue;
        const Expr& root = rootOf(*node.expr);
        Decl* global = root.kind == ExprKind::Global ? root.term->decl : nullptr;
        if (global == nullptr || global->module != graph.function->module || !startsUnset(global)) continue;
        std::vector<BodySummary::Call>& uses = node.kind == NodeKind::Write || node.isBorrowed || graph.isApproximate
                                                   ? summary.globalWrites
                                                   : summary.globalReads;
        if (std::ranges::find(uses, global, &BodySummary::Call::callee) == uses.end())
            uses.push_back({global, root.range});
    }
}

void checkUnsetGlobals(const std::vector<const BodySummary*>& summaries, Diagnostics& diagnostics) {
    HashSet<const Decl*> written;
    for (const BodySummary* summary : summaries) {
        // What it writes is not known.
        if (summary->hasErrors) return;
        for (const BodySummary::Call& write : summary->globalWrites) written.insert(write.callee);
    }
    for (const BodySummary* summary : summaries) {
        for (const auto& [global, range] : summary->globalReads) {
            if (!written.contains(global))
                diagnostics.report(range, diag::uninitializedGlobal, global->name)
                    .note(global->range, "it is declared here");
        }
    }
}

}  // namespace slanglens::sema::flow
