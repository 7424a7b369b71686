"""The ask-and-tell loop. Its only state is the list of survivors, which the caller owns."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from cevop.checks import check_instance, check_integer, check_number, to_finite_array
from cevop.gp.breeding import cross_trees, grow_tree, mutate_tree
from cevop.gp.language import MAX_NODES, Language, Tree, count_nodes
from cevop.gp.selection import SelectionMethod
from cevop.model import Floats

Genome = tuple[Tree, ...]  # one tree per language
MAX_ATTEMPTS_PER_CHILD = 20  # to breed one that is distinct and within the size limit


@dataclass(frozen=True)
class Individual:
    """A genome and its mean scores."""

    genome: Genome
    scores: tuple[float, ...] = ()  # per objective, the mean over all evaluations
    evaluation_count: int = 0

    def add_evaluation(self, scores: Floats) -> "Individual":
        """Return a copy whose running mean includes `scores`."""
        mean = (np.multiply(self.scores or 0.0, self.evaluation_count) + scores) / (self.evaluation_count + 1)
        return Individual(self.genome, tuple(mean.tolist()), self.evaluation_count + 1)


@dataclass(frozen=True)
class Evolution:
    """The configuration of a run that evolves one tree for each of `languages`."""

    languages: Sequence[Language]
    selection: SelectionMethod
    population: int = 100
    crossover: float = 0.5  # fraction of children bred by crossover; the others are mutants
    largest: int = 40  # maximum number of nodes in a tree

    def __post_init__(self) -> None:
        check_integer("the number of languages", len(self.languages), 1)
        for language in self.languages:
            check_instance("each of languages", language, Language)
        check_instance("selection", self.selection, SelectionMethod)
        check_integer("selection.tournament", self.selection.tournament, 1)
        check_integer("population", self.population, 1)
        check_number("crossover", self.crossover, 0, 1)
        check_integer("largest", self.largest, 1, MAX_NODES)

    def ask(self, survivors: Sequence[Individual], random: Random) -> list[Individual]:
        """Return the individuals to evaluate: `survivors` (empty at first) again, to reduce noise, and children."""
        members = {member.genome: member for member in survivors}
        for _ in range(MAX_ATTEMPTS_PER_CHILD * self.population):
            child = (
                self._breed_child(survivors, random)
                if survivors
                else tuple(grow_tree(language, random) for language in self.languages)
            )
            if max(map(count_nodes, child)) <= self.largest:
                members.setdefault(child, Individual(child))
            if len(members) == (len(survivors) or self.population) + self.population:
                break
        return list(members.values())

    def tell(
        self, asked: Sequence[Individual], scores: Floats, deeds: Sequence[Hashable] | None = None
    ) -> list[Individual]:
        """Take `scores[individual, objective]` of `asked` (higher is better), and return the survivors, best first.

        `deeds` are behaviour signatures. Of individuals with equal signatures only the smallest survives, which
        preserves diversity.
        """
        scores = to_finite_array("scores", scores)
        if scores.ndim != 2 or len(scores) != len(asked):
            raise ValueError(f"scores has the shape {scores.shape}, not ({len(asked)}, objectives)")
        if deeds is not None and len(deeds) != len(asked):
            raise ValueError(f"deeds has {len(deeds)} elements, not one for each of the {len(asked)} members")
        duplicates: dict[Hashable, list[Individual]] = {}
        for member, new_scores, signature in zip(
            asked, scores, range(len(asked)) if deeds is None else deeds, strict=True
        ):
            duplicates.setdefault(signature, []).append(member.add_evaluation(new_scores))
        members = [
            replace(
                max(group, key=lambda duplicate: duplicate.evaluation_count),
                genome=min((duplicate.genome for duplicate in group), key=count_nodes),
            )
            for group in duplicates.values()
        ]
        rows = self.selection.select_survivors(np.array([member.scores for member in members]), self.population)
        return [members[row] for row in rows]

    def _breed_child(self, survivors: Sequence[Individual], random: Random) -> Genome:
        """Return a copy of a parent in which one tree is crossed or mutated."""
        recipient, donor = self._select_parent(survivors, random), self._select_parent(survivors, random)
        index = random.randrange(len(recipient))
        if random.random() < self.crossover:
            tree = cross_trees(self.languages[index], recipient[index], donor[index], random)
        else:
            tree = mutate_tree(self.languages[index], recipient[index], random)
        return (*recipient[:index], tree, *recipient[index + 1 :])

    def _select_parent(self, survivors: Sequence[Individual], random: Random) -> Genome:
        return survivors[min(random.randrange(len(survivors)) for _ in range(self.selection.tournament))].genome
