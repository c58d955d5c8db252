// One record for each target. Code that several targets share asks it for a property, and never for a target's name.
#pragma once

#include <span>
#include <string>

#include "base/target.h"

namespace slanglens {

struct TargetInfo {
    /// The API that runs the code. It settles how parameters are bound and how buffers are laid out.
    enum class Api : uint8_t { Interpreter, Vulkan, WebGpu, Direct3D, Metal, Cuda, Native };
    /// How statements and constructors are written.
    enum class Grammar : uint8_t { None, C, Cpp, Wgsl };
    /// A column of `emit/text/spellings.def`.
    enum class Functions : uint8_t { Hlsl, Glsl, Metal, Wgsl, C };

    /// Each is a way in which a target departs from most.
    enum Trait : uint32_t {
        // What a program may hold.
        isSpirv = 1 << 0,                   ///< it takes `spirv_asm`, and a profile picks its version
        hasKernels = 1 << 1,                ///< `[CudaKernel]` and `__dispatch_kernel`
        bindsToPython = 1 << 2,             ///< `[TorchEntryPoint]`
        linksFunctions = 1 << 3,            ///< the host supplies a function that has no body
        hasMatricesOfOneLine = 1 << 4,      ///< such as `float1x4`
        needsReturns = 1 << 5,              ///< no path may run off the end of a function that has a result
        needsQuadsForDerivatives = 1 << 6,  ///< outside a fragment shader
        refusesBoolVaryings = 1 << 7,       ///< vectors of them
        shadowSamplerMustCompare = 1 << 8,  ///< in a combined texture
        shadowTextureMustCompare = 1 << 9,  ///< it cannot even be loaded from
        writesMeshElementsWhole = 1 << 10,  ///< never a field of a vertex alone
        warnsOfSlangcFaults = 1 << 11,      ///< we know where slangc's code for it is wrong

        // What the shared passes need to know.
        tessellatesInDomainStage = 1 << 12,  ///< the domain shader declares what the hull shader's attributes say
        hasTypedByteAccess = 1 << 13,        ///< a byte address buffer loads any scalar
        variesMatricesByRow = 1 << 14,       ///< whatever their order

        // What the shared printer needs to know.
        hasExtensionLines = 1 << 15,      ///< `#extension`
        numbersFiles = 1 << 16,           ///< so `#line` cannot name one
        hasLibraryNamespace = 1 << 17,    ///< so an entry point may have the name of a built-in
        hasSpecializedLengths = 1 << 18,  ///< an array's length may name a specialization constant
        hasPrecise = 1 << 19,             ///< the qualifier of a variable
        hasOurTextureMethods = 1 << 20,   ///< so that each operand is printed once
        reducesAnyType = 1 << 21,         ///< a wave has every reduction and prefix, of `bool` too
    };

    Target target;
    /// On the command line and in settings. The next three describe its view.
    std::string_view name;
    std::string_view title;
    std::string_view languageId;
    std::string_view extension;
    /// Its case in a `__target_switch`.
    std::string_view caseName;
    /// How the names of its versions and extensions start, separated by spaces.
    std::string_view capabilityPrefixes;
    /// The capability that asks for NVIDIA's hit objects, where there is a choice.
    std::string_view vendorHitObjects;
    Api api;
    Grammar grammar;
    Functions functions = Functions::C;
    uint32_t traits = 0;

    bool has(Trait trait) const { return (traits & trait) != 0; }
    bool uses(Api other) const { return api == other; }

    bool isInterpreted() const { return uses(Api::Interpreter); }
    /// A resource has a set and a binding.
    bool bindsDescriptors() const { return uses(Api::Vulkan) || uses(Api::WebGpu); }
    /// A resource has an index among those of its class.
    bool bindsRegisters() const { return uses(Api::Direct3D) || uses(Api::Metal); }
    /// A resource is a plain value, and any function may be called by the host.
    bool holdsResourcesInMemory() const { return uses(Api::Cuda) || uses(Api::Native); }
    /// The code must say which resource it means.
    bool hasStaticResources() const { return bindsDescriptors() || uses(Api::Direct3D); }
    /// It heeds `[vk::offset]`, and the layout that a pointer's type names.
    bool hasVulkanLayouts() const { return uses(Api::Vulkan) || isInterpreted(); }
};

const TargetInfo& infoOf(Target target);
/// In the order of the enum, the interpreter first.
std::span<const TargetInfo* const> allTargets();
/// Of all but the interpreter, for help and messages.
std::string targetNames(std::string_view separator);

}  // namespace slanglens
