"""What the topics share: types, the variables in scope, and the choice among the registered rules."""
import contextlib
import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from .marks import NEXT, optional

INPUTS = [3, 1, 4, 0, 5, 9, 2, 6]


@dataclass
class Part:
    """What follows a value to reach something inside it, such as `.x`."""
    suffix: Callable[[], str]
    type: "Type"
    is_writable: bool = True
    # Reading it shows what the whole holds, and does nothing else.
    is_stored: bool = True
    # It has no address.
    is_computed: bool = False


@dataclass(eq=False)
class Type:
    name: str
    kind: str
    # Some value of it, with no marks.
    plain: str
    element: "Type | None" = None
    count: int = 0
    parts: list[Part] = field(default_factory=list)
    makers: list[Callable[[], str]] = field(default_factory=list)
    conformers: "list[Type]" = field(default_factory=list)
    # The statements that show the value `v`, where its stored parts do not.
    shown: str | None = None
    # The types of a full initializer list, where it takes one.
    listed: "list[Type] | None" = None
    # `{}` gives it a defined value.
    has_default: bool = True
    # It has a value even when it is declared with none.
    initializes_itself: bool = False
    # It is only numbers, which have bytes.
    is_data: bool = False


@dataclass(frozen=True)
class Place:
    text: str
    type: Type
    is_writable: bool = True


@dataclass(frozen=True)
class Scope:
    variables: tuple[Place, ...] = ()
    # None where `return` is not allowed.
    result: Type | None = None
    error: Type | None = None
    # The statements that leave or continue the loops around.
    exits: tuple[str, ...] = ()


VOID = Type("void", "void", "")
TYPES, VALUES, STATEMENTS = [], [], []


def rule(table: list, weight: float = 1) -> Callable:
    """A rule gives None where it does not apply."""
    def register(write: Callable) -> Callable:
        table.append((write, weight))
        return write
    return register


