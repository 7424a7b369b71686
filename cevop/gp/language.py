"""The primitive set: the types, functions and terminals of a tree."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import NamedTuple, TypeAlias

from cevop.checks import check_instance, check_number

MAX_NODES = 100
Tree: TypeAlias = "float | str | tuple[Tree, ...]"  # a constant, a terminal, or a function and its arguments
TreePath = tuple[int, ...]  # the index in each tuple, from the root down


class ValueType(Enum):
    """The type of a node's value. The enum values are used in error messages."""

    NUMBER = "a number"
    VECTOR = "a vector"  # in the plane
    TEST = "a test"
    ACTION = "an action"


NUMBER, VECTOR, TEST, ACTION = ValueType


class Opcode(IntEnum):
    """The interpreter's operation codes."""

    END = 0
    CONSTANT = 1
    INPUT = 2
    ACT = 3
    IF = 4
    LESS = 5
    ADD = 6
    SUBTRACT = 7
    MULTIPLY = 8
    DIVIDE = 9
    LENGTH = 10
    DOT = 11
    UNIT = 12
    PERPENDICULAR = 13
    REJECTION = 14  # the component of the first vector perpendicular to the second
    MIN = 15


class Primitive(NamedTuple):
    """A function or terminal."""

    op: Opcode
    argument_kinds: tuple[ValueType, ...] = ()
    operand_index: int = 0  # index of the input or action


def _build_arithmetic_primitives(kind: ValueType) -> dict[str, Primitive]:
    return {
        "+": Primitive(Opcode.ADD, (kind, kind)),
        "-": Primitive(Opcode.SUBTRACT, (kind, kind)),
        "*": Primitive(Opcode.MULTIPLY, (NUMBER, kind)),
    }


FUNCTIONS = {  # by return type
    NUMBER: _build_arithmetic_primitives(NUMBER)
    | {"/": Primitive(Opcode.DIVIDE, (NUMBER, NUMBER)), "length": Primitive(Opcode.LENGTH, (VECTOR,))}
    | {"min": Primitive(Opcode.MIN, (NUMBER, NUMBER)), "dot": Primitive(Opcode.DOT, (VECTOR, VECTOR))},
    VECTOR: _build_arithmetic_primitives(VECTOR)
    | {"unit": Primitive(Opcode.UNIT, (VECTOR,)), "square": Primitive(Opcode.PERPENDICULAR, (VECTOR,))}
    | {"across": Primitive(Opcode.REJECTION, (VECTOR, VECTOR))},
    TEST: {"<": Primitive(Opcode.LESS, (NUMBER, NUMBER))},
    ACTION: {},
}


@dataclass(frozen=True, eq=False)
class Language:
    """A typed primitive set: the built-in functions, plus `inputs` and `actions`."""

    gives: ValueType  # return type of the root
    inputs: Mapping[str, ValueType]  # name -> type, in the order that `machine.run` receives them
    # name -> type of its single argument, or None
    actions: Mapping[str, ValueType | None] = field(default_factory=dict)
    constants: tuple[float, float] = (0.05, 12.0)  # new constants are sampled log-uniformly from this range

    def __post_init__(self) -> None:
        check_instance("gives", self.gives, ValueType)
        for name, kind in self.inputs.items():
            check_instance(f"inputs[{name!r}]", kind, ValueType)
            if name == "if" or name in FUNCTIONS[kind]:
                raise ValueError(f"the input {name!r} has the name of a function")
        for name, argument_kind in self.actions.items():
            if argument_kind is not None:
                check_instance(f"actions[{name!r}]", argument_kind, ValueType)
        if self.gives == ACTION and not self.actions:
            raise ValueError(f"a language that gives ACTION needs actions, not {self.actions!r}")
        if VECTOR in (self.gives, *self.actions.values()) and VECTOR not in self.inputs.values():
            raise ValueError(f"a language that uses VECTOR needs an input of that kind, not only {list(self.inputs)}")
        for bound in self.constants:
            check_number("each bound in constants", bound)
        if len(self.constants) != 2 or min(self.constants) <= 0.0:
            raise ValueError(f"constants must be two bounds above 0, not {self.constants!r}")

    @functools.cached_property
    def primitives(self) -> dict[ValueType, dict[str, Primitive]]:
        """The primitives, by return type and name."""
        primitives = {kind: {"if": Primitive(Opcode.IF, (TEST, kind, kind)), **FUNCTIONS[kind]} for kind in ValueType}
        del primitives[TEST]["if"]
        for index, (name, kind) in enumerate(self.inputs.items()):
            primitives[kind][name] = Primitive(Opcode.INPUT, (), index)
        for index, (name, argument_kind) in enumerate(self.actions.items()):
            primitives[ACTION][name] = Primitive(Opcode.ACT, (argument_kind,) if argument_kind else (), index)
        if VECTOR not in self.inputs.values():
            primitives = {
                kind: {n: w for n, w in table.items() if VECTOR not in w.argument_kinds}
                for kind, table in primitives.items()
            }
        return primitives

    def get_primitive(self, tree: Tree, kind: ValueType) -> Primitive:
        """Return the primitive at the root of `tree`, whose type is `kind`."""
        if isinstance(tree, float):
            return Primitive(Opcode.CONSTANT)
        return self.primitives[kind][str(tree if isinstance(tree, str) else tree[0])]

    def iter_subtrees(
        self, tree: Tree, kind: ValueType | None = None, path: TreePath = ()
    ) -> Iterator[tuple[TreePath, ValueType, Tree]]:
        """Yield (path, type, subtree) in post-order. `kind` and `path` are those of `tree` itself."""
        kind = kind or self.gives
        if isinstance(tree, tuple):
            for index, argument_kind in enumerate(self.get_primitive(tree, kind).argument_kinds, 1):
                yield from self.iter_subtrees(tree[index], argument_kind, (*path, index))
        yield path, kind, tree


def count_nodes(tree: Tree) -> int:
    """Return the number of nodes in `tree`."""
    return sum(map(count_nodes, tree)) if isinstance(tree, tuple) else 1


def replace_subtree(tree: Tree, path: TreePath, subtree: Tree) -> Tree:
    """Return a copy of `tree` with `subtree` at `path`."""
    if not (path and isinstance(tree, tuple)):
        return subtree
    index = path[0]
    return (*tree[:index], replace_subtree(tree[index], path[1:], subtree), *tree[index + 1 :])
