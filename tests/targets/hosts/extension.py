"""Builds the Torch output that its argument names, and holds its results and gradients to PyTorch's own."""
import importlib
import os
import re
import subprocess
import sys
import sysconfig
import unittest
from pathlib import Path

import torch
from torch.utils import cpp_extension

HAS_GPU = torch.cuda.is_available()
DEVICE = "cuda" if HAS_GPU else "cpu"


def build(output):
    folder = output.with_suffix(".build")
    folder.mkdir()
    source = folder / "extension.cu"
    source.write_bytes(output.read_bytes())
    if HAS_GPU:
        return cpp_extension.load("extension", [str(source)], build_directory=str(folder))
    flags = [f"-I{path}" for path in [*cpp_extension.include_paths(), sysconfig.get_path("include")]]
    flags += ["-std=c++17", "-w", "-shared", "-DTORCH_EXTENSION_NAME=extension", "-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE"]
    libraries = [*(f"-L{path}" for path in cpp_extension.library_paths()), "-ltorch_python", "-ltorch_cpu", "-lc10"]
    # A PyTorch without CUDA has the header of streams but not their code, so those symbols stay unbound.
    subprocess.run(["nvcc", *flags, "-Xcompiler=-fPIC", "--expt-relaxed-constexpr", source, *libraries, "-o", folder / "gpu.so"], check=True)

    # The same text runs on the CPU, once its launch and its device are replaced.
    text = re.sub(r"kernel<<<.*", "emulate(launchGrid, launchBlock, [&] { kernel(arguments...); });", source.read_text())
    emulated = folder / "emulated.cpp"
    emulated.write_text(text.replace("is_cuda()", "is_cpu()").replace("at::kCUDA", "at::kCPU").replace("cudaGetLastError()", "cudaSuccess"))
    subprocess.run(["g++", *flags, "-fPIC", f"-I{cpp_extension.CUDA_HOME}/include", "-include", Path(__file__).with_name("emulation.inc"),
                    emulated, *libraries, "-o", folder / "extension.so"], check=True)
    sys.setdlopenflags(os.RTLD_LAZY)
    sys.path.insert(0, str(folder))
    return importlib.import_module("extension")


def wave(x, rate, steps):
    total = x
    for _ in range(steps):
        total = torch.where(total > 0.5, torch.sin(total * rate) + x, total * total + 0.25)
    return total


def ripple(x, rates):
    return 2 + 3 * wave(x, rates, 4)


class Bindings(unittest.TestCase):
    def test_names(self):
        self.assertEqual(module.Settings._fields, ("steps", "range"))
        self.assertTrue(callable(module.ripple.fwd) and callable(module.ripple.bwd))
        self.assertFalse(hasattr(module.transform, "bwd") or hasattr(module, "slopeKernel"))

    def test_bad_arguments_are_refused(self):
        self.assertRaisesRegex(RuntimeError, "CUDA device", module.slopesOf, torch.zeros(3, device="cpu" if HAS_GPU else "meta"), 1.0)
        self.assertRaisesRegex(RuntimeError, "of Float, and got one of Double", module.slopesOf, torch.zeros(3).double(), 1.0)
        self.assertRaisesRegex(Exception, "expected a tensor", module.slopesOf, [1.0], 1.0)
        self.assertRaisesRegex(Exception, "expected 2 items", module.transform, [1, 2, 3], None, 1.0, None, None)


class Results(unittest.TestCase):
    SIZES = {"blockSize": (8, 8, 1), "gridSize": (5, 1, 1)}

    def setUp(self):
        torch.manual_seed(1)
        # Transposed, so that its strides count.
        self.x = torch.rand(7, 37, device=DEVICE).t()
        self.rates = torch.rand(7, device=DEVICE) + 1
        self.output = torch.zeros(37, 7, device=DEVICE)

    def test_values(self):
        for settings in ((4, (2, 5)), {"range": [2, 5], "steps": 4}, module.Settings(steps=4, range=(2, 5))):
            module.ripple(input=self.x, rates=self.rates, settings=settings, output=self.output.zero_()).launchRaw(**self.SIZES)
            torch.testing.assert_close(self.output, ripple(self.x, self.rates))

    def test_backward(self):
        weights = torch.rand_like(self.output)
        dx, drates = torch.zeros_like(self.x), torch.zeros_like(self.rates)
        module.ripple.bwd((self.x, dx), (self.rates, drates), (4, (2, 5)), (self.output, weights.clone())).launchRaw(**self.SIZES)
        wanted = torch.autograd.functional.vjp(ripple, (self.x, self.rates), weights)[1]
        torch.testing.assert_close((dx, drates), wanted, rtol=1e-4, atol=1e-4)

    def test_forward(self):
        dx, drates, doutput = torch.rand_like(self.x), torch.rand_like(self.rates), torch.zeros_like(self.output)
        module.ripple.fwd((self.x, dx), (self.rates, drates), (4, (2, 5)), (self.output, doutput)).launchRaw(**self.SIZES)
        wanted = torch.autograd.functional.jvp(ripple, (self.x, self.rates), (dx, drates))
        torch.testing.assert_close((self.output, doutput), wanted, rtol=1e-4, atol=1e-4)

    def test_vectors_matrices_halves_and_statics(self):
        matrix, points = torch.rand(2, 3), torch.rand(4, 3, device=DEVICE)
        for given in (matrix.tolist(), matrix.flatten().tolist()):
            output, total = torch.zeros(4, device=DEVICE).half(), torch.zeros(1, device=DEVICE).int()
            module.transform(given, points, 2.0, output, total).launchRaw(blockSize=(4, 1, 1), gridSize=(1, 1, 1))
            torch.testing.assert_close(output, (points @ (matrix[0] - matrix[1]).to(DEVICE)).half() * 2, rtol=1e-2, atol=1e-2)
            self.assertEqual(total.item(), 10)

    def test_host_function(self):
        x = torch.rand(100, device=DEVICE)
        values, slopes, count = module.slopesOf(x, rate=1.5)
        wanted, (gradient,) = torch.autograd.functional.vjp(lambda x: wave(x, 1.5, 3), (x,), torch.ones_like(x))
        torch.testing.assert_close((values, slopes), (wanted, gradient), rtol=1e-4, atol=1e-4)
        self.assertEqual((count, module.slopesOf(x[:0], 1.5)[2]), (100, 0))

    @unittest.skipUnless(HAS_GPU, "needs a GPU")
    def test_a_failed_launch_raises(self):
        launch = module.ripple(self.x, self.rates, (4, (2, 5)), self.output)
        self.assertRaisesRegex(RuntimeError, "could not be launched", launch.launchRaw, blockSize=(4096, 1, 1), gridSize=(1, 1, 1))


if __name__ == "__main__":
    module = build(Path(sys.argv.pop()))
    unittest.main()
