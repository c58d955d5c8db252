"""A program's text marks each piece that something simpler can replace, which is all that shrinking needs."""
import re
from dataclasses import dataclass

OPEN, SPLIT, CLOSE = "\x01\x02\x03"
# Stands between two declarations, each of which starts with its owner's name and a colon.
NEXT = "\x04"
# The names that `Generator.name` makes.
NAME = re.compile(r"\b[A-Za-z]+_\d+\b")


@dataclass(frozen=True)
class Edit:
    begin: int
    end: int
    text: str


def optional(text: str, simpler: str = "") -> str:
    return f"{OPEN}{simpler}{SPLIT}{text}{CLOSE}"


def unmarked(text: str) -> str:
    return re.sub(f"{OPEN}[^{SPLIT}]*{SPLIT}|{CLOSE}", "", text)


def source_of(program: str) -> str:
    """Without the marks, and without the declarations that `run` does not reach."""
    declarations = [text.split(":", 1) for text in unmarked(program).split(NEXT)]
    reached = {"run"}
    while True:
        kept = [text for owner, text in declarations if owner in reached]
        named = {name for text in kept for name in NAME.findall(text)}
        if named <= reached:
            return "".join(f"{line}\n" for text in kept for line in text.splitlines() if line.strip())
        reached |= named


def edits_of(program: str) -> list[Edit]:
    """A piece becomes its simpler form, or a piece of the same sort from inside it. The largest cuts come first."""
    edits = []
    begun = []
    for mark in re.finditer(f"{OPEN}([^{SPLIT}]*){SPLIT}|{CLOSE}", program):
        if mark[0] != CLOSE:
            begun.append((mark.start(), mark[1], []))
            continue
        begin, simpler, inside = begun.pop()
        edits += [Edit(begin, mark.end(), text) for text in [simpler, *inside]]
        if begun and begun[-1][1] == simpler:
            begun[-1][2].append(program[begin:mark.end()])
    size = len(source_of(program))
    gains = {edit: size - len(source_of(applied(program, [edit]))) for edit in edits}
    return sorted((edit for edit in edits if gains[edit] > 0), key=lambda edit: -gains[edit])


def applied(program: str, edits: list[Edit]) -> str:
    """An edit that overlaps an earlier one is left out."""
    apart = []
    for edit in edits:
        if all(edit.end <= other.begin or other.end <= edit.begin for other in apart):
            apart.append(edit)
    for edit in sorted(apart, key=lambda each: -each.begin):
        program = program[:edit.begin] + edit.text + program[edit.end:]
    return program
