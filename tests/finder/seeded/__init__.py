"""Seeded programs. Each topic registers its ways to write a type, a value or a statement, and draws on all others."""
import itertools

from . import aggregates, control, derivatives, effects, functions, generics, initialization, memory, numbers, structs
from .generator import Generator
from .marks import source_of

TOPICS = [aggregates, control, derivatives, effects, functions, generics, initialization, memory, numbers, structs]
# In characters. A longer program costs more, and one difference in it hides the others.
LONGEST = 2500


def generate(seed: int, without: frozenset[str] = frozenset()) -> str:
    """The program's declarations, with the marks of `marks.py`. Its function `run` gives values to `see`."""
    programs = (Generator(f"{seed} {attempt}", without).program() for attempt in itertools.count())
    return next(program for program in programs if len(source_of(program)) <= LONGEST)
