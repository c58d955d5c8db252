#include "autodiff/jacobian/leaves.h"

#include "autodiff/differentials.h"
#include "base/diagnostic.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

/// Gathers for each leaf what `descend` makes of `whole` on the way there.
template <typename T, typename Descend>
void collect(Module& module, const Type* type, const T& whole, const Descend& descend, std::vector<T>& leaves) {
    if (type->is(TypeKind::Scalar)) return leaves.push_back(whole);
    for (size_t part = 0; part < type->partCount(); ++part) {
        if (hasLeaves(module, type, part))
            collect(module, type->part(part), descend(whole, type, part), descend, leaves);
    }
}

}  // namespace

bool hasLeaves(Module& module, const Type* type, size_t part) {
    return (!type->is(TypeKind::Struct) || type->fields[part].derivative >= 0) &&
           module.differentialOf(type->part(part)) != nullptr;
}

uint64_t leafCount(Module& module, const Type* type) {
    if (type->is(TypeKind::Scalar)) return 1;
    return type->partCount() > 0 ? leafOffset(module, type, type->partCount()) : 0;
}

uint64_t leafOffset(Module& module, const Type* type, size_t part) {
    if (!type->is(TypeKind::Struct)) return part * leafCount(module, type->element);
    uint64_t offset = 0;
    for (size_t field = 0; field < part; ++field)
        offset += hasLeaves(module, type, field) ? leafCount(module, type->part(field)) : 0;
    return offset;
}

bool hasPlainLeaves(Module& module, const Type* type, const Type* number) {
    if (type->isNumeric()) return type->scalar == number->scalar;
    if (type->is(TypeKind::Array)) return type->length == nullptr && hasPlainLeaves(module, type->element, number);
    const Type* differential = type->differential;
    if (differential == nullptr || type->isDifferentiablePointer || differential->writtenAdd != nullptr ||
        differential->writtenZero != nullptr)
        return false;
    for (size_t field = 0; field < type->fields.size(); ++field) {
        if (hasLeaves(module, type, field) && !hasPlainLeaves(module, type->part(field), number)) return false;
    }
    return true;
}

std::vector<Name> leafNames(Module& module, const Type* type, Name name) {
    const auto descend = [](Name whole, const Type* outer, size_t part) {
        if (outer->is(TypeKind::Struct)) return Name(fmt::format("{}_{}", whole, outer->fields[part].name));
        if (outer->is(TypeKind::Vector) && part < 4) return Name(fmt::format("{}_{}", whole, "xyzw"[part]));
        return Name(fmt::format("{}_{}", whole, part));
    };
    std::vector<Name> names;
    collect(module, type, derivativeName(name.empty() ? Name("value") : name), descend, names);
    return names;
}

std::vector<Inst*> leafAddresses(Builder& builder, const Type* type, Inst* address) {
    const auto descend = [&](Inst* whole, const Type* outer, size_t part) {
        return builder.partAddress(whole, outer->is(TypeKind::Struct) ? outer->fields[part].derivative : part);
    };
    std::vector<Inst*> addresses;
    collect(builder.module(), type, address, descend, addresses);
    return addresses;
}

}  // namespace slanglens::autodiff
