#include "base/target_info.h"

#include <vector>

namespace slanglens {
namespace {

using Api = TargetInfo::Api;
using Functions = TargetInfo::Functions;
using Grammar = TargetInfo::Grammar;
using enum TargetInfo::Trait;

constexpr TargetInfo interpreter{
    .target = Target::Interpreter,
    .name = "interp",
    .title = "Interpreter",
    .caseName = "interp",
    .api = Api::Interpreter,
    .grammar = Grammar::None,
};

constexpr TargetInfo hlsl{
    .target = Target::Hlsl,
    .name = "hlsl",
    .title = "HLSL",
    .languageId = "hlsl",
    .extension = "hlsl",
    .caseName = "hlsl",
    .capabilityPrefixes = "sm_ hlsl_2",
    .api = Api::Direct3D,
    .grammar = Grammar::C,
    .functions = Functions::Hlsl,
    .traits = hasMatricesOfOneLine | shadowSamplerMustCompare | hasTypedByteAccess | hasPrecise | hasOurTextureMethods,
};

constexpr TargetInfo glsl{
    .target = Target::Glsl,
    .name = "glsl",
    .title = "GLSL",
    .languageId = "glsl",
    .extension = "glsl",
    .caseName = "glsl",
    .capabilityPrefixes = "GL glsl_",
    .vendorHitObjects = "_GL_NV_shader_invocation_reorder",
    .api = Api::Vulkan,
    .grammar = Grammar::C,
    .functions = Functions::Glsl,
    .traits = needsReturns | shadowSamplerMustCompare | shadowTextureMustCompare | tessellatesInDomainStage |
              variesMatricesByRow | hasExtensionLines | numbersFiles | hasSpecializedLengths | hasPrecise |
              reducesAnyType,
};

constexpr TargetInfo spirv{
    .target = Target::Spirv,
    .name = "spirv",
    .title = "SPIR-V module",
    .languageId = "binary",
    .extension = "spv",
    .caseName = "spirv",
    .capabilityPrefixes = "spirv_ spv SPV_",
    .vendorHitObjects = "SPV_NV_shader_invocation_reorder",
    .api = Api::Vulkan,
    .grammar = Grammar::None,
    .traits = isSpirv | needsReturns | needsQuadsForDerivatives | refusesBoolVaryings | warnsOfSlangcFaults,
};

constexpr TargetInfo metal{
    .target = Target::Metal,
    .name = "metal",
    .title = "Metal",
    .languageId = "cpp",
    .extension = "metal",
    .caseName = "metal",
    .capabilityPrefixes = "metallib_",
    .api = Api::Metal,
    .grammar = Grammar::C,
    .functions = Functions::Metal,
    .traits = writesMeshElementsWhole | hasLibraryNamespace,
};

constexpr TargetInfo wgsl{
    .target = Target::Wgsl,
    .name = "wgsl",
    .title = "WGSL",
    .languageId = "wgsl",
    .extension = "wgsl",
    .caseName = "wgsl",
    .api = Api::WebGpu,
    .grammar = Grammar::Wgsl,
    .functions = Functions::Wgsl,
    .traits = needsReturns | shadowSamplerMustCompare | hasSpecializedLengths,
};

constexpr TargetInfo cuda{
    .target = Target::Cuda,
    .name = "cuda",
    .title = "CUDA",
    .languageId = "cuda-cpp",
    .extension = "cu",
    .caseName = "cuda",
    .capabilityPrefixes = "cuda_",
    .api = Api::Cuda,
    .grammar = Grammar::Cpp,
    .traits = hasKernels,
};

constexpr TargetInfo cpp{
    .target = Target::Cpp,
    .name = "cpp",
    .title = "C++",
    .languageId = "cpp",
    .extension = "cpp",
    .caseName = "cpp",
    .api = Api::Native,
    .grammar = Grammar::Cpp,
    .traits = linksFunctions,
};

constexpr TargetInfo torch{
    .target = Target::Torch,
    .name = "torch",
    .title = "PyTorch extension",
    .languageId = "cuda-cpp",
    .extension = "cu",
    .caseName = "cuda",
    .capabilityPrefixes = "cuda_",
    .api = Api::Cuda,
    .grammar = Grammar::Cpp,
    .traits = hasKernels | bindsToPython,
};

/// Null past the last. With no `default`, a target that has no record does not compile.
constexpr const TargetInfo* recordOf(Target target) {
    switch (target) {
    case Target::Interpreter: return &interpreter;
    case Target::Hlsl: return &hlsl;
    case Target::Glsl: return &glsl;
    case Target::Spirv: return &spirv;
    case Target::Metal: return &metal;
    case Target::Wgsl: return &wgsl;
    case Target::Cuda: return &cuda;
    case Target::Cpp: return &cpp;
    case Target::Torch: return &torch;
    }
    return nullptr;
}

}  // namespace

const TargetInfo& infoOf(Target target) { return *recordOf(target); }

std::span<const TargetInfo* const> allTargets() {
    static const std::vector<const TargetInfo*> all = [] {
        std::vector<const TargetInfo*> records;
        while (const TargetInfo* next = recordOf(static_cast<Target>(records.size()))) records.push_back(next);
        return records;
    }();
    return all;
}

std::string targetNames(std::string_view separator) {
    std::string names;
    for (const TargetInfo* info : allTargets()) {
        if (!info->isInterpreted()) names.append(names.empty() ? "" : separator).append(info->name);
    }
    return names;
}

std::string_view targetName(Target target) { return infoOf(target).name; }

std::optional<Target> parseTarget(std::string_view name) {
    for (const TargetInfo* info : allTargets()) {
        if (info->name == name) return info->target;
    }
    return std::nullopt;
}

}  // namespace slanglens
