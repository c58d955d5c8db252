// Structs whose fields must be a block's own members in GLSL: only those can have offsets, or no length.
#include <algorithm>

#include "emit/glsl/glsl.h"
#include "layout/type_layout.h"
#include "legalize/rewrite.h"

namespace slanglens::emit {

using namespace ir;

namespace {

bool isOffset(const Annotation& annotation) {
    return annotation.kind == SemanticKind::PackOffset || annotation.kind == AttributeKind::Offset;
}

bool hasPlacedField(const Type* type) {
    return std::ranges::any_of(type->fields,
                               [](const Field& field) { return std::ranges::any_of(field.annotations, isOffset); });
}

/// Whether a struct in the type has a field that its offset moves.
bool holdsMovedField(Module& module, const Type* type, layout::Rules rules) {
    return legalize::holds(type, [&](const Type* part) {
        if (!hasPlacedField(part)) return false;
        Type* plain = module.makeStruct({});
        plain->fields = part->fields;
        for (Field& field : plain->fields) std::erase_if(field.annotations, isOffset);
        return layout::layoutOf(plain, rules, module.matrixLayout).offsets !=
               layout::layoutOf(part, rules, module.matrixLayout).offsets;
    });
}

Inst* accessByMembers(Builder& builder, Inst* access) {
    if (access->op != Op::Load && access->op != Op::Store) return nullptr;
    Inst* address = access->operand(0);
    const Type* type = address->type->element;
    const bool isBlock = address->op == Op::BufferContents || !isPlace(address);
    if (!isBlock || !isSpreadInBlock(type)) return nullptr;
    std::vector<Inst*> members;
    for (size_t index = 0; index < type->fields.size(); ++index) {
        Inst* member = builder.fieldAddress(address, index);
        if (access->op == Op::Load) members.push_back(builder.load(member));
        if (access->op == Op::Store) builder.store(member, builder.part(access->operand(1), index));
    }
    if (access->op == Op::Load) return builder.emit(Op::Construct, type, members);
    access->remove();
    return nullptr;
}

}  // namespace

bool isSpreadInBlock(const Type* type) {
    return hasPlacedField(type) || (!type->fields.empty() && type->fields.back().type->count == unsized);
}

void accessBlocksByMembers(Module& module) { legalize::rewriteInsts(module, accessByMembers); }

std::string GlslDialect::blockMembers(const Type* holder, const Type* contents, const std::string& name) {
    const layout::Rules rules = layout::rulesFor(holder, Target::Glsl, options_);
    const auto checked = [&](const Type* member, std::string declaration) {
        if (holdsMovedField(output.module, member, rules))
            output.refuse("an explicit offset inside a field, a uniform parameter or a buffer's element");
        const auto isOpen = [&](const Type* part) { return part != member && part->count == unsized; };
        if (legalize::holds(member, isOpen)) output.refuse("an array of no length inside a field");
        return declaration + " ";
    };
    if (!name.empty()) return checked(contents, declarator(contents, name) + ";");
    const layout::TypeLayout placed = layout::layoutOf(contents, rules, output.module.matrixLayout);
    std::string members;
    for (size_t index = 0; index < contents->fields.size(); ++index) {
        const Field& field = contents->fields[index];
        members += fmt::format("layout(offset = {}) ", placed.offsets[index]) +
                   checked(field.type, fieldDeclaration(field, fieldName(contents, index)));
    }
    return members;
}

}  // namespace slanglens::emit
