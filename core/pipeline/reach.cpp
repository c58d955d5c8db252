// It follows the references that the checker recorded, and errs towards reaching too much where calls leave none:
// through interfaces, constructors, written derivatives and link-time definitions.
#include "pipeline/reach.h"

#include <algorithm>
#include <map>

#include "base/diagnostics/projects.h"
#include "base/hash.h"
#include "base/target_info.h"
#include "sema/body.h"
#include "sema/check.h"
#include "sema/header.h"
#include "sema/program.h"

namespace slanglens::pipeline {
namespace {

using sema::Decl;
using sema::DeclKind;
using workspace::Obstacle;
using Scope = Obstacle::Scope;

bool overlaps(FileRange left, FileRange right) {
    return left.file == right.file && left.begin < std::max(right.end, right.begin + 1) && right.begin < left.end;
}

bool encloses(FileRange outer, FileRange inner) {
    return outer.file == inner.file && outer.begin <= inner.begin && inner.end <= outer.end;
}

bool isContainer(const Decl* decl) { return decl->kind == DeclKind::Module || decl->kind == DeclKind::Namespace; }

bool hasMembersApart(const Decl* decl) {
    return isContainer(decl) || decl->kind == DeclKind::Struct || decl->kind == DeclKind::Interface ||
           decl->kind == DeclKind::Extension;
}

bool isFunctionLike(const Decl* decl) {
    return decl->kind == DeclKind::Function || decl->kind == DeclKind::Subscript || decl->kind == DeclKind::Property ||
           decl->kind == DeclKind::Constructor;
}

/// A global, a type or a member, with all that is written inside it but the members of a type.
struct Node {
    Decl* decl = nullptr;
    FileRange extent;
    std::vector<size_t> members;
    std::vector<const Obstacle*> obstacles;
    bool isReached = false;
};

using PlacedReference = std::pair<FileRange, const sema::Reference*>;

std::pair<FileId, uint32_t> startOf(const PlacedReference& reference) {
    return {reference.first.file, reference.first.begin};
}

class Graph {
public:
    Graph(std::span<sema::Module* const> modules, std::span<const Obstacles> obstacles)
        : sources_(modules.front()->unit.program.sources()) {
        for (size_t index = 0; index < modules.size(); ++index) {
            const size_t root = add(modules[index]->root);
            for (const sema::Reference& reference : modules[index]->unit.references) {
                if (reference.role != sema::Reference::Role::Declaration)
                    headerReferences_.emplace_back(sources_.resolve(reference.range), &reference);
            }
            for (const Obstacle& obstacle : obstacles[index]) place(root, obstacle);
        }
        std::ranges::sort(headerReferences_, {}, startOf);
        for (size_t node = 0; node < nodes_.size(); ++node) link(node);
    }

    /// The obstacles on the way from these, each once. Each call starts afresh.
    std::vector<const Obstacle*> walk(std::span<const sema::Term* const> terms) {
        for (Node& node : nodes_) node.isReached = false;
        seenTerms_.clear();
        for (const sema::Term* term : terms) reach(term);
        std::vector<const Obstacle*> met;
        while (!open_.empty()) {
            const size_t node = open_.back();
            open_.pop_back();
            const auto named = guessedNames_.find(nodes_[node].decl->name);
            if (named != guessedNames_.end()) met.push_back(named->second);
            follow(node);
            met.insert(met.end(), nodes_[node].obstacles.begin(), nodes_[node].obstacles.end());
        }
        HashSet<const Obstacle*> seen;
        std::erase_if(met, [&](const Obstacle* obstacle) { return !seen.insert(obstacle).second; });
        return met;
    }

    /// Those that may hide a shader parameter, and so move the bindings of the others.
    const std::vector<const Obstacle*>& amongGlobals() const { return amongGlobals_; }

    std::vector<Decl*> shaderParameters() const {
        std::vector<Decl*> found;
        for (const Node& node : nodes_) {
            Decl* decl = node.decl;
            if (decl->kind == DeclKind::Variable && isContainer(decl->parent) && !decl->has(syntax::Modifier::Static))
                found.push_back(decl);
        }
        return found;
    }

private:
    size_t add(Decl* decl) {
        const size_t node = nodes_.size();
        nodes_.push_back({decl});
        indices_[decl] = node;
        if (decl->syntax != nullptr && decl->kind != DeclKind::Module) {
            FileRange extent = sources_.resolve(decl->syntax->range);
            for (const syntax::Attribute& attribute : decl->syntax->modifiers.attributes) {
                const FileRange written = sources_.resolve(attribute.range);
                if (written.file == extent.file) extent.begin = std::min(extent.begin, written.begin);
            }
            nodes_[node].extent = extent;
        }
        if (!hasMembersApart(decl)) return node;
        for (Decl* member : sema::membersOf(decl)) {
            const size_t added = add(member);
            nodes_[node].members.push_back(added);
        }
        return node;
    }

    /// The innermost below `node` that the place overlaps. It is `node` too, unless one of those holds all of it.
    std::vector<size_t> nodesAt(size_t node, FileRange place) const {
        std::vector<size_t> found;
        bool isHeld = false;
        for (const size_t member : nodes_[node].members) {
            if (!overlaps(nodes_[member].extent, place)) continue;
            isHeld = isHeld || encloses(nodes_[member].extent, place);
            for (const size_t inner : nodesAt(member, place)) found.push_back(inner);
        }
        if (!isHeld) found.push_back(node);
        return found;
    }

    void place(size_t root, const Obstacle& obstacle) {
        const bool isWide = obstacle.scope == Scope::Module || obstacle.scope == Scope::Users;
        const FileRange where =
            obstacle.scope == Scope::Over ? obstacle.extent : sources_.resolve(obstacle.error.range);
        for (const size_t node : isWide ? std::vector{root} : nodesAt(root, where)) {
            const bool isGlobal = isContainer(nodes_[node].decl);
            if (isGlobal) amongGlobals_.push_back(&obstacle);
            if (isGlobal && (obstacle.scope == Scope::Over || obstacle.scope == Scope::Users)) continue;
            // What is wrong at the top of one module may have been meant for any other, as a rule may.
            nodes_[isGlobal ? 0 : node].obstacles.push_back(&obstacle);
        }
        if (obstacle.scope == Scope::Around) byStart_.try_emplace({where.file, where.begin}, &obstacle);
        for (const Name name : obstacle.names) guessedNames_.try_emplace(name, &obstacle);
    }

    bool hasBrokenHeader(const Node& node) const {
        const syntax::Decl* syntax = node.decl->syntax;
        return std::ranges::any_of(node.obstacles, [&](const Obstacle* obstacle) {
            return obstacle->scope == Scope::Around && syntax != nullptr &&
                   obstacle->error.range.segment == syntax->range.segment;
        });
    }

    /// Notes what else reaches the node, though no reference leads there.
    void link(size_t node) {
        Decl* decl = nodes_[node].decl;
        if (decl->syntax == nullptr) return;
        named_[decl->name].push_back(node);
        // It might have been the better overload, or is the definition of a prototype.
        if (hasBrokenHeader(nodes_[node]) || decl->has(syntax::Modifier::Export)) withName_[decl->name].push_back(node);
        for (const syntax::Attribute& attribute : decl->syntax->modifiers.attributes) {
            if (!hasTrait(attribute.kind, AttributeInfo::attachesToOther) || attribute.arguments.empty()) continue;
            const syntax::Expr* primal = attribute.arguments[0];
            while (primal->name.empty() && !primal->operands.empty()) primal = primal->operands[0];
            withName_[primal->name].push_back(node);
        }
        if (decl->syntax->keyword == "__func_extension") always_.push_back(node);
        if (decl->kind == DeclKind::Extension) {
            const size_t extended = nodeOf(sema::typeOf(decl)->decl);
            (extended != none ? withNode_[extended] : always_).push_back(node);
        }
        if (decl->kind != DeclKind::Struct && decl->kind != DeclKind::Extension) return;
        // A value of an interface may be of any type that conforms.
        for (Decl* interface : interfacesOf(decl)) {
            if (const size_t base = nodeOf(interface); base != none) withNode_[base].push_back(node);
        }
    }

