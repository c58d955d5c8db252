// Draws with Dawn. Each line of input is a scene (see scene.py), and gets a line with the bytes that were drawn.
import { Buffer } from 'node:buffer';
import { readFileSync } from 'node:fs';
import process from 'node:process';
import { createInterface } from 'node:readline';

const { create, globals } = await import(process.argv[2]);
const { GPUBufferUsage: BufferUse, GPUTextureUsage: TextureUse, GPUMapMode } = globals;
const gpu = create([]);
const adapter = await gpu.requestAdapter();
const limits = ['maxColorAttachmentBytesPerSample', 'maxStorageTexturesPerShaderStage', 'maxVertexBuffers'];
const device = await adapter.requestDevice({
    requiredFeatures: [...adapter.features],
    requiredLimits: Object.fromEntries(limits.map((name) => [name, adapter.limits[name]])),
});

function partsOf(format) {
    const [, letters, bits, kind] = format.match(/([a-z]+)(\d+)(.*)/);
    const count = letters === 'depth' ? 1 : letters.length;
    return { bytes: (count * bits) / 8, attribute: `${kind}${bits}${count > 1 ? `x${count}` : ''}` };
}

function makeBuffer(hex, usage) {
    const bytes = Buffer.from(hex, 'hex');
    const buffer = device.createBuffer({ size: bytes.length, usage: usage | BufferUse.COPY_SRC, mappedAtCreation: true });
    new Uint8Array(buffer.getMappedRange()).set(bytes);
    buffer.unmap();
    return buffer;
}

function makeTexture({ format, shape, size, levels, bytes, drawn_by: earlier }, usage) {
    if (earlier) return draw(earlier, false)[0];
    const dimension = shape.startsWith('cube') ? '2d' : shape.slice(0, 2);
    usage |= TextureUse.COPY_SRC | TextureUse.COPY_DST;
    const texture = device.createTexture({ format, size, dimension, mipLevelCount: levels, usage });
    for (let mipLevel = 0, offset = 0; mipLevel < levels; ++mipLevel) {
        const extent = size.map((length, axis) => (axis < 2 || shape === '3d' ? Math.max(length >> mipLevel, 1) : length));
        const bytesPerRow = extent[0] * partsOf(format).bytes;
        const layout = { offset, bytesPerRow, rowsPerImage: extent[1] };
        device.queue.writeTexture({ texture, mipLevel }, Buffer.from(bytes, 'hex'), layout, extent);
        offset += bytesPerRow * extent[1] * extent[2];
    }
    return texture;
}

function makeResource({ kind, items: [item] }, written) {
    if (item.sampler) {
        const { filter, compare } = item.sampler;
        const repeats = { addressModeU: 'repeat', addressModeV: 'repeat', addressModeW: 'repeat' };
        const filters = { magFilter: filter, minFilter: filter, mipmapFilter: filter };
        return device.createSampler({ ...repeats, ...filters, compare: compare ?? undefined });
    }
    const made = item.block
        ? makeBuffer(item.block.bytes, BufferUse.UNIFORM | BufferUse.STORAGE)
        : makeTexture(item.texture, kind === 'image' ? TextureUse.STORAGE_BINDING : TextureUse.TEXTURE_BINDING);
    if (kind === 'storage' || kind === 'image') written.push(made);
    return item.block ? { buffer: made } : made.createView({ dimension: item.texture.shape });
}

function makePipeline(scene) {
    const stages = {};
    for (const { stage, path } of scene.modules) {
        const code = readFileSync(path, 'utf8');
        const constants = Object.entries(scene.constants).filter(([id]) => code.includes(`@id(${id})`));
        stages[stage] = { module: device.createShaderModule({ code }), constants: Object.fromEntries(constants) };
    }
    stages.vertex.buffers = scene.attributes.map(({ format, location, is_per_instance: isPerInstance }) => ({
        arrayStride: partsOf(format).bytes,
        stepMode: isPerInstance ? 'instance' : 'vertex',
        attributes: [{ format: partsOf(format).attribute, offset: 0, shaderLocation: location }],
    }));
    const blend = scene.multiplies_sources ? { color: { srcFactor: 'src1' }, alpha: {} } : undefined;
    const depth = scene.targets.find((format) => format.startsWith('depth'));
    stages.fragment.targets = scene.targets.filter((format) => format !== depth).map((format) => ({ format, blend }));
    return device.createRenderPipeline({
        ...stages,
        layout: 'auto',
        primitive: { topology: scene.topology },
        multisample: { count: scene.samples },
        depthStencil: depth && { format: depth, depthWriteEnabled: true, depthCompare: scene.depth_test },
    });
}

