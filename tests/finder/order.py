#!/usr/bin/env python3
"""Compares the order of side effects under slanglens and slangc, for each way to reach a place and each use of it.

  order.py build/slanglens path/to/slangc
"""
import itertools
import sys

from compilers import command_line, in_parallel
from programs import Finder

PER_MODULE = 60
# Each accessor and index shows that it ran, and each index changes the variable that the place starts from.
DECLARATIONS = """struct Box<T> {
    T field;
    T array[2];
    property T got { get { see(1); return field; } }
    property T both { get { see(2); return field; } set { see(3); field = newValue; } }
    property T dropped { get { see(4); return field; } [nonmutating] set { see(5); } }
    __subscript(int i) -> T { get { see(6); return field; } set { see(7); field = newValue; } }
    __subscript(int i, int j) -> T { get { see(8); return field; } }
}
typealias Nest = Box<Box<Box<int2>>>;
int touch(inout Nest n, int mark) {
    see(mark);
    n.field.field.field += mark;
    n.field.array[0].field += 2 * mark;
    return 0;
}
void show(int2 v) { see(v.x); see(v.y); }
void take(int2 v, int) { show(v); }
void change(inout int2 v, int) { show(v); v += 100; }
void change(inout int v, int) { see(v); v += 100; }
void fill(out int2 v, int) { v = 200; }
void fill(out int v, int) { v = 200; }
"""
STEPS = [".field", ".array[@]", ".got", ".both", ".dropped", "[@]", "[@, @]"]
READ_ONLY = (".got", "[@, @]")
ENDS = ["", ".x", ".yx", "[@]"]
READS = ["show(#);", "take(#, @);", "show(# + @);", "#;", "(#, @);", "let v = #; show(v);", "n.both.both.both = #;"]
WRITES = ["# = 300 + @;", "# += 400 + @;", "show(#++);", "show(# = 500);", "change(#, @);", "fill(#, @);"]


def statements() -> list[str]:
    found = []
    for *steps, end in itertools.product(STEPS, STEPS, STEPS, ENDS):
        uses = READS if any(step in READ_ONLY for step in steps) else READS + WRITES
        for use in uses:
            parts = use.replace("#", "n" + "".join(steps) + end).split("@")
            found.append(parts[0] + "".join(f"touch(n, {10 + at}){part}" for at, part in enumerate(parts[1:])))
    return found


def program(statement: str) -> str:
    shown = " ".join(f"show(n{''.join(path)});" for path in itertools.product([".field", ".array[0]"], repeat=3))
    return f"{DECLARATIONS}void run() {{ Nest n = {{}}; {statement} {shown} }}\n"


def main() -> int:
    parser = command_line(__doc__)
    parser.add_argument("--no-device", action="store_true", help="do not run our own SPIR-V")
    parser.add_argument("--every", type=int, default=1, help="take only one case in so many")
    options = parser.parse_args()
    finder = Finder(options)
    cases = statements()[::options.every]
    modules = [[program(each) for each in cases[at:at + PER_MODULE]] for at in range(0, len(cases), PER_MODULE)]
    outcomes = itertools.chain(*in_parallel(finder.compare, modules))
    differing = [(case, outcome) for case, outcome in zip(cases, outcomes, strict=True) if outcome.differs]
    for case, outcome in differing:
        print(f"{outcome.sort}: {case}")
    print(f"{len(differing)} of {len(cases)} cases differ")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
