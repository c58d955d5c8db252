// From what a user gives a run, by name, to its bindings.
#pragma once

#include "server/run/shader.h"
#include "server/run/texture_data.h"

namespace slanglens::server {

struct Argument {
    enum class Flag : uint8_t { Buffer, Texture, Set };
    Flag flag;
    std::string name;
    /// Numbers, `zeros:4x3`, `@FILE`, or the words of `TextureSettings`.
    std::string text;

    std::optional<std::string> file() const;
};

/// By its whole name, or by an end of it that no other has: `radius` for `params.radius`. Null when there is none.
const ShaderInput* findInput(const ShaderInputs& inputs, const std::string& name);

class Binder {
public:
    /// Throws `DataError`. A `--buffer` that names nothing is ignored.
    void bind(const ShaderInputs& inputs, std::span<const Argument> arguments, interp::Bindings& bindings);
    /// What `--save` writes. It takes the bytes out of the bindings.
    Bytes takeFile(const ShaderInput& input, interp::Bindings& bindings, FileKind kind);

    /// By the input's name. One with no size and no file is left for whoever knows a good size.
    std::map<std::string, TextureSettings> textureSettings;

private:
    void bindData(const ShaderInput& input, const Argument& argument, interp::Bindings& bindings);
    SharedTexture textureOf(const ShaderInput& input, const Argument& argument);

    std::map<std::string, Shape> shapes_;
    /// A byte address buffer takes an array's own bytes, and is saved as such an array again.
    std::map<std::string, std::pair<ScalarKind, Shape>> ownArrays_;
    /// The file that each texture was last read from, since a preview binds it again after every edit.
    std::map<std::string, std::pair<std::string, SharedTexture>> loaded_;
};

}  // namespace slanglens::server
