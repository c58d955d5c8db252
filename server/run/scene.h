// All that makes one picture: a painter, a compute entry point, or the calls of a playground program.
#pragma once

#include "server/run/subjects.h"
#include "server/run/supplies.h"

namespace slanglens::server {

/// It is valid until the workspace next changes.
class Scene {
public:
    /// Nothing after an error.
    static std::optional<Scene> compile(workspace::Workspace& workspace, const Subject& subject,
                                        const RunOptions& options, Diagnostics& diagnostics);

    /// A texture that the user gave has its own size. Throws `DataError` if another was given too.
    void fitToScreen(const interp::Bindings& bindings, bool isSizeGiven, Frame& frame) const;
    /// Adds the resources that the user has not given. The frames that follow share them.
    void begin(const Frame& frame, const Binder& binder, interp::Bindings& bindings, Diagnostics& diagnostics) const;
    /// Runs one frame. The picture is empty if the program only prints, and there is none after an error.
    std::optional<Picture> draw(const Frame& frame, bool isFirst, interp::Bindings& bindings,
                                Transcript& transcript) const;
    /// Draws another painter of the same function.
    std::optional<Picture> paint(const Shader& painter, const Frame& frame, interp::Bindings& bindings,
                                 Transcript& transcript) const;

    /// The value that a uniform has in this frame.
    interp::Values valueOf(const ShaderInput& input, const Frame& frame, const interp::Bindings& bindings) const;
    /// Whether one frame can differ from the last with no help from the user.
    bool moves() const;
    /// Whether the screen's first row is the picture's last.
    bool isBottomUp() const;
    bool isPainted() const { return subject.kind == Drawable::Function || subject.kind == Drawable::Fragment; }

    Subject subject;
    /// Of the entry point or the function, or of the last call.
    std::string name;
    SourceRange range;
    /// Those of all its shaders, each once.
    ShaderInputs inputs;
    /// The texture that is shown, or null.
    const ShaderInput* screen = nullptr;
    /// What a derivative image can be by.
    std::vector<std::string> differentiable;

private:
    void addUniforms(const Frame& frame, interp::Bindings& bindings) const;
    std::optional<Groups> groupsOf(const Shader& shader, const interp::Bindings& bindings,
                                   Diagnostics& diagnostics) const;
    void chooseScreen();

    std::vector<std::unique_ptr<Shader>> shaders_;
    std::map<std::string, interp::Values> defaults_;
};

}  // namespace slanglens::server
