// Enough of CUDA to run kernels with no barriers on the CPU, one thread after another.
#include <cuda_runtime.h>

static uint3 blockIdx, threadIdx;
static dim3 blockDim;

template <typename T>
T atomicExch(T* memory, T value) {
    const T old = *memory;
    *memory = value;
    return old;
}

template <typename T>
T atomicAdd(T* memory, T value) { return atomicExch(memory, T(*memory + value)); }

template <typename Body>
void emulate(dim3 grid, dim3 block, Body body) {
    const auto place = [](unsigned at, dim3 size) { return uint3{at % size.x, at / size.x % size.y, at / size.x / size.y}; };
    blockDim = block;
    for (unsigned group = 0; group < grid.x * grid.y * grid.z; ++group) {
        for (unsigned thread = 0; thread < block.x * block.y * block.z; ++thread) {
            blockIdx = place(group, grid);
            threadIdx = place(thread, block);
            body();
        }
    }
}
