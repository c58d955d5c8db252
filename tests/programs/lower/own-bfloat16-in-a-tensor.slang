// A struct is not the library's for having its name.
// check-targets: torch
struct BFloat16 { float high; float low; }

[AutoPyBindCUDA] [CudaKernel]
void fill(TensorView<BFloat16> numbers) { numbers[0].high = 1; } // error L7501
