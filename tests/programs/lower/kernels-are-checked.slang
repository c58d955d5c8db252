// A file with no entry point still has code for these targets.
// check-targets: cuda torch
[CudaKernel]
void overrun(TensorView<float> numbers)
{
    float parts[2] = { 1, 2 };
    [ForceUnroll] for (int i = 0; i < 3; i++) numbers[i] = parts[i]; // error E30029
}
