// One compiled entry point, on the processor or on a Vulkan device.
#pragma once

#include "interp/bindings.h"
#include "pipeline/compile.h"
#include "server/data/images.h"

namespace slanglens::vulkan {
class Remote;
}

namespace slanglens::server {

using Groups = std::array<uint32_t, 3>;
class Shader;

struct RunOptions {
    bool doublePrecision = false;
    bool checks = true;
    /// For the whole run and for each group, in place of the engine's own budgets.
    std::optional<uint64_t> stepLimit;
    /// The threads in a group of a kernel that has no `[numthreads]`.
    Groups groupSize{1, 1, 1};
    /// Null for the processor.
    std::shared_ptr<vulkan::Remote> device;
    /// If it is set, lowering keeps the source, and this makes the shader. Of a scene it takes the last one.
    std::function<std::unique_ptr<Shader>(std::unique_ptr<ir::Module>, Diagnostics&)> debugger = nullptr;
};

/// For `RunOptions`. Nothing starts before the first run.
std::shared_ptr<vulkan::Remote> vulkanDevice();

struct ShaderInput : interp::Input {
    bool isUsed = true;
};
using ShaderInputs = std::vector<ShaderInput>;

/// What runs say besides their results.
struct Transcript {
    Diagnostics diagnostics;
    std::string printed;
};

/// A run returns false after an error in the transcript, and throws `DataError` when its device fails.
class Shader {
public:
    virtual ~Shader() = default;
    virtual bool dispatch(Groups groups, interp::Bindings& bindings, Transcript& transcript) const = 0;
    /// For a painter: it fills the whole picture.
    virtual bool draw(Picture& picture, interp::Bindings& bindings, Transcript& transcript) const = 0;

    /// The types and the annotations of the inputs live here.
    std::unique_ptr<ir::Module> module;
    const ir::Function* entry = nullptr;
    ShaderInputs inputs;
    Groups groupSize{1, 1, 1};
};

/// The selection's one entry point or function, lowered for the device. Null after an error.
std::unique_ptr<ir::Module> lowerFor(const RunOptions& options, workspace::Workspace& workspace,
                                     const pipeline::Selection& selection, Diagnostics& diagnostics,
                                     ir::Derivation derivation = ir::Derivation::None);
/// Null after an error, and for no module.
std::unique_ptr<Shader> makeShader(const RunOptions& options, std::unique_ptr<ir::Module> module,
                                   const pipeline::Selection& selection, Diagnostics& diagnostics);

}  // namespace slanglens::server
