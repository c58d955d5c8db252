// One dispatch or draw on the Vulkan device. A second process runs it, so that a driver's crash is only an error, and
// so that a shader which never ends can be cancelled.
#pragma once

#include <memory>
#include <optional>

#include "interp/texture/texture.h"
#include "server/system/child.h"

namespace slanglens::vulkan {

/// Its parts are plain data, and go through a pipe as they are.
struct Job {
    /// Memory for a buffer, or the texels of an image.
    struct Block {
        uint8_t* bytes;
        uint64_t size;
        bool isWritten;
    };
    /// The address of the block `target` goes at `offset` in `block`.
    struct Pointer {
        uint32_t block;
        uint64_t offset;
        uint32_t target;
    };
    /// Numbered as Vulkan's types of descriptor.
    enum class Use : uint8_t { Sampler, Combined, Texture, Image, Texels, StorageTexels, Uniform, Storage };
    /// The elements of an array follow each other.
    struct Binding {
        uint32_t set;
        uint32_t binding;
        Use use;
        uint32_t block = 0;
        /// Its `format` means nothing in the other process, which takes the next two.
        interp::TextureLayout texture = {};
        uint32_t format = 0;
        uint32_t texelBytes = 0;
        interp::Sampler sampler = {};
        bool compares = false;
    };
    struct Constant {
        uint32_t id;
        Scalar value;
    };
    struct Launch {
        /// Groups, or the width and the height in pixels.
        std::array<uint32_t, 3> size{};
        std::optional<uint32_t> pushBlock;
        /// It gets a draw's pixels, as four floats each.
        uint32_t targetBlock = 0;
    };

    Launch launch;
    /// A compute module. With a `vertexModule`, a fragment module that one triangle is drawn with.
    std::vector<uint32_t> module;
    std::vector<uint32_t> vertexModule;
    std::vector<Block> blocks;
    std::vector<Pointer> pointers;
    std::vector<Binding> bindings;
    std::vector<Constant> constants;
};

/// Starts the process on first use, and again after a failure.
class Remote {
public:
    /// Changes the blocks that are written. Gives the reason for a failure, or else nothing.
    std::string run(Job& job);

private:
    std::string exchange(Job& job);

    std::unique_ptr<server::Child> child_;
};

/// The program's first argument, when it is that process.
inline constexpr std::string_view hostCommand = "--vulkan-host";
[[noreturn]] void host(int parent);

}  // namespace slanglens::vulkan
