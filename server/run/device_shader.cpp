#include "server/run/device_shader.h"
#include "legalize/resources.h"

#include <algorithm>
#include <deque>

#include "base/diagnostics/pictures.h"
#include "pipeline/painter.h"
#include "pipeline/target_profile.h"
#include "server/run/device_layout.h"
#include "server/vulkan/job.h"

namespace slanglens::server {
namespace {

using Kind = interp::Input::Kind;
using vulkan::Job;

/// A writable buffer that is not given has at least this many bytes.
constexpr uint64_t leastSpareBytes = 1 << 20;

/// Puts what the bindings say about a uniform over its bytes.
void overwrite(std::span<uint8_t> place, const ShaderInput& input, const interp::Bindings& bindings) {
    place = place.first(
        std::min<uint64_t>(place.size(), layout::layoutOf(input.element, input.rules, input.matrices).size));
    const auto put = [&](const Bytes& bytes) {
        std::copy_n(bytes.begin(), std::min(bytes.size(), place.size()), place.begin());
    };
    if (const auto given = bindings.buffers.find(input.name); given != bindings.buffers.end()) put(given->second.bytes);
    const auto given = bindings.uniforms.find(input.name);
    if (given == bindings.uniforms.end()) return;
    Bytes old(place.begin(), place.end());
    old.resize(interp::strideOf(input));
    interp::Values values = interp::unpack(input, old);
    std::copy_n(given->second.begin(), std::min(given->second.size(), values.size()), values.begin());
    put(interp::pack(input, values));
}

/// The job of one run. It points into the bindings.
class JobBuilder {
public:
    JobBuilder(const DeviceLayout& layout, const ShaderInputs& inputs, interp::Bindings& bindings, uint64_t threads)
        : layout_(layout), inputs_(inputs), bindings_(bindings), threads_(threads) {}

    /// With `compares`, a texture of one float is taken for a depth.
    void build(bool compares) {
        for (const uint64_t size : layout_.blocks) blockOf(owned_.emplace_back(size), false);
        if (layout_.pushBlock) job.launch.pushBlock = *layout_.pushBlock;
        for (const auto& [index, block, offset] : layout_.data) {
            const ShaderInput& input = inputs_[index];
            if (input.kind == Kind::Uniform)
                overwrite(std::span(owned_[block]).subspan(offset), input, bindings_);
            else if (input.isUsed)
                job.pointers.push_back({static_cast<uint32_t>(block), offset, bufferOf(input)});
        }
        for (const auto& [id, index] : layout_.constants) {
            const ShaderInput& input = inputs_[index];
            if (!bindings_.uniforms.contains(input.name) && !bindings_.buffers.contains(input.name)) continue;
            Bytes bytes(interp::strideOf(input));
            overwrite(bytes, input, bindings_);
            job.constants.push_back({id, interp::unpack(input, bytes).at(0)});
        }
        for (const auto& [place, elements] : layout_.descriptors) {
            for (const DeviceLayout::Descriptor& element : elements)
                describe(job.bindings.emplace_back(Job::Binding{place.first, place.second}), element, compares);
        }
    }

    /// Cuts the buffers that were not given to what the run has written.
    void trim(Diagnostics& diagnostics) {
        for (const ShaderInput* input : unsized_) {
            Bytes& bytes = bindings_.buffers[input->name].bytes;
            const uint64_t stride = std::max<uint64_t>(interp::strideOf(*input), 1);
            const auto last = std::find_if(bytes.rbegin(), bytes.rend(), [](uint8_t byte) { return byte != 0; });
            if (static_cast<uint64_t>(last - bytes.rbegin()) < stride)
                throw DataError(
                    fmt::format("'{0}' is too long to guess; give its length with --buffer {0}=zeros:N", input->name));
            bytes.resize((bytes.rend() - last + stride - 1) / stride * stride);
            diagnostics.report(input->range, diag::deviceBufferUnsized, input->name, input->name);
        }
    }