// Gives the targets, which with `resolves` have one sample, and then the resources that may be written.
function draw(scene, resolves) {
    const outputs = [];
    const attachments = { colorAttachments: [] };
    for (const format of scene.targets) {
        const usage = TextureUse.RENDER_ATTACHMENT | TextureUse.TEXTURE_BINDING | TextureUse.COPY_SRC;
        const make = (sampleCount) => device.createTexture({ format, size: scene.size, sampleCount, usage });
        const target = make(scene.samples);
        const resolved = resolves && scene.samples > 1 ? make(1) : undefined;
        const view = target.createView();
        outputs.push(resolved ?? target);
        if (format.startsWith('depth')) {
            attachments.depthStencilAttachment = { view, depthClearValue: scene.clear_depth, depthLoadOp: 'clear', depthStoreOp: 'store' };
        } else {
            const clearValue = Array(4).fill(scene.clear);
            attachments.colorAttachments.push({ view, resolveTarget: resolved?.createView(), clearValue, loadOp: 'clear', storeOp: 'store' });
        }
    }
    // The pipeline's layout has only what its shaders use.
    const code = scene.modules.map(({ path }) => readFileSync(path, 'utf8')).join('');
    const groups = [];
    for (const each of scene.resources) {
        if (code.includes(`@group(${each.set}) @binding(${each.binding})`)) {
            (groups[each.set] ??= []).push({ binding: each.binding, resource: makeResource(each, outputs) });
        }
    }
    const pipeline = makePipeline(scene);
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass(attachments);
    pass.setPipeline(pipeline);
    pass.setViewport(0, 0, scene.size[0] * scene.zoom, scene.size[1] * scene.zoom, 0, 1);
    groups.forEach((entries, set) => pass.setBindGroup(set, device.createBindGroup({ layout: pipeline.getBindGroupLayout(set), entries })));
    scene.attributes.forEach(({ bytes }, slot) => pass.setVertexBuffer(slot, makeBuffer(bytes, BufferUse.VERTEX)));
    pass.draw(scene.vertices, scene.instances, scene.first_vertex, scene.first_instance);
    pass.end();
    device.queue.submit([encoder.finish()]);
    return outputs;
}

async function hexOf(output) {
    const rows = output.format ? output.height * output.depthOrArrayLayers : 1;
    const used = output.format ? output.width * partsOf(output.format).bytes : output.size;
    const bytesPerRow = Math.ceil(used / 256) * 256;
    const buffer = device.createBuffer({ size: rows * bytesPerRow, usage: BufferUse.MAP_READ | BufferUse.COPY_DST });
    const encoder = device.createCommandEncoder();
    if (output.format) {
        const size = [output.width, output.height, output.depthOrArrayLayers];
        encoder.copyTextureToBuffer({ texture: output }, { buffer, bytesPerRow, rowsPerImage: output.height }, size);
    } else {
        encoder.copyBufferToBuffer(output, 0, buffer, 0, used);
    }
    device.queue.submit([encoder.finish()]);
    await buffer.mapAsync(GPUMapMode.READ);
    const bytes = Buffer.from(buffer.getMappedRange());
    return Array.from({ length: rows }, (_, row) => bytes.toString('hex', row * bytesPerRow, row * bytesPerRow + used)).join('');
}

async function answerTo(scene) {
    device.pushErrorScope('validation');
    const outputs = draw(scene, true);
    const error = await device.popErrorScope();
    return error ? { error: error.message.slice(0, 400) } : { outputs: await Promise.all(outputs.map(hexOf)) };
}

for await (const line of createInterface({ input: process.stdin })) {
    process.stdout.write(`${JSON.stringify(await answerTo(JSON.parse(line)))}\n`);
}
process.exit(0);
