"""The tree interpreter. Every value is complex: a vector as x + yj, a number in `real`, and a boolean as 1 or 0."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from cevop.checks import check_integer, check_number
from cevop.gp.language import MAX_NODES, Language, Opcode, Tree, TreePath, ValueType, count_nodes
from cevop.jit import kernel

NODE_DTYPE = np.dtype(
    (
        np.record,
        [
            ("op", np.int64),
            ("operand_index", np.int64),  # of the input or action; an `if` copies the selected branch's
            ("first_child", np.int64),  # node indices of the arguments
            ("second_child", np.int64),
            ("third_child", np.int64),
            ("value", np.complex128),  # as of the last run
        ],
    ),
    align=True,
)
Program = npt.NDArray[Any]  # of NODE_DTYPE, in post-order, terminated by END
Programs = npt.NDArray[Any]  # one program per row
EPSILON, MAX_MAGNITUDE = 1e-9, 1e6


def assemble(trees: Sequence[Tree], languages: Sequence[Language]) -> Programs:
    """Compile each of `trees`, in the corresponding one of `languages`, to a program for `run`."""
    if len(trees) != len(languages):
        raise ValueError(f"trees has {len(trees)} elements, but languages has {len(languages)}")
    programs = np.zeros((len(trees), MAX_NODES + 1), NODE_DTYPE)
    for program, tree, language in zip(programs, trees, languages, strict=True):
        check_integer("the size of a tree", count_nodes(tree), 1, MAX_NODES)
        _check_tree(tree, language, language.gives)
        node_indices: dict[TreePath, int] = {}
        for index, (path, kind, subtree) in enumerate(language.iter_subtrees(tree)):
            node_indices[path], primitive = index, language.get_primitive(subtree, kind)
            arguments = [node_indices.get((*path, k), 0) for k in (1, 2, 3)]
            program[index] = (
                primitive.op,
                primitive.operand_index,
                *arguments,
                subtree if isinstance(subtree, float) else 0j,
            )
    return programs


def _check_tree(tree: Tree, language: Language, kind: ValueType) -> None:
    """Raise ValueError unless `tree` is well typed. A constant is allowed for any kind, as a placeholder."""
    if isinstance(tree, float):
        check_number("a constant in a tree", tree)
        return
    name, *arguments = tree if isinstance(tree, tuple) else (tree,)
    primitive = language.primitives[kind].get(str(name))
    if primitive is None:
        raise ValueError(f"{name!r} is not {kind.value} of this language")
    if len(arguments) != len(primitive.argument_kinds):
        raise ValueError(f"{name} takes {len(primitive.argument_kinds)} arguments, not {arguments}")
    for argument, argument_kind in zip(arguments, primitive.argument_kinds, strict=True):
        _check_tree(argument, language, argument_kind)


@kernel
def run(program: Program, inputs: tuple[complex, ...]) -> tuple[int, complex]:
    """Evaluate `program` on `inputs`. Return (action index, if any; the tree's value or that action's argument)."""
    index = 0
    while program[index].op != Opcode.END:
        node = program[index]
        if node.op == Opcode.INPUT:
            node.value = inputs[node.operand_index]
        elif node.op == Opcode.IF:
            branch = program[node.second_child if program[node.first_child].value.real > 0.0 else node.third_child]
            node.operand_index, node.value = branch.operand_index, branch.value
        elif node.op != Opcode.CONSTANT:
            value = _apply_operator(node.op, program[node.first_child].value, program[node.second_child].value)
            node.value = value if abs(value.real) + abs(value.imag) < MAX_MAGNITUDE else 0j  # keeps all values finite
        index += 1
    return program[index - 1].operand_index, program[index - 1].value


@kernel
def _apply_operator(op: int, a: complex, b: complex) -> complex:
    """Apply the operator `op` to `a` and `b`. Division is protected: a divisor near 0 gives 0."""
    if op == Opcode.LESS:
        return 1.0 + 0j if a.real < b.real else 0j
    if op == Opcode.ADD:
        return a + b
    if op == Opcode.SUBTRACT:
        return a - b
    if op == Opcode.MULTIPLY:
        return a.real * b
    if op == Opcode.DIVIDE:
        return complex(a.real / b.real) if abs(b.real) > EPSILON else 0j
    if op == Opcode.MIN:
        return a if a.real < b.real else b
    if op == Opcode.LENGTH:
        return complex(math.sqrt(_dot(a, a)))
    if op == Opcode.DOT:
        return complex(_dot(a, b))
    if op == Opcode.UNIT:
        return a * (1.0 / math.sqrt(_dot(a, a))) if _dot(a, a) > EPSILON else 0j
    if op == Opcode.PERPENDICULAR:
        return a * 1j
    if op == Opcode.REJECTION:
        return a - b * (_dot(a, b) / _dot(b, b)) if _dot(b, b) > EPSILON else a
    return a


@kernel
def _dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag
