#include "lower/unions.h"

#include <algorithm>

#include "lower/annotations.h"
#include "lower/bytes.h"
#include "sema/conformance.h"
#include "sema/program.h"
#include "sema/terms/walk_memo.h"
#include "sema/types.h"

namespace slanglens::lower {
namespace {

using sema::TermKind;

/// The place of `This` among the arguments of an interface's member. Its witness follows it.
std::optional<size_t> thisIndexOf(const sema::Term* term) {
    if (term->kind != TermKind::Ref) return std::nullopt;
    sema::Decl* parent = term->decl->parent;
    while (parent != nullptr &&
           (parent->kind == sema::DeclKind::Property || parent->kind == sema::DeclKind::Subscript ||
            parent->kind == sema::DeclKind::AssociatedType)) {
        parent = parent->parent;
    }
    if (parent == nullptr || parent->kind != sema::DeclKind::Interface) return std::nullopt;
    if (term->decl->kind == sema::DeclKind::Struct || term->decl->kind == sema::DeclKind::Enum) return std::nullopt;
    const size_t index = sema::genericParameters(parent).size();
    return index + 1 < term->arguments.size() ? std::optional(index) : std::nullopt;
}

void collectWitnesses(const sema::Term* term, HashSet<const sema::Term*>& seen, std::vector<const sema::Term*>& found) {
    if (!term->hasOpened || !seen.insert(term).second) return;
    if (term->kind == TermKind::OpenedWitness) found.push_back(term);
    for (const sema::Term* argument : term->arguments) collectWitnesses(argument, seen, found);
}

/// The witnesses in `term` that are about the Opened type.
std::vector<const sema::Term*> witnessesAbout(sema::Type opened, const sema::Term* term) {
    HashSet<const sema::Term*> seen;
    std::vector<const sema::Term*> found;
    collectWitnesses(term, seen, found);
    std::erase_if(found, [&](const sema::Term* part) { return (*part)[0] != opened; });
    return found;
}

void collectStructs(sema::Decl* parent, std::vector<sema::Decl*>& found) {
    for (sema::Decl* member : sema::membersOf(parent)) {
        if (member->kind != sema::DeclKind::Struct && member->kind != sema::DeclKind::Namespace) continue;
        if (!sema::genericParameters(member).empty() || member->has(syntax::Modifier::Extern)) continue;
        if (member->kind == sema::DeclKind::Struct) found.push_back(member);
        collectStructs(member, found);
    }
}

bool isDifferentialOfDynamic(sema::Type type) {
    return thisIndexOf(type) && type->decl->parent->builtin == sema::BuiltinType::IDifferentiable;
}

}  // namespace

sema::Type thisArgumentOf(const sema::Term* term) {
    const auto index = thisIndexOf(term);
    return index ? (*term)[*index] : nullptr;
}

sema::Type dynamicInterfaceOf(const sema::Term* term) {
    if (term->kind == TermKind::DynamicWitness) return (*term)[0];
    const auto index = thisIndexOf(term);
    if (!index) return nullptr;
    return sema::isInterfaceType((*term)[*index]) ? (*term)[*index] : dynamicInterfaceOf((*term)[*index + 1]);
}

bool isDynamic(sema::Type type) {
    if (type->kind == TermKind::Opened || sema::isInterfaceType(type)) return true;
    const sema::Type owner = thisArgumentOf(type);
    return owner != nullptr && isDynamic(owner);
}

sema::Type firstOpened(const sema::Term* term) {
    if (!term->hasOpened) return nullptr;
    for (const sema::Term* argument : term->arguments) {
        if (const sema::Type found = firstOpened(argument)) return found;
    }
    return term->kind == TermKind::Opened ? term : nullptr;
}

const Union::Member* Union::find(sema::Type owner) const {
    const auto found = std::find_if(members.begin(), members.end(), [&](const Member& m) { return m.owner == owner; });
    return found != members.end() ? &*found : nullptr;
}

const ir::Type* Unions::lower(sema::Type type, bool isStored) {
    if (!isStored && isDifferentialOfDynamic(type)) {
        if (const ir::Type* differential = context_.types.lower(thisArgumentOf(type))->differential)
            return differential;
    }
    if (type->hasOpened) {
        const sema::Type general = generalize(type);
        return isStored ? context_.types.stored(general) : context_.types.lower(general);
    }
    auto& known = isStored ? stored_ : tagged_;
    if (const auto found = known.find(type); found != known.end()) {
        if (found->second == nullptr) context_.fail(diag::typeContainsItself, sema::toString(type));
        return found->second;
    }
    return isStored ? makeStored(type) : makeTagged(type);
}

const ir::Type* Unions::makeTagged(sema::Type type) {
    const sema::Type interface = sema::isInterfaceType(type) ? type : dynamicInterfaceOf(type);
    used_.insert(interface);
    tagged_[type] = nullptr;
    ir::Type* result = context_.module.makeStruct(Name(sema::toString(type)));
    result->known = KnownType::InterfaceValue;
    if (type->decl != nullptr) result->range = type->decl->range;
    result->fields.push_back({.name = Name("tag"), .type = context_.module.uintType()});
    Union made{Union::Form::Tagged, interface, type, result, {}};
    for (const Conformer& conformer : conformersOf(interface)) {
        const sema::Type concrete = choose(type, interface, conformer);
        const ir::Type* lowered = context_.types.lower(concrete);
        if (lowered->is(ir::TypeKind::Void)) continue;
        made.members.push_back({conformer.type, concrete, result->partCount()});
        const Scalar tag = Scalar::ofInteger(ScalarKind::UInt32, tagOf(conformer.type));
        result->fields.push_back({.name = Name("as" + conformer.type->decl->name.str()),
                                  .type = lowered,
                                  .annotations = {{ir::Mark::Tag, {{tag, {}}}}}});
    }
    tagged_[type] = result;
    byType_[result] = &unions_.emplace_back(std::move(made));
    if (conforms(type, sema::builtinType(context_.program, sema::BuiltinType::IDifferentiable))) {
        addDifferential(unions_.back(), result);
    }
    return result;
}

void Unions::addDifferential(const Union& primal, ir::Type* type) {
    ir::Type* result = context_.module.makeStruct(Name(type->name.str() + ".Differential"));
    result->range = type->range;
    result->differential = result;
    type->differential = result;
    Union made{Union::Form::Differential, primal.interface, primal.source, result, {}};
    for (const Union::Member& member : primal.members) {
        ir::Field& field = type->fields[member.field];
        const ir::Type* differential = context_.module.differentialOf(field.type);
        if (differential == nullptr) continue;
        field.derivative = static_cast<int>(result->partCount());
        made.members.push_back({member.owner, context_.types.sourceOf(differential), result->partCount()});
        result->fields.push_back({.name = field.name, .type = differential, .derivative = field.derivative});
    }
    byType_[result] = &unions_.emplace_back(std::move(made));
}

const ir::Type* Unions::makeStored(sema::Type type) {
    if (!sema::isInterfaceType(type)) context_.fail(diag::noBytes, sema::toString(type));
    addHostTypes(type);
    used_.insert(type);
    ir::Module& module = context_.module;
    ir::Type* result = module.makeStruct(Name(sema::toString(type) + ".Stored"));
    stored_[type] = result;
    const ir::Type* pair = module.vectorType(ScalarKind::UInt32, 2);
    result->fields.push_back({.name = Name("typeInfo"), .type = pair});
    result->fields.push_back({.name = Name("typeId"), .type = pair});
    Union& made = unions_.emplace_back(Union{Union::Form::Stored, type, type, result, {}});
    byType_[result] = &made;

    const std::optional<int64_t> limit =
        integerAttribute(context_, type->decl, type->arguments, AttributeKind::AnyValueSize);
    int64_t size = limit.value_or(0);
    for (const Conformer& conformer : conformersOf(type)) {
        const ir::Type* data = context_.types.stored(conformer.type);
        if (!isPlainData(data)) continue;
        made.members.push_back({conformer.type, conformer.type, storedDataField});
        const int64_t needed = naturalLayout(context_, data).size;
        if (limit && needed > size) {
            context_.where = conformer.type->decl->range;
            context_.fail(diag::conformerTooLarge, sema::toString(conformer.type), needed, sema::toString(type), size);
        }
        size = std::max(size, needed);
    }
    const auto words = static_cast<uint32_t>((size + 3) / 4);
    // Separate fields, since an array's elements would be 16 bytes apart in a constant buffer.
    ir::Type* data = module.makeStruct(Name("AnyValue" + std::to_string(words * 4)));
    for (uint32_t word = 0; word < words; ++word) {
        data->fields.push_back({.name = Name("word" + std::to_string(word)), .type = module.uintType()});
    }
    result->fields.push_back({.name = Name("data"), .type = data});
    return result;
}

const Union* Unions::find(const ir::Type* type) const {
    const auto found = byType_.find(type);
    return found != byType_.end() ? found->second : nullptr;
}

uint32_t Unions::tagOf(sema::Type type) {
    auto& tags = context_.discoveries.tags;
    return tags.insert({type, static_cast<uint32_t>(tags.size()) + 1}).first->second;
}

void Unions::add(sema::Type interface, Conformer conformer) {
    std::vector<Conformer>& known = context_.discoveries.conformers[interface];
    for (Conformer& other : known) {
        if (other.type != conformer.type) continue;
        if (!other.id) other.id = conformer.id;
        return;
    }
    known.push_back(conformer);
    if (used_.contains(interface)) context_.discoveries.isStale = true;
}

void Unions::addHostTypes(sema::Type interface) {
    if (!context_.discoveries.hostSupplied.insert(interface).second) return;
    std::vector<Conformer> supplied;
    for (const Conformance& named : context_.request.conformances) {
        if (named.interface == interface) supplied.push_back({context_.link(named.type), named.id});
    }
    std::vector<Conformer> others;
    std::vector<sema::Decl*> structs;
    for (const sema::Module* module : context_.request.modules) collectStructs(module->root, structs);
    for (sema::Decl* decl : structs) {
        const sema::Type type = sema::selfRef(decl);
        if (!conforms(type, interface)) continue;
        if (decl->has(syntax::Modifier::Export)) supplied.push_back({type, {}});
        if (!context_.types.holdsInterface(type)) others.push_back({type, {}});
    }
    // A view of a single function has no program around it that could supply them.
    const bool isProgram =
        std::ranges::any_of(context_.request.roots, [](const Root& root) { return root.stage.has_value(); });
    if (supplied.empty() && !isProgram) supplied = std::move(others);

    // They come first, since those without an id are numbered in order.
    std::vector<Conformer> earlier = std::exchange(context_.discoveries.conformers[interface], {});
    for (const Conformer& conformer : supplied) add(interface, conformer);
    for (const Conformer& conformer : earlier) add(interface, conformer);
}

std::vector<Conformer> Unions::conformersOf(sema::Type interface) {
    used_.insert(interface);
    return context_.discoveries.conformers[interface];
}

std::vector<int64_t> Unions::idsOf(sema::Type interface) {
    const std::vector<Conformer> conformers = conformersOf(interface);
    const auto isTaken = [&](int64_t id) {
        return std::any_of(conformers.begin(), conformers.end(),
                           [&](const Conformer& other) { return other.id == id; });
    };
    std::vector<int64_t> ids;
    int64_t next = 0;
    for (const Conformer& conformer : conformers) {
        while (isTaken(next)) ++next;
        ids.push_back(conformer.id ? *conformer.id : next++);
    }
    return ids;
}

bool Unions::conforms(sema::Type type, sema::Type interface) {
    if (interface->kind == TermKind::Conjunction) {
        return std::all_of(interface->arguments.begin(), interface->arguments.end(),
                           [&](sema::Type part) { return conforms(type, part); });
    }
    return sema::findWitness(context_.site, type, interface) != nullptr ||
           (type->decl != nullptr && sema::findWitness(type->decl, type, interface) != nullptr);
}

sema::Witness Unions::witnessOf(const Conformer& conformer, sema::Type interface) {
    sema::Decl* erasedAt = context_.discoveries.sites.insert({conformer.type, context_.site}).first->second;
    for (sema::Decl* site : {erasedAt, context_.site, conformer.type->decl}) {
        if (const sema::Witness witness = sema::findWitness(site, conformer.type, interface)) return witness;
    }
    context_.broken("'" + sema::toString(conformer.type) + "' does not conform to '" + sema::toString(interface) + "'");
}

const sema::Term* Unions::close(const sema::Term* term, sema::Type opened, const Conformer& conformer) {
    std::vector<const sema::Term*> from = witnessesAbout(opened, term);
    std::vector<const sema::Term*> to;
    for (const sema::Term* part : from) to.push_back(witnessOf(conformer, close((*part)[1], opened, conformer)));
    from.push_back(opened);
    to.push_back(conformer.type);
    return sema::replace(context_.program, term, from, to);
}

const sema::Term* Unions::choose(const sema::Term* term, sema::Type interface, const Conformer& conformer) {
    sema::WalkMemo<const sema::Term*> memo;
    const auto chosen = [&](const auto& self, const sema::Term* part) -> const sema::Term* {
        if (part == interface) return conformer.type;
        if (part->kind == TermKind::DynamicWitness) return witnessOf(conformer, (*part)[1]);
        const auto index = thisIndexOf(part);
        if (!index) return part;
        // The interface may be another of its arguments too, and stays itself there.
        std::vector<const sema::Term*> arguments(part->arguments.begin(), part->arguments.end());
        for (const size_t each : {*index, *index + 1})
            arguments[each] = memo.get((*part)[each], [&] { return self(self, (*part)[each]); });
        return sema::makeRef(part->decl, arguments);
    };
    return chosen(chosen, term);
}

const sema::Term* Unions::generalize(const sema::Term* term) {
    while (const sema::Type opened = firstOpened(term)) {
        std::vector<const sema::Term*> from = witnessesAbout(opened, term);
        std::vector<const sema::Term*> to;
        for (const sema::Term* part : from) {
            const std::vector<const sema::Term*> arguments{(*opened)[0], generalize((*part)[1])};
            to.push_back(sema::intern(context_.program, TermKind::DynamicWitness, nullptr, arguments));
        }
        from.push_back(opened);
        to.push_back((*opened)[0]);
        term = sema::replace(context_.program, term, from, to);
    }
    return term;
}

}  // namespace slanglens::lower
