#include "server/features/hover_layout.h"

#include <algorithm>
#include <array>

#include "layout/program_layout.h"
#include "lower/lower.h"
#include "sema/types.h"
#include "server/system/text.h"
#include "workspace/workspace.h"

namespace slanglens::server {
namespace {

using layout::Rules;
using layout::Slot;

bool isPlainData(const ir::Type* type) {
    if (type->kind == ir::TypeKind::Array) return type->count != ir::unsized && isPlainData(type->element);
    if (type->kind == ir::TypeKind::Struct) {
        return std::all_of(type->fields.begin(), type->fields.end(),
                           [](const ir::Field& field) { return isPlainData(field.type); });
    }
    return type->kind == ir::TypeKind::Scalar || type->kind == ir::TypeKind::Vector ||
           type->kind == ir::TypeKind::Matrix || type->kind == ir::TypeKind::Pointer;
}

/// Lowering takes only headers that have no errors.
bool haveSoundHeaders(const std::vector<sema::Module*>& modules) {
    return std::none_of(modules.begin(), modules.end(), [](sema::Module* module) {
        sema::checkHeader(module->root);
        return module->unit.diagnostics.hasErrors();
    });
}

bool isResolved(sema::Type type, int depth = 0) {
    constexpr int depthLimit = 32;
    if (type->hasError || type->hasParameters || depth > depthLimit || sema::isInterfaceType(type)) return false;
    if (sema::is(type, sema::BuiltinType::Array)) return isResolved((*type)[0], depth + 1);
    if (!sema::isRefTo(type, DeclKind::Struct) || sema::isInLibrary(type->decl)) return true;
    const sema::Decls fields = sema::fieldsOf(type->decl);
    return std::all_of(fields.begin(), fields.end(), [&](Decl* field) {
        return isResolved(sema::typeOf(sema::makeRef(field, type->arguments)), depth + 1);
    });
}

std::string describeMemory(const Document& document, sema::Type owner, const Decl* field) {
    if (!isResolved(owner)) return {};
    ir::Module module;
    module.matrixLayout = document.settings().matrixLayout;
    const ir::Type* type = lower::lowerType(module, document.module.root, owner);
    if (type == nullptr || type->kind != ir::TypeKind::Struct || type->fields.empty() || !isPlainData(type)) return {};
    const auto member = std::find_if(type->fields.begin(), type->fields.end(), [&](const ir::Field& other) {
        return field != nullptr && other.name == field->name;
    });
    if (field != nullptr && member == type->fields.end()) return {};

    constexpr std::array rules{std::pair("std430", Rules::Std430), std::pair("std140", Rules::Std140),
                               std::pair("scalar", Rules::Scalar), std::pair("D3D cbuffer", Rules::HlslConstantBuffer)};
    // Each distinct answer, with the rules that give it.
    std::vector<std::pair<std::string, std::vector<std::string>>> answers;
    for (const auto& [name, rule] : rules) {
        const layout::TypeLayout whole = layout::layoutOf(type, rule, module.matrixLayout);
        std::string text = fmt::format("Size {}, alignment {}", whole.size, whole.alignment);
        if (field != nullptr) {
            const MatrixLayout matrices =
                member->matrixLayout != MatrixLayout::Default ? member->matrixLayout : module.matrixLayout;
            text = fmt::format("Offset {}, size {}", whole.offsets[member - type->fields.begin()],
                               layout::layoutOf(member->type, rule, matrices).size);
        }
        auto same =
            std::find_if(answers.begin(), answers.end(), [&](const auto& answer) { return answer.first == text; });
        if (same == answers.end()) same = answers.insert(same, {text, {}});
        same->second.emplace_back(name);
    }
    std::vector<std::string> lines;
    lines.reserve(answers.size());
    for (const auto& [text, names] : answers)
        lines.push_back(answers.size() == 1 ? text : fmt::format("{} ({})", text, joined(names, ", ")));
    return joined(lines, "  \n");
}

std::string describeBinding(const layout::Binding& binding) {
    const auto inRegister = [&](char kind) {
        return fmt::format("`register({}{}, space{})`", kind, binding.index, binding.space);
    };
    switch (binding.slot) {
    case Slot::Descriptor: return fmt::format("binding {}, set {}", binding.index, binding.space);
    case Slot::ConstantBuffer: return inRegister('b');
    case Slot::ShaderResource: return inRegister('t');
    case Slot::UnorderedAccess: return inRegister('u');
    case Slot::Sampler: return inRegister('s');
    case Slot::Space: return fmt::format("space {}", binding.index);
    case Slot::PushConstant: return "push constants";
    case Slot::ShaderRecord: return "the shader record";
    case Slot::SpecializationConstant: return fmt::format("constant id {}", binding.index);
    case Slot::InputAttachment: return fmt::format("input attachment {}", binding.index);
    }
    return {};
}

std::string describeParameter(const Document& document, const Decl* variable) {
    lower::Request request;
    request.modules = document.analysis.workspace().closureOf(document.module);
    std::rotate(request.modules.begin(), request.modules.end() - 1, request.modules.end());
    if (!haveSoundHeaders(request.modules)) return {};
    request.matrixLayout = document.settings().matrixLayout;
    std::vector<std::string> lines;
    for (const auto& [target, heading] :
         {std::pair(Target::Spirv, "Vulkan: "), std::pair(Target::Hlsl, "Direct3D: ")}) {
        request.target = target;
        Diagnostics ignored;
        const std::unique_ptr<ir::Module> module = lower::lower(request, ignored);
        if (module == nullptr) continue;
        const layout::Scope globals = layout::layoutProgram(*module, {}, ignored).globals;
        for (const layout::Parameter& parameter : globals.parameters) {
            if (parameter.range != variable->range) continue;
            std::vector<std::string> places;
            if (parameter.buffer) places.push_back(describeBinding(*parameter.buffer));
            for (const layout::Binding& binding : parameter.bindings) {
                if (!parameter.buffer || binding.slot != parameter.buffer->slot)
                    places.push_back(describeBinding(binding));
            }
            if (places.empty() && globals.buffer) {
                places.push_back(
                    fmt::format("offset {} of the uniforms at {}", parameter.offset, describeBinding(*globals.buffer)));
            }
            if (!places.empty()) lines.push_back(heading + joined(places, "; "));
        }
    }
    return joined(lines, "  \n");
}

}  // namespace

std::string describeLayout(const Document& document, const Use& use) {
    Decl* decl = use.decl;
    if (sema::isInLibrary(decl) || isLocal(decl)) return {};
    const bool isField = decl->kind == DeclKind::Variable && sema::isField(decl);
    if (isField || decl->kind == DeclKind::Struct) {
        const bool isInstance =
            use.target != nullptr && use.target->kind == sema::TermKind::Ref && use.target->decl == decl;
        Decl* owner = isField ? decl->parent : decl;
        if (owner->kind != DeclKind::Struct) return {};
        return describeMemory(document, isInstance ? sema::makeRef(owner, use.target->arguments) : sema::selfRef(owner),
                              isField ? decl : nullptr);
    }
    return decl->kind == DeclKind::Variable && sema::isShaderParameter(decl) ? describeParameter(document, decl) : "";
}

}  // namespace slanglens::server
