#include "emit/cuda/surface_formats.h"

#include <algorithm>

#include "base/diagnostics/target_limits.h"
#include "layout/image_format.h"
#include "layout/type_layout.h"
#include "legalize/rewrite.h"
#include "opt/passes.h"

namespace slanglens::emit {

using namespace ir;

namespace {

/// The types of the writable textures that the host passes with a format that the type does not say.
class FormattedTypes {
public:
    explicit FormattedTypes(const Module& module) {
        for (const Inst* global : module.globals) add(global->type->element, global->annotations);
        for (const Function* root : module.roots) {
            for (const Inst* parameter : root->parameters)
                add(legalize::valueTypeOf(parameter), parameter->annotations);
        }
    }

    bool empty() const { return types_.empty(); }
    bool has(const Type* type) const { return types_.contains(type); }
    bool isIn(const Inst* value) const {
        const Type* type = value->type->is(TypeKind::Pointer) ? value->type->element : value->type;
        return legalize::holds(type, [&](const Type* part) { return has(part); });
    }

private:
    void add(const Type* type, const Annotations* annotations) {
        type = layout::innermostElement(type);
        if (layout::isParameterGroup(type)) add(type->element, nullptr);
        for (const Field& field : type->fields) add(field.type, &field.annotations);
        if (type->is(OpaqueKind::Texture) && layout::isWritable(type) &&
            layout::imageFormatOf(type, annotations) != layout::imageFormatOf(type, nullptr))
            types_.insert(type);
    }

    HashSet<const Type*> types_;
};

bool comesFromDeclaration(const Inst* value) {
    while (value->op == Op::Load || value->op == Op::Field || value->op == Op::Element ||
           legalize::isAddressStep(value))
        value = value->operand(0);
    return value->op == Op::Parameter || (value->op == Op::Global && value->type->space == AddressSpace::Uniform);
}

}  // namespace

void exposeSurfaceFormats(Module& module, Diagnostics& diagnostics) {
    const FormattedTypes formatted(module);
    if (formatted.empty()) return;
    const auto isFormatted = [&](const Inst* value) { return formatted.isIn(value); };
    for (Function* function : legalize::definedFunctions(module)) {
        opt::inlineCalls(module, function, [&](const Inst* call) {
            return isFormatted(call) || std::ranges::any_of(call->operands(), isFormatted);
        });
        opt::simplify(module, function);
    }
    for (const Function* function : legalize::definedFunctions(module)) {
        for (const Inst* inst : instsOfBody(function->body)) {
            if ((inst->op == Op::TextureLoad || inst->op == Op::TextureStore) &&
                formatted.has(inst->operand(0)->type) && !comesFromDeclaration(inst->operand(0)))
                diagnostics.report(inst->range, diag::surfaceFormatNotKnown);
        }
    }
}

}  // namespace slanglens::emit