class Generator(random.Random):
    def __init__(self, seed: str, without: frozenset[str]) -> None:
        super().__init__(seed)
        self.declarations = []
        self.types = {}
        self.globals = []
        self.scope = Scope()
        self.depth = 0
        self.names = 0
        self.shows = {}
        # Each rule that is applied takes one, so that programs stay small.
        self.fuel = 0
        # A program leaves many rules out, so that the rare ones meet each other.
        self.weights = {write: 0 if write.__name__ in without else weight * self.choice([0.1, 0.1, 1, 4])
                        for write, weight in TYPES + VALUES + STATEMENTS}

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}_{self.names}"

    def declare(self, owner: str, text: str) -> None:
        """The text is kept while the program names `owner`."""
        self.declarations.append(f"{owner}:{text}")

    def known(self, made: Type) -> Type:
        return self.types.setdefault(made.name, made)

    @contextlib.contextmanager
    def inside(self, *variables: Place, **changes):
        outer = self.scope
        self.scope = replace(outer, variables=outer.variables + variables, **changes)
        yield
        self.scope = outer

    @contextlib.contextmanager
    def function(self, *variables: Place, result: Type | None = None, error: Type | None = None):
        outer = self.scope
        self.scope = Scope(variables, result, error)
        yield
        self.scope = outer

    def add(self, variable: Place) -> None:
        self.scope = replace(self.scope, variables=(*self.scope.variables, variable))

    def apply(self, table: list, *arguments):
        if self.fuel <= 0 or self.depth >= 5 or self.chance(self.depth * 0.17):
            return None
        self.depth += 1
        self.fuel -= 1
        rules = [write for write, _ in table]
        made = None
        for write in self.choices(rules, [self.weights[each] for each in rules], k=6):
            made = made or write(self, *arguments)
        self.depth -= 1
        return made

    def scalar(self, name: str = "int") -> Type:
        kind = "bool" if name == "bool" else "float" if name in ("float", "double") else "integer"
        shown = "see(uint(int(v * 16)));" if kind == "float" else "see(uint(v));"
        if "64" in name:
            shown += " see(uint(v >> 32));"
        made = Type(name, kind, f"{name}(1)", shown=shown, is_data=kind != "bool")
        made.makers.append(lambda: f"{name}(input[{self.randrange(len(INPUTS))}])" if self.chance(0.6)
                           else f"{name}({self.randrange(8)})")
        return self.known(made)

    def type(self, fits: Callable[[Type], bool] = lambda _: True) -> Type:
        old = [each for each in self.types.values() if fits(each)]
        made = self.choice(old) if old and self.chance(0.45) else self.apply(TYPES)
        return made if made and fits(made) else self.scalar(self.choice(["int", "int", "uint", "float"]))

    def place(self, wanted: Type | None = None, is_written: bool = False) -> Place | None:
        found = []

        def walk(root: Place, path: list[Part], reached: Type) -> None:
            if wanted in (None, reached):
                found.append((root, path, reached))
            # slangc refuses an index after an accessor, and miswrites a swizzle of a swizzle.
            is_computed = is_written and any(part.is_computed for part in path) and not self.chance(0.02)
            for part in reached.parts if len(path) < 3 else []:
                if is_computed and (reached.kind in ("array", "matrix") or not part.is_stored):
                    continue
                if part.is_writable or not is_written:
                    walk(root, [*path, part], part.type)

        for root in (*self.scope.variables, *self.globals):
            if root.is_writable or not is_written:
                walk(root, [], root.type)
        if not found:
            return None
        root, path, reached = self.choice(found)
        return Place(root.text + "".join(part.suffix() for part in path), reached)

    def value(self, wanted: Type) -> str:
        text = self.apply(VALUES, wanted)
        if text is None:
            self.depth += 1
            place = self.place(wanted) if self.chance(0.7) and self.depth < 9 else None
            text = place.text if place else self.choice(wanted.makers)() if self.depth < 9 else wanted.plain
            self.depth -= 1
        return optional(text, wanted.plain)

    def index(self, count: int) -> str:
        known = str(self.randrange(count))
        if self.depth > 4 or self.chance(0.5):
            return known
        return optional(f"{self.value(self.scalar('uint'))} % {count}", known)

    def show(self, shown: Type, text: str) -> str:
        if shown not in self.shows:
            body = shown.shown or " ".join(self.show(part.type, f"v{part.suffix()}")
                                           for part in shown.parts if part.is_stored)
            self.shows[shown] = self.name("show")
            self.declare(self.shows[shown], f"void {self.shows[shown]}({shown.name} v) {{ {body} }}")
        return optional(f"{self.shows[shown]}({text});")

    def log(self) -> str:
        return optional(f"see({self.randrange(10, 100)});")

    def statements(self, most: int) -> str:
        return " ".join(optional(self.apply(STATEMENTS) or self.log()) for _ in range(self.randint(1, most)))

    def block(self, *variables: Place, **changes) -> str:
        with self.inside(*variables, **changes):
            return f"{{ {self.statements(2)} }}"

    def body(self, *parameters: Place, result: Type = VOID, error: Type | None = None, first: str = "") -> str:
        with self.function(*parameters, result=result, error=error):
            statements = self.statements(2) if self.chance(0.6) else ""
            last = "" if result is VOID else f"return {self.value(result)}; "
            return f"{{ {first}{statements} {last}}}"

    def variable(self, held: Type, initializer: str) -> str:
        name = self.name("v")
        self.add(Place(name, held))
        return f"{held.name} {name} = {initializer};"

    def program(self) -> str:
        lines = []
        for _ in range(2):
            self.fuel = 3
            held = self.type()
            lines.append(optional(self.variable(held, self.value(held))))
        for _ in range(3):
            self.fuel = 6
            lines.append(self.statements(1))
        lines += [self.show(each.type, each.text) for each in (*self.scope.variables, *self.globals)]
        return NEXT.join([*self.declarations, "run:void run() {\n" + "".join(f"    {line}\n" for line in lines) + "}"])
