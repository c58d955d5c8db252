"""Drives Helix in a terminal, with the settings of docs/editors.md. Usage: helix.py PATH_OF_HX, in the workspace."""
import fcntl
import os
import pty
import re
import select
import struct
import sys
import termios
import time
from pathlib import Path

# A bare escape would join the next key, when Helix reads both at once.
ESCAPE = "\x1b[27u"

manual = (Path(__file__).resolve().parents[2] / "docs/editors.md").read_text()
settings = Path.home() / ".config/helix/languages.toml"
settings.parent.mkdir(parents=True)
settings.write_text(re.search(r"```toml\n(.*?)```", manual, re.S)[1])

child, terminal = pty.fork()
if child == 0:
    fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
    os.execve(sys.argv[1], ["hx", "lobe.slang"], os.environ | {"TERM": "xterm-256color"})


def press(keys, seconds):
    """Returns what is drawn meanwhile, without blanks, since Helix skips those."""
    os.write(terminal, keys.encode())
    drawn = b""
    end = time.monotonic() + seconds
    while select.select([terminal], [], [], max(end - time.monotonic(), 0))[0]:
        drawn += os.read(terminal, 1 << 16)
        # It waits for a terminal to say what it is.
        if drawn.endswith(b"\x1b[c"):
            os.write(terminal, b"\x1b[?62c")
    return re.sub(r"\x1b\[[0-9;?]*[ -/]*[@-~]|\s", "", drawn.decode(errors="replace"))


def see(what, text, *steps):
    """Presses the keys again until the screen has the text, since the server may still be starting."""
    for seconds in (0.5, 1, 2, 4, 8):
        press(ESCAPE, 0.2)
        drawn = press(":redraw\r", 0.2)
        for keys in steps:
            drawn += press(keys, seconds)
        if text.replace(" ", "") in drawn:
            print("ok:", what)
            return
    sys.exit(f"never came: {what}\n{drawn}")


deadline = time.monotonic() + 60
while "GGX" not in press("", 0.5):
    assert time.monotonic() < deadline, "Helix did not start"
see("a derivative in the hover", "inout DifferentialPair<float> roughness", ":open lobe.slang:8:8\r k")
see("the jump to another file", "keep a fitted parameter", ":open lobe.slang:10:20\rgd")
# Outside a function the menu has only the views, and the second is the IR.
see("a view", "func softplus(%x", ":open lobe.slang:3:1\r a", "\t\r")
press(":open lobe.slang:11:24\riwrong", 0.3)
see("the diagnostic", "'wrongalpha'", " d")
press(ESCAPE, 0.2)
os.write(terminal, b":quit-all!\r")
