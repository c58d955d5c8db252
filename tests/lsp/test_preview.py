"""The requests behind a live preview."""

import base64
from urllib.parse import unquote, urlparse

from arrays import OnDevice, png, read_png
from client import ResponseError
from test_render import PLAYGROUND

SOURCE = """
    Texture2D<float4> photo;
    uniform float unused;
    float3 $(other)other(float2 p) { return photo[uint2(0)].rgb; }
    [Differentiable] float3 $(paint)paint(no_diff float2 p, float3 tint = float3(1, 0.2, 0), no_diff int count = 2) {
        return tint * p.x * count;
    }
    """
ENDLESS = "float $(paint)paint(float2 p) { while (p.x < 9) p.y += 1; return p.y; }"


class Preview(OnDevice):
    def query(self, mark="paint", **more):
        return self.at(mark) | {"id": "a", "width": 2, "height": 1} | more

    def render(self, mark="paint", **more):
        return self.client.request("slanglens/render", self.query(mark, **more))

    def pixel(self, x=0):
        return self.client.request("slanglens/pixel", {"id": "a", "x": x, "y": 0})

    def colours(self, mark="paint", **more):
        return list(base64.b64decode(self.render(mark, **more)["images"][0]))

    def test_it_follows_the_buffer_and_the_controls(self):
        self.serve(SOURCE)
        first = self.render()
        self.assertEqual(first["choices"], ["paint", "other"])
        self.assertEqual(
            [(each["name"], each["kind"]) for each in first["drawn"]["controls"]],
            [("tint", "colour"), ("count", "integer")],
        )
        self.assert_near(first["drawn"]["controls"][0]["start"], [1, 0.2, 0])
        self.assert_near(self.colours(), [127.5, 25.5, 0, 255, 76.5, 0], 0.5)
        self.assertEqual(self.pixel(1), {"value": ["1.5", "0.3", "0", "1"]})
        self.assertEqual(self.colours(coarseness=2, values={"count": [1], "gone": [1], "tint": [1]})[0], 128)
        self.replace("p.x * count", "sqrt(-p.x)")
        self.assertEqual((self.colours()[:3], self.pixel()["value"][0].lstrip("-")), ([255, 0, 255], "nan"))
        self.replace("sqrt", "sqr")
        broken = self.render()
        self.assertEqual(("drawn" in broken, broken["diagnostics"][0]["code"]), (False, "E30015"))
        self.client.request("slanglens/closeRender", {"id": "a"})
        self.assertIsNone(self.pixel())

    def test_a_texture_follows_its_file(self):
        self.serve(SOURCE)
        self.assertEqual(self.render("other")["drawn"]["controls"], [{"name": "photo", "kind": "file", "start": []}])
        for width in (1, 2):
            self.put("in.png", png(width, 3, [width, 20, 30] * width))
            self.assertEqual(self.colours("other", files={"photo": str(self.root / "in.png")})[:3], [width, 20, 30])
        with self.assertRaisesRegex(ResponseError, "cannot read"):
            self.render("other", files={"photo": str(self.root / "none.png")})

    def test_derivative_images(self):
        self.serve(SOURCE)
        result = self.render(derivative="tint.y")
        self.assertEqual((len(result["images"]), result["drawn"]["slopes"]["differs"]), (4, 0))
        self.assertEqual(self.pixel()["derivative"], ["0", "0.5", "0", "0"])

    def test_a_program_keeps_its_state_until_it_restarts(self):
        self.serve(PLAYGROUND.replace("void show", "void $(paint)show"))
        counts = []
        for restart in (False, False, True):
            self.render(restart=restart)
            counts.append(self.pixel()["value"][2])
        self.assertEqual(counts, ["11", "12", "11"])

    def test_an_endless_shader_holds_up_nothing_and_can_be_cancelled(self):
        self.serve(ENDLESS)
        request = self.client.start("slanglens/render", self.query(width=512, height=512))
        self.assertIn("paint", self.hover("paint"))
        self.assertTrue(self.client.request("slanglens/emit", self.at("paint") | {"view": "ir"})["text"])
        self.client.notify("$/cancelRequest", {"id": request})
        try:
            self.assertNotIn("drawn", self.client.response(request))
        except ResponseError as error:
            self.assertEqual(error.code, -32800)
        self.assert_cancels("slanglens/render", self.query())

    def test_a_lost_device_leaves_the_server_running(self):
        self.use_lavapipe()
        self.serve("uniform uint64_t address;\nfloat $(paint)paint(float2 p) { return *(float*)(address + 64); }")
        with self.assertRaisesRegex(ResponseError, "device was lost"):
            self.render(device="vulkan")
        self.replace("*(float*)(address + 64)", "1")
        self.assertEqual(self.colours(device="vulkan"), [255] * 6)

    def test_an_editor_without_a_preview_gets_a_file(self):
        self.serve(SOURCE)
        position = self.at("paint")["position"]
        actions = self.ask_file("codeAction", range={"start": position, "end": position}, context={"diagnostics": []})
        [command] = [each["command"] for each in actions if each["title"] == "Show a picture of paint"]
        command["arguments"][0] |= {"width": 1, "height": 1, "values": {"tint": [1, 0, 0]}}
        uri = self.client.request("workspace/executeCommand", command)
        self.assertEqual(read_png(self.get(unquote(urlparse(uri).path))), (1, [255, 0, 0, 255]))
