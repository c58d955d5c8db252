"""`slanglens gradcheck` with `--set`, `--buffer` and `--texture`."""

import struct

from arrays import npy
from fixture import Fixture

# Its rule is right only where x is 3.
SCALED = """
    struct Settings { int mode; float3 tint; }
    ConstantBuffer<Settings> settings;
    StructuredBuffer<float3> weights;
    [BackwardDerivative(backward)] float scaled(float x, int at) { return x * x * weights[at].y * settings.tint.z; }
    void backward(inout DifferentialPair<float> x, int at, float d) {
        x = diffPair(x.p, d * (x.p + 3) * weights[at].y * settings.tint.z);
    }
    [Differentiable] float caller(float x) { return scaled(x, 0); }
    """


class GivenInputs(Fixture):
    def said(self, flags, status=0):
        result = self.run_command("gradcheck", "main.slang", *flags.split(), status=status)
        return result.stdout + result.stderr

    def test_each_way_to_give_numbers(self):
        self.write(SCALED)
        (self.root / "w.npy").write_bytes(npy((2, 3), [1, 2, 3, 4, 7, 6]))
        (self.root / "w.bin").write_bytes(struct.pack("8f", 1, 2, 3, 0, 4, 7, 6, 0))
        for flags in (
            "--set x=2 --set at=1 --set tint=1,1,5 --buffer weights=1,2,3,4,7,6",
            "--at 2,1 --set settings=0,0,0,5 --buffer weights=@w.npy",
            "--at 2,1 --set settings.tint=5 --buffer weights=@w.bin",
        ):
            self.assertIn("gives 175 for 'x', but differences give 140", self.said(f"--function scaled {flags}", 1))

    def test_a_pass_names_what_was_given(self):
        self.write(SCALED)
        self.assert_has(self.said("--function scaled --set x=3"), "1 passed", "assumed: 'x' is as given")

    def test_the_arguments_of_an_inner_rule_stay_seeded(self):
        self.write(SCALED)
        self.assertIn("L6101", self.said("--function caller --set x=3", 1))

    def test_steering_leaves_a_given_buffer_alone(self):
        self.write("""
            StructuredBuffer<float> limits;
            [Differentiable] float pick(float x) {
                if (limits[0] > 1)
                    return x * x;
                return 2 * x;
            }
            """)
        self.assertIn("1 passed", self.said(""))
        self.assertIn("1 unchecked", self.said("--buffer limits=0"))

    def test_a_texture_and_its_sampler(self):
        self.write("""
            Texture2D<float> gain; SamplerState state;
            [BackwardDerivative(backward)] float lit(float x) { return x * gain.SampleLevel(state, float2(0), 0); }
            void backward(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, d * 2); }
            """)
        (self.root / "gain.npy").write_bytes(npy((1, 2), [2, 6]))
        self.assert_has(self.said(""), "1 unchecked", "a texture that was not given")
        self.assertIn("differences give 4", self.said("--texture gain=gain.npy", 1))
        self.assertIn("1 passed", self.said("--texture gain=gain.npy --set state=clamp"))

    def test_what_cannot_be_given(self):
        self.write(SCALED + "[CudaKernel] [Differentiable] void twice(DiffTensorView t) { t[1] = 2 * t[0]; }")
        for flags, status, text in (
            ("--function scaled --set x=3 --set tnit=1", 2, "has an input 'tnit'"),
            ("--function scaled --set tnit=1", 1, "has an input 'tnit'"),
            ("--function scaled --set x=3 --buffer other=1", 0, "has an input 'other'"),
            ("--function scaled --set x=1,2", 2, "takes 1 number"),
            ("--function scaled --buffer weights=zeros:30000", 2, "at most 65536"),
            ("--function twice --buffer t.primal=1", 2, "seeds the tensor 't' itself"),
        ):
            self.assertIn(text, self.said(flags, status))
