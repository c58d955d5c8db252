// Compiles and dispatches WGSL with Dawn. Each line of input is a job; each buffer's file is updated in place.
import { readFileSync, writeFileSync, writeSync } from 'node:fs';
import process from 'node:process';
import { text } from 'node:stream/consumers';

const { create, globals } = await import(process.argv[2]);
const { GPUBufferUsage: Usage, GPUMapMode } = globals;
const gpu = create([]);
const adapter = await gpu.requestAdapter();
const features = { f16: 'shader-f16', subgroups: 'subgroups', dual_source_blending: 'dual-source-blending', clip_distances: 'clip-distances' };
const formats = ['bgra8unorm-storage', 'texture-formats-tier1'];
const device = await adapter.requestDevice({
    requiredFeatures: [...Object.values(features), ...formats].filter((feature) => adapter.features.has(feature)),
    requiredLimits: { maxStorageBuffersPerShaderStage: adapter.limits.maxStorageBuffersPerShaderStage },
});

async function dispatch(job, code, module) {
    const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
    const groups = [];
    const bound = [];
    for (const [, group, binding, space, name] of code.matchAll(/@group\((\d+)\) @binding\((\d+)\) var<(.*?)> (\w+)/g)) {
        const path = job.buffers[name] ?? job.buffers[name.replace(/_1$/, '')];
        const bytes = path ? readFileSync(path) : new Uint8Array(4096);
        const unit = space === 'uniform' ? 16 : 4;
        const size = Math.ceil(bytes.length / unit) * unit;
        const buffer = device.createBuffer({ size, usage: Usage.STORAGE | Usage.UNIFORM | Usage.COPY_SRC, mappedAtCreation: true });
        new Uint8Array(buffer.getMappedRange()).set(bytes);
        buffer.unmap();
        (groups[group] ??= []).push({ binding: Number(binding), resource: { buffer } });
        if (path) bound.push({ path, buffer, copy: device.createBuffer({ size, usage: Usage.MAP_READ | Usage.COPY_DST }) });
    }
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    groups.forEach((entries, index) => pass.setBindGroup(index, device.createBindGroup({ layout: pipeline.getBindGroupLayout(index), entries })));
    pass.dispatchWorkgroups(...job.groups);
    pass.end();
    for (const { buffer, copy } of bound) encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size);
    device.queue.submit([encoder.finish()]);
    for (const { path, copy } of bound) {
        await copy.mapAsync(GPUMapMode.READ);
        writeFileSync(path, new Uint8Array(copy.getMappedRange()));
    }
}

async function problemOf(job) {
    const code = readFileSync(job.path, 'utf8');
    for (const [, extension] of code.matchAll(/^enable (\w+);/gm)) {
        if (!device.features.has(features[extension] ?? extension)) return `the device lacks ${extension}`;
    }
    if (/\b[iu]64\b|binding_array</.test(code)) return "the device lacks wgpu's extensions";
    device.pushErrorScope('validation');
    const module = device.createShaderModule({ code });
    if (job.groups) await dispatch(job, code, module);
    const lines = (await device.popErrorScope())?.message.split('\n') ?? [''];
    return lines.find((line) => line.includes('error:')) ?? lines[0];
}

for (const line of (await text(process.stdin)).trim().split('\n')) writeSync(1, `result: ${await problemOf(JSON.parse(line))}\n`);
process.exit(0);