    uint32_t blockOf(std::span<uint8_t> bytes, bool isWritten) {
        const auto known = std::ranges::find(job.blocks, bytes.data(), &Job::Block::bytes);
        if (known != job.blocks.end() && !bytes.empty()) return static_cast<uint32_t>(known - job.blocks.begin());
        job.blocks.push_back({bytes.data(), bytes.size(), isWritten});
        return static_cast<uint32_t>(job.blocks.size() - 1);
    }

    Job job;

private:
    uint32_t bufferOf(const ShaderInput& input) {
        const auto [buffer, isNew] = bindings_.buffers.try_emplace(input.name);
        if (isNew && input.isWritable) {
            const uint64_t stride = std::max<uint64_t>(interp::strideOf(input), 1);
            const uint64_t wanted = std::max(productOf(Shape{threads_, stride, 4}), leastSpareBytes);
            buffer->second.bytes.resize(std::min(wanted, 64 * leastSpareBytes) / stride * stride);
            unsized_.push_back(&input);
        }
        return blockOf(buffer->second.bytes, input.isWritable);
    }

    void describe(Job::Binding& binding, const DeviceLayout::Descriptor& element, bool compares) {
        using enum Job::Use;
        if (element.source == DeviceLayout::Descriptor::Source::Block) {
            binding.use = Uniform;
            binding.block = static_cast<uint32_t>(element.index);
            return;
        }
        const ShaderInput& input = inputs_[element.index];
        if (const auto given = bindings_.samplers.find(input.name); given != bindings_.samplers.end())
            binding.sampler = *given->second;
        binding.use = input.kind == Kind::Sampler ? Sampler : Storage;
        binding.compares = input.type->is(ir::OpaqueKind::SamplerComparisonState);
        if (element.source == DeviceLayout::Descriptor::Source::CounterOfInput) {
            Bytes& counter = bindings_.buffers[input.name + "_counter"].bytes;
            counter.resize(sizeof(int32_t));
            binding.block = blockOf(counter, true);
        } else if (input.kind == Kind::Buffer) {
            binding.block = bufferOf(input);
        } else if (input.kind == Kind::Texture) {
            const ir::TextureInfo info = ir::textureInfo(input.type);
            if (info.isMultisampled)
                throw DataError(fmt::format("the multisampled texture '{}' cannot be given to a device", input.name));
            interp::Texture& texture = *bindings_.textures.at(input.name);
            binding.use = info.shape == ir::TextureShape::Buffer ? (input.isWritable ? StorageTexels : Texels)
                          : input.isWritable                     ? Image
                          : info.isCombined                      ? Combined
                                                                 : Texture;
            binding.block = blockOf(texture.bytes(), input.isWritable);
            binding.texture = texture;
            binding.format = texture.format->vulkan;
            binding.texelBytes = texture.format->bytes;
            binding.compares = info.isCombined
                                   ? info.isShadow
                                   : compares && binding.use == Texture && info.shape != ir::TextureShape::D3;
        }
    }

    const DeviceLayout& layout_;
    const ShaderInputs& inputs_;
    interp::Bindings& bindings_;
    uint64_t threads_;
    std::deque<Bytes> owned_;
    std::vector<const ShaderInput*> unsized_;
};

class DeviceShader final : public Shader {
public:
    DeviceShader(std::shared_ptr<vulkan::Remote> device, const layout::ProgramLayout& program)
        : device_(std::move(device)), layout_(program) {
        inputs = std::move(layout_.inputs);
    }

    bool compile(ir::Module& code, const pipeline::Selection& selection, Diagnostics& diagnostics) {
        const ir::Function* root = code.roots.front();
        const ir::Annotation* size = ir::findAnnotation(root->annotations, AttributeKind::NumThreads);
        for (size_t axis = 0; size != nullptr && axis < size->arguments.size(); ++axis)
            groupSize.at(axis) = static_cast<uint32_t>(size->arguments[axis].value.integer());
        survey(code, diagnostics);
        emit::Options options{.device = pipeline::deviceOf(selection, Target::Spirv)};
        if (root->stage == Stage::Fragment) vertices_ = emit::emit(*pipeline::screenTriangle(), {}, diagnostics).words;
        words_ = emit::emit(code, options, diagnostics).words;
        if (diagnostics.hasErrors()) return false;
        keepUsedDescriptors(code);
        return true;
    }

