// From optimized IR to a target's code.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "base/mapped_text.h"
#include "ir/module.h"
#include "layout/options.h"

namespace slanglens::emit {

/// What `-profile` and `-capability` say about the device.
struct Device {
    /// The 5 of SPIR-V 1.5.
    uint32_t spirvVersion = 5;
    /// `discard` leaves a helper invocation, which still takes part in derivatives.
    bool demotes = false;
    bool vulkanMemoryModel = false;
    bool descriptorHeaps = false;
    /// Hit objects use NVIDIA's extension, and not the portable one.
    bool vendorHitObjects = false;
};

/// The bytes between two entries of a descriptor heap. Zero leaves it to the size of the device's descriptors.
struct HeapStrides {
    uint32_t resources = 0;
    uint32_t samplers = 0;
    /// All resources lie as far apart as the larger of an image's and a buffer's descriptor.
    bool isUnified = false;
};

enum class Denormals : uint8_t { Any, Preserve, FlushToZero };

struct Options {
    Device device;
    HeapStrides heapStrides;
    /// `-denorm-mode-fp16`, `-fp32` and `-fp64`.
    std::array<Denormals, 3> denormals{};
    /// How a value lies in a byte address buffer on Vulkan. `-fvk-use-gl-layout` asks for std430.
    layout::Rules byteRules = layout::Rules::Scalar;
    /// `-g2`: a SPIR-V module describes its source, functions and variables.
    bool debugInformation = false;
    /// `-fp-mode precise`: no arithmetic may be fused or reordered.
    bool precise = false;
    /// `-fvk-use-dx-position-w`: a fragment shader reads the reciprocal of the position's w.
    bool reciprocalW = false;
    /// `-default-image-format-unknown`: an image's format never follows from its type.
    bool unknownFormats = false;
    /// `-fspv-reflect`: decorations that name the HLSL types and semantics.
    bool reflects = false;
    /// `#line` directives, or SPIR-V debug lines.
    bool lineDirectives = false;
    /// Stop after the target's passes, leaving in the module what the printer would receive.
    bool passesOnly = false;
    const SourceManager* sources = nullptr;
    layout::Options layout;
    /// `-fvk-use-entrypoint-name`. Without it, a SPIR-V module's only entry point is called `main`.
    bool keepEntryPointNames = false;
    /// `-fvk-invert-y`: negates the y of each position that a stage writes.
    bool invertY = false;
    /// Runs the SPIR-V validator, and reports what it finds.
    bool validate = true;
    /// Fills `Code::text` with the SPIR-V module's disassembly.
    bool disassemble = false;
};

struct Code {
    /// Source text. SPIR-V has none without `Options::disassemble`.
    MappedText text;
    std::vector<uint32_t> words;
    /// The source behind each SPIR-V instruction, in order.
    std::vector<SourceRange> instructionSources;
};

/// Runs the passes of `module.target` on the module, and prints it. What the target cannot do is reported.
Code emit(ir::Module& module, const Options& options, Diagnostics& diagnostics);

}  // namespace slanglens::emit
