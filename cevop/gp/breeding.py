"""Tree initialisation, crossover and mutation. Every resulting tree is well typed."""

import math
from random import Random

from cevop.gp.language import ACTION, NUMBER, Language, Opcode, Tree, ValueType, replace_subtree

INITIAL_DEPTHS = range(1, 4)  # of a new tree, in functions above a leaf
LEAF_PROBABILITY = 0.3  # of ending a branch before the maximum depth
HOIST_PROBABILITY = 0.25
CONSTANT_MUTATION_STD = 0.25  # standard deviation of the change in a constant's logarithm


def grow_tree(language: Language, random: Random, kind: ValueType | None = None, depth: int | None = None) -> Tree:
    """Return a random tree of type `kind` (default: the language's) and at most `depth` (default: random)."""
    kind, depth = kind or language.gives, random.choice(INITIAL_DEPTHS) if depth is None else depth
    primitives = language.primitives[kind]
    leaves = [name for name, primitive in primitives.items() if primitive.op in (Opcode.INPUT, Opcode.ACT)]
    if depth <= 0 or random.random() < LEAF_PROBABILITY:
        if kind == NUMBER and (not leaves or random.random() < 0.5):
            return _round_constant(math.exp(random.uniform(*map(math.log, language.constants))))
        name = random.choice(leaves or list(primitives))
    else:
        name = (
            "if"
            if kind == ACTION
            else random.choice([name for name, primitive in primitives.items() if primitive.argument_kinds])
        )
    arguments = [
        grow_tree(language, random, argument_kind, depth - 1) for argument_kind in primitives[name].argument_kinds
    ]
    return (name, *arguments) if arguments else name


def cross_trees(language: Language, recipient: Tree, donor: Tree, random: Random) -> Tree:
    """Return `recipient` with one subtree replaced by a subtree of `donor` of the same type."""
    donor_subtrees = list(language.iter_subtrees(donor))
    kinds = {kind for _, kind, _ in donor_subtrees}
    path, required_kind, _ = random.choice([entry for entry in language.iter_subtrees(recipient) if entry[1] in kinds])
    return replace_subtree(
        recipient, path, random.choice([subtree for _, kind, subtree in donor_subtrees if kind == required_kind])
    )


def mutate_tree(language: Language, tree: Tree, random: Random) -> Tree:
    """Mutate a random node of `tree`: perturb a constant; otherwise regrow, wrap or hoist the subtree."""
    path, kind, old_subtree = random.choice(list(language.iter_subtrees(tree)))
    if isinstance(old_subtree, float):
        return replace_subtree(
            tree, path, _round_constant(old_subtree * random.lognormvariate(0.0, CONSTANT_MUTATION_STD))
        )
    if random.random() < HOIST_PROBABILITY:
        return replace_subtree(
            tree,
            path,
            random.choice(
                [
                    subtree
                    for _, subtree_kind, subtree in language.iter_subtrees(old_subtree, kind)
                    if subtree_kind == kind
                ]
            ),
        )
    new_subtree = grow_tree(language, random, kind, random.choice((0, 1, 1, 2)))
    if random.random() < 0.5:
        new_subtree = replace_subtree(
            new_subtree,
            random.choice(
                [
                    subtree_path
                    for subtree_path, subtree_kind, _ in language.iter_subtrees(new_subtree, kind)
                    if subtree_kind == kind
                ]
            ),
            old_subtree,
        )
    return replace_subtree(tree, path, new_subtree)


def _round_constant(constant: float) -> float:
    return float(f"{constant:.3g}")