    static std::vector<Decl*> interfacesOf(Decl* type) {
        std::vector<Decl*> found{type};
        for (size_t next = 0; next < found.size(); ++next) {
            for (Decl* inheritance : sema::basesOf(found[next])) {
                Decl* base = sema::typeOf(inheritance)->decl;
                if (base != nullptr && hasMembersApart(base) && std::ranges::count(found, base) == 0)
                    found.push_back(base);
            }
        }
        std::erase_if(found, [](const Decl* decl) { return decl->kind != DeclKind::Interface; });
        return found;
    }

    size_t nodeOf(const Decl* decl) const {
        for (; decl != nullptr; decl = decl->parent) {
            if (const auto found = indices_.find(decl); found != indices_.end()) return found->second;
        }
        return none;
    }

    void reach(size_t node) {
        if (node != none && !std::exchange(nodes_[node].isReached, true)) open_.push_back(node);
    }

    void reach(const sema::Term* term) {
        if (term == nullptr || !seenTerms_.insert(term).second) return;
        reach(nodeOf(term->decl));
        for (const sema::Term* argument : term->arguments) reach(argument);
    }

    void reach(const sema::Reference& reference) {
        reach(nodeOf(reference.decl));
        reach(reference.target);
        reach(reference.type);
    }

    template <typename Key>
    void reachAll(const HashMap<Key, std::vector<size_t>>& table, const Key& key) {
        if (const auto found = table.find(key); found != table.end()) {
            for (const size_t node : found->second) reach(node);
        }
    }

    void followHeader(const Node& node) {
        const FileRange extent = node.extent;
        for (auto next = std::ranges::lower_bound(headerReferences_, std::pair(extent.file, extent.begin), {}, startOf);
             next != headerReferences_.end() && overlaps(extent, next->first); ++next) {
            // A macro gives all that it declares one place.
            const auto holds = [&](size_t member) {
                return nodes_[member].extent != extent && encloses(nodes_[member].extent, next->first);
            };
            if (std::ranges::none_of(node.members, holds)) reach(*next->second);
        }
    }

    /// The error of a body that is not closed lies at the token after it, and so in another declaration.
    void claimErrors(Node& node, const Diagnostics& ofBody) {
        for (const Diagnostic& error : ofBody.items()) {
            const FileRange where = sources_.resolve(error.range);
            if (error.severity != Severity::Error || encloses(node.extent, where)) continue;
            const auto found = byStart_.find({where.file, where.begin});
            if (found != byStart_.end() && std::ranges::count(node.obstacles, found->second) == 0)
                node.obstacles.push_back(found->second);
        }
    }

    void followBodies(Node& node) {
        sema::forEachDecl(node.decl, [&](Decl* each) {
            const bool isWritten = each->syntax != nullptr && each->syntax->body != nullptr;
            const sema::Body* body = isWritten ? sema::bodyOf(each) : nullptr;
            if (body == nullptr || body->unit == &each->module->unit) return;
            claimErrors(node, body->unit->diagnostics);
            for (const sema::Reference& reference : body->unit->references) reach(reference);
        });
    }

    /// Its data, its constructors and its call operators, and each member that may meet a requirement.
    void followType(const Node& type) {
        for (const size_t member : type.members) {
            const Decl* decl = nodes_[member].decl;
            if (decl->kind == DeclKind::Constructor || decl->name == "operator()" || sema::isField(decl) ||
                type.decl->kind == DeclKind::Interface)
                reach(member);
        }
        for (Decl* interface : interfacesOf(type.decl)) {
            for (const Decl* requirement : sema::membersOf(interface)) {
                const auto namesakes = named_.find(requirement->name);
                if (namesakes == named_.end()) continue;
                for (const size_t namesake : namesakes->second) {
                    const Decl* owner = nodes_[namesake].decl->parent;
                    const bool isOfType =
                        owner == type.decl || (owner != nullptr && owner->kind == DeclKind::Extension) ||
                        (type.decl->kind == DeclKind::Extension && owner == sema::typeOf(type.decl)->decl);
                    if (isOfType) reach(namesake);
                }
            }
        }
    }

