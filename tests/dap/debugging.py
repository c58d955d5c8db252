"""A workspace with a debug session on it. In its files, `$(name)` marks a line."""
from adapter import Adapter, Refused
from fixture import EXECUTABLE, MAIN, Fixture


class Debugging(Fixture):
    def connect(self, **client):
        self.adapter = Adapter(EXECUTABLE, env=self.env, cwd=self.root)
        self.addCleanup(self.adapter.stop)
        self.request = self.adapter.request
        return self.request("initialize", adapterID="slanglens", **client)

    def debug(self, files, at=(), filters=(), client=None, **launch):
        """Launches with breakpoints at those marks, or else stops on entry. Returns the first stop or the exit."""
        self.write(files or {})
        self.connect(**(client or {}))
        self.request("launch", **{"program": str(self.root / MAIN), "stopOnEntry": not (at or filters)} | launch)
        if at:
            self.break_at(*at)
        self.request("setExceptionBreakpoints", filters=list(filters))
        self.request("configurationDone")
        return self.wait()

    def line(self, mark):
        name, offset = self.marks[mark]
        return (self.root / name).read_bytes().decode().count("\n", 0, offset) + 1

    def break_at(self, *marks):
        """Each is a mark, or a mark and the breakpoint's other fields. All are in one file."""
        marks = [(mark, {}) if isinstance(mark, str) else mark for mark in marks]
        source = {"path": str(self.root / (self.marks[marks[0][0]][0] if marks else MAIN))}
        wanted = [{"line": self.line(mark), **more} for mark, more in marks]
        return self.request("setBreakpoints", source=source, breakpoints=wanted)["breakpoints"]

    def wait(self):
        self.stop = self.adapter.event("stopped", "exited")
        self.thread = self.stop.get("threadId")
        return self.stop

    def go(self, command="continue", **more):
        self.request(command, threadId=self.thread, **more)
        return self.wait()

    def stack(self):
        return self.request("stackTrace", threadId=self.thread)["stackFrames"]

    def where(self, frame=0):
        """The mark on the frame's line, or else the line's number. After the run it is `end`."""
        if self.stop["event"] == "exited":
            return "end"
        place = self.stack()[frame]
        here = [mark for mark, (name, _) in self.marks.items() if str(self.root / name) == place["source"].get("path")]
        return next((mark for mark in here if self.line(mark) == place["line"]), place["line"])

    def walk(self, *commands):
        return [self.go(command) and self.where() for command in commands]

    def evaluate(self, expression, frame=0, context="watch"):
        return self.request("evaluate", expression=expression, frameId=self.stack()[frame]["id"], context=context)

    def value(self, expression, frame=0):
        return self.evaluate(expression, frame)["result"]

    def number(self, expression, frame=0):
        return float(self.value(expression, frame))

    def children(self, parent, **page):
        found = self.request("variables", variablesReference=parent["variablesReference"], **page)["variables"]
        return {each["name"]: each for each in found}

    def scope(self, name="Locals", frame=0):
        scopes = self.request("scopes", frameId=self.stack()[frame]["id"])["scopes"]
        return next(each for each in scopes if each["name"] == name)

    def shown(self, name="Locals", frame=0):
        return {name: each["value"] for name, each in self.children(self.scope(name, frame)).items()}

    def thread_name(self):
        return next(each["name"] for each in self.request("threads")["threads"] if each["id"] == self.thread)

    def refuses(self, text):
        return self.assertRaisesRegex(Refused, text)
