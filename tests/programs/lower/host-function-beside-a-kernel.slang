// The code for the device leaves out what only PyTorch's host can run.
// check-targets: cuda torch
[CudaKernel]
void clear(TensorView<float> numbers) { numbers[0] = 0; }

[TorchEntryPoint]
public __extern_cpp TorchTensor<float> cleared(TorchTensor<float> like)
{
    var numbers = TorchTensor<float>.zerosLike(like);
    __dispatch_kernel(clear, uint3(1, 1, 1), uint3(1, 1, 1))(numbers);
    return numbers;
}