    bool dispatch(Groups groups, interp::Bindings& bindings, Transcript& transcript) const override {
        const uint64_t threads =
            productOf(Shape{groups[0], groups[1], groups[2], groupSize[0], groupSize[1], groupSize[2]});
        JobBuilder builder(layout_, inputs, bindings, threads);
        builder.build(compares_);
        builder.job.launch.size = groups;
        return run(builder, transcript);
    }

    bool draw(Picture& picture, interp::Bindings& bindings, Transcript& transcript) const override {
        JobBuilder builder(layout_, inputs, bindings, picture.pixels.size());
        builder.build(compares_);
        builder.job.launch.size = {picture.width, picture.height, 1};
        builder.job.launch.targetBlock = builder.blockOf(
            {reinterpret_cast<uint8_t*>(picture.pixels.data()), picture.pixels.size() * sizeof(Picture::Pixel)}, true);
        builder.job.vertexModule = vertices_;
        return run(builder, transcript);
    }

private:
    void survey(const ir::Module& code, Diagnostics& diagnostics) {
        bool prints = false;
        for (const ir::Function* function : ir::reachableFunctions(code.roots)) {
            for (const ir::Inst* inst : function->body != nullptr ? ir::instsOfBody(function->body) : ir::Insts()) {
                if (inst->op == ir::Op::Print && !std::exchange(prints, true))
                    diagnostics.report(inst->range, diag::devicePrintsNothing);
                if (inst->op == ir::Op::TextureSample || inst->op == ir::Op::TextureGather)
                    compares_ = compares_ || (inst->immediate & ir::textureCompare) != 0;
            }
        }
    }

    /// The target's passes have left a global for each descriptor that the code uses.
    void keepUsedDescriptors(const ir::Module& code) {
        decltype(layout_.descriptors) used;
        for (const ir::Inst* global : code.globals) {
            const std::optional<layout::Binding> binding = layout::bindingOf(global, layout::Slot::Descriptor);
            if (!binding) continue;
            if (legalize::isDescriptorHeap(global))
                throw DataError("--device vulkan cannot bind a DescriptorHandle; use --device cpu");
            const auto found = layout_.descriptors.find({binding->space, binding->index});
            if (found == layout_.descriptors.end()) {
                throw DataError(fmt::format("'{}' is a kind of resource that --device vulkan cannot bind: '{}'",
                                            global->name, ir::toString(global->type->element)));
            }
            used.insert(*found);
        }
        layout_.descriptors = std::move(used);
    }

    bool run(JobBuilder& builder, Transcript& transcript) const {
        builder.job.module = words_;
        if (const std::string failure = device_->run(builder.job); !failure.empty()) throw DataError(failure);
        builder.trim(transcript.diagnostics);
        return true;
    }

    std::shared_ptr<vulkan::Remote> device_;
    DeviceLayout layout_;
    std::vector<uint32_t> words_;
    std::vector<uint32_t> vertices_;
    bool compares_ = false;
};

}  // namespace

std::shared_ptr<vulkan::Remote> vulkanDevice() { return std::make_shared<vulkan::Remote>(); }

std::unique_ptr<Shader> makeDeviceShader(std::shared_ptr<vulkan::Remote> device, ir::Module& module,
                                         const pipeline::Selection& selection, Diagnostics& diagnostics) {
    if (!module.roots.front()->stage)
        throw DataError("--device vulkan runs entry points, and no CUDA kernel or plain function");
    // Writing the code reports what is wrong with the layout.
    Diagnostics repeated;
    auto shader = std::make_unique<DeviceShader>(std::move(device), layout::layoutProgram(module, {}, repeated));
    return shader->compile(module, selection, diagnostics) ? std::move(shader) : nullptr;
}

}  // namespace slanglens::server
