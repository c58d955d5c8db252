"""A small client of the Debug Adapter Protocol, for the tests and the benchmark."""
import functools
import json
import os
import queue
import subprocess
import threading
from pathlib import Path

from client import without_drive


class Refused(Exception):
    pass


@functools.cache
def validator_of(name):
    import jsonschema

    definitions = json.loads(Path(os.environ["DAP_SCHEMA"]).read_text())["definitions"]
    # A request of our own has only the general form.
    name = name if name in definitions else "Response"
    return jsonschema.Draft4Validator({"$ref": f"#/definitions/{name}", "definitions": definitions})


def hold_to_schema(message):
    name = message.get("command") or message["event"]
    name = "Error" if message.get("success") is False else name[0].upper() + name[1:]
    validator_of(name + message["type"].capitalize()).validate(message)


class Adapter:
    def __init__(self, executable, timeout=60, **options):
        self.process = subprocess.Popen([executable, "dap"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)
        self.timeout = timeout
        self.last_sent = self.last_received = 0
        self.responses, self.events, self.outputs = {}, [], []
        self.messages = queue.SimpleQueue()
        self.reader = threading.Thread(target=self._read, daemon=True)
        self.reader.start()

    def _read(self):
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            body = self.process.stdout.read(int(header.removeprefix(b"Content-Length: ")))
            self.messages.put(json.loads(without_drive(body.decode())))
        self.messages.put(None)

    def _receive(self):
        message = self.messages.get(timeout=self.timeout)
        if message is None:
            raise EOFError(f"the adapter ended with {self.process.wait()}")
        self.last_received += 1
        assert message["seq"] == self.last_received, message
        assert "internal error" not in str(message.get("message", message.get("body", {}).get("output"))), message
        if "DAP_SCHEMA" in os.environ:
            hold_to_schema(message)
        if message["type"] == "response":
            self.responses[message["request_seq"]] = message
        elif message["event"] == "output":
            self.outputs.append(message["body"])
        else:
            self.events.append(message)

    def write(self, content):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(content), content))
        self.process.stdin.flush()

    def send(self, command, **arguments):
        self.last_sent += 1
        request = {"seq": self.last_sent, "type": "request", "command": command, "arguments": arguments}
        self.write(json.dumps(request).encode())
        return self.last_sent

    def response(self, number):
        while number not in self.responses:
            self._receive()
        response = self.responses.pop(number)
        if not response["success"]:
            raise Refused(response["message"])
        return response.get("body")

    def request(self, command, **arguments):
        return self.response(self.send(command, **arguments))

    def event(self, *names):
        """The body of the next of those, with its name as `event`."""
        while not (found := [each for each in self.events if each["event"] in names]):
            self._receive()
        self.events.remove(found[0])
        return {"event": found[0]["event"], **found[0].get("body", {})}

    def output(self, category):
        return "".join(each["output"] for each in self.outputs if each["category"] == category)

    def stop(self):
        self.process.kill()
        self.process.wait()
        self.reader.join()
        self.process.stdin.close()
        self.process.stdout.close()