    void follow(size_t node) {
        Decl* decl = nodes_[node].decl;
        if (node == 0) {
            for (const size_t other : always_) reach(other);
        }
        reach(size_t{0});
        if (isContainer(decl)) return;
        reach(nodeOf(decl->parent));
        followHeader(nodes_[node]);
        reachAll(withName_, decl->name);
        reachAll(withNode_, node);
        if (decl->syntax == nullptr) return;
        if (hasMembersApart(decl)) return followType(nodes_[node]);
        followBodies(nodes_[node]);
        if (isFunctionLike(decl) && decl->syntax->body == nullptr && isContainer(decl->parent))
            reachAll(named_, decl->name);
        // An attribute may name a function in a string.
        for (const syntax::Attribute& attribute : decl->syntax->modifiers.attributes) {
            for (const syntax::Expr* argument : attribute.arguments) {
                if (argument->kind == syntax::ExprKind::String) reachAll(named_, argument->name);
            }
        }
    }

    static constexpr size_t none = SIZE_MAX;

    const SourceManager& sources_;
    /// The first is the root of the first module, which everything reaches.
    std::vector<Node> nodes_;
    std::vector<PlacedReference> headerReferences_;
    HashMap<const Decl*, size_t> indices_;
    HashMap<Name, std::vector<size_t>> named_;
    /// What is reached with any declaration of that name, with that node, and with anything.
    HashMap<Name, std::vector<size_t>> withName_;
    HashMap<size_t, std::vector<size_t>> withNode_;
    std::vector<size_t> always_;
    HashMap<Name, const Obstacle*> guessedNames_;
    std::map<std::pair<FileId, uint32_t>, const Obstacle*> byStart_;
    std::vector<const Obstacle*> amongGlobals_;
    std::vector<size_t> open_;
    HashSet<const sema::Term*> seenTerms_;
};

}  // namespace

Diagnostics avoidObstacles(lower::Request& request, std::span<const Obstacles> obstacles, sema::Terms arguments) {
    Graph graph(request.modules, obstacles);
    std::vector<const sema::Term*> starts(arguments.begin(), arguments.end());
    for (const lower::Root& root : request.roots) starts.push_back(root.function);
    for (const lower::Conformance& named : request.conformances)
        starts.insert(starts.end(), {named.type, named.interface});
    // What a host binds must be laid out whole, used or not.
    const auto isEntry = [](const lower::Root& root) { return root.stage.has_value(); };
    const bool isBound = !infoOf(request.target).isInterpreted() &&
                         (request.roots.empty() || std::ranges::any_of(request.roots, isEntry));
    const std::vector<Decl*> parameters = graph.shaderParameters();
    for (Decl* parameter : isBound ? parameters : std::vector<Decl*>()) starts.push_back(sema::selfRef(parameter));

    std::vector<const Obstacle*> met = graph.walk(starts);
    if (met.empty() && isBound) met = graph.amongGlobals();
    Diagnostics errors;
    HashSet<std::string> macros;
    for (const Obstacle* obstacle : met) {
        const Diagnostic& error = obstacle->error;
        if (error.kind != &diag::needsUnknownValue || macros.insert(error.message).second) errors.add(error);
    }
    for (Decl* parameter : met.empty() && !isBound ? parameters : std::vector<Decl*>()) {
        const sema::Term* term = sema::selfRef(parameter);
        if (!graph.walk({&term, 1}).empty()) request.leftOut.push_back(parameter);
    }
    return errors;
}

}  // namespace slanglens::pipeline
