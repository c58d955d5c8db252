#!/usr/bin/env python3
"""Runs random programs whose threads part and meet again, and holds each thread to the same program in Python.

  run.py build/slanglens [COUNT]

The engine keeps a value once when it finds that all threads share it. So these programs mix shared values, such as loop
counters, with each thread's own, under every kind of branch and exit.
"""
import random
import subprocess
import sys
import tempfile
from pathlib import Path

THREADS = 75
VARIABLES = "abcd"


class Leave(Exception):
    """A break, a continue or a return."""


class Writer:
    """Each method gives Slang text, and a function that does the same to a dictionary of variables."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = 0

    def value(self, scope, depth=2):
        pick = self.random.random()
        if depth == 0 or pick < 0.35:
            name = self.random.choice([*scope, *scope[-2:], "given", "1", "2", "3"]) if pick > 0.04 else "own"
            return (f"{name}u", lambda _: int(name)) if name.isdigit() else (name, lambda state: state[name])
        (left, first), (right, second) = self.value(scope, depth - 1), self.value(scope, depth - 1)
        if pick < 0.45:
            return f"items[{left} % 4]", lambda state: state["items"][first(state) % 4]
        factor = self.random.choice([1, 3, 5])
        return f"(({left} * {factor} + {right}) % 251)", lambda state: (first(state) * factor + second(state)) % 251

    def condition(self, scope):
        text, value = self.value(scope, 1) if self.random.random() < 0.7 else self.value([*scope, "own", "own"], 1)
        modulus = self.random.choice([2, 3, 5])
        return f"{text} % {modulus} == 0", lambda state: value(state) % modulus == 0

    def block(self, scope, depth, exits):
        scope, parts = list(scope), []
        for _ in range(self.random.randint(1, 4)):
            parts.append(self.statement(scope, depth, exits))

        def run(state):
            for _, part in parts:
                part(state)
        return "{\n" + "\n".join(text for text, _ in parts) + "\n}", run

    def fresh(self):
        self.names += 1
        return f"v{self.names}"

    def assignment(self, scope):
        text, value = self.value(scope)
        pick = self.random.random()
        if pick < 0.2:
            place, index = self.value(scope, 0)

            def store(state):
                state["items"][index(state) % 4] = value(state)
            return f"items[{place} % 4] = {text};", store
        name = self.fresh() if pick < 0.45 else self.random.choice([each for each in scope if each[0] != "i"])
        declaration = "" if name in scope else "uint "
        scope.extend({name} - set(scope))
        return f"{declaration}{name} = {text};", lambda state: state.update({name: value(state)})

    def exit(self, scope, exits):
        word = self.random.choice(exits)
        test, holds = self.condition(scope)
        step, assign = self.assignment(list(scope)) if self.random.random() < 0.5 else ("", lambda _: None)

        def run(state):
            if holds(state):
                assign(state)
                raise Leave(word)
        return f"if ({test}) {{ {step} {word}; }}", run

    def branch(self, scope, depth, exits):
        test, holds = self.condition(scope)
        first, then = self.block(scope, depth, exits)
        second, otherwise = self.block(scope, depth, exits) if self.random.random() < 0.5 else ("{}", lambda _: None)
        return f"if ({test}) {first} else {second}", lambda state: (then if holds(state) else otherwise)(state)

    def switch(self, scope, depth, exits):
        text, value = self.value(scope, 1)
        cases = [self.block(scope, depth, [*exits, "break"]) for _ in range(3)]

        def run(state):
            try:
                cases[value(state) % 3][1](state)
            except Leave as leave:
                if leave.args != ("break",):
                    raise
        labels = zip(["case 0", "case 1", "default"], cases, strict=True)
        return f"switch ({text} % 3) {{ {' '.join(f'{label}: {case[0]} break;' for label, case in labels)} }}", run

    def loop(self, scope, depth):
        counter = "i" + self.fresh()
        text, bound = self.value(scope, 0)
        body, trip = self.block([*scope, counter], depth, ["break", "break", "continue", "continue", "return"])

        def run(state):
            state[counter] = 0
            while state[counter] <= bound(state) % 4:
                try:
                    trip(state)
                except Leave as leave:
                    if leave.args == ("return",):
                        raise
                    if leave.args == ("break",):
                        return
                state[counter] += 1
        return f"for (uint {counter} = 0; {counter} <= {text} % 4; {counter}++) {body}", run

    def statement(self, scope, depth, exits):
        pick = self.random.random()
        if depth == 0 or pick < 0.4:
            return self.assignment(scope) if pick < 0.8 else self.exit(scope, exits)
        if pick < 0.5:
            return self.exit(scope, exits)
        if pick < 0.7:
            return self.branch(scope, depth - 1, exits)
        return self.switch(scope, depth - 1, exits) if pick < 0.77 else self.loop(scope, depth - 1)


def problem_with(executable, seed, folder):
    writer = Writer(seed)
    bodies = [writer.block(VARIABLES, 3, ["return"]) for _ in range(2)]
    parameters = "uint own, inout uint items[4], " + ", ".join(f"inout uint {name}" for name in VARIABLES)
    arguments = "own, items, " + ", ".join(VARIABLES)
    kept = writer.random.sample([*VARIABLES, "items[0]", "items[3]"], 3)
    text = f"""RWStructuredBuffer<uint3> result; uniform uint given;
void first({parameters}) {bodies[0][0]}
void second({parameters}) {bodies[1][0]}
[shader("compute")] [numthreads({THREADS}, 1, 1)] void main(uint own : SV_GroupIndex) {{
    uint items[4] = {{ 0, 1, 2, 3 }}; uint a = 1, b = 2, c = 3, d = given;
    first({arguments}); second({arguments});
    result[own] = uint3({", ".join(kept)});
}}"""
    wanted = []
    for own in range(THREADS):
        state = {"own": own, "given": 6, "items": [0, 1, 2, 3], "a": 1, "b": 2, "c": 3, "d": 6}
        for _, body in bodies:
            try:
                body(state)
            except Leave:
                continue
        state |= {"items[0]": state["items"][0], "items[3]": state["items"][3]}
        wanted += [str(state[name]) for name in kept]
    (folder / "main.slang").write_text(text)
    done = subprocess.run([executable, "run", folder / "main.slang", "--buffer", "given=6"], capture_output=True,
                          text=True, timeout=120, check=False)
    return None if done.stdout.split()[1:] == wanted else f"seed {seed} differs:\n{text}\n{done.stderr}"


def main():
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 200
    with tempfile.TemporaryDirectory() as folder:
        problems = [problem for seed in range(count) if (problem := problem_with(sys.argv[1], seed, Path(folder)))]
    print(*problems[:1], f"{count - len(problems)} of {count} programs agree", sep="\n")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
