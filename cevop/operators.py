"""The genetic operators. Each processes a whole population."""

import math

from cevop.jit import kernel
from cevop.model import Floats, Genes, Integers
from cevop.random import RandomState, sample_index, sample_uniform


@kernel
def randomise_genes(
    genes: Genes, kinds: Integers, kind_counts: Integers, ranges: Integers, rate: float, state: RandomState
) -> None:
    """Resample each gene with probability `rate`, its kind from the first `kind_counts[locus]` of `kinds[locus]`."""
    for row in range(genes.shape[0]):
        for locus in range(genes.shape[1]):
            if rate >= 1.0 or sample_uniform(state) < rate:
                kind = kinds[locus, sample_index(state, kind_counts[locus])]
                genes[row, locus, 0] = kind
                for field in range(1, genes.shape[2]):
                    genes[row, locus, field] = sample_index(state, 2 * ranges[kind] + 1) - ranges[kind]


@kernel
def select_parents(fitness: Floats, tournament_size: int, selected: Integers, state: RandomState) -> None:
    """Tournament selection: fill `selected` with row indices, each the fittest of `tournament_size` random rows."""
    for index in range(len(selected)):
        winner = sample_index(state, len(fitness))
        best_fitness = fitness[winner]
        for _ in range(tournament_size - 1):
            contender = sample_index(state, len(fitness))
            winner += (contender - winner) * (fitness[contender] > best_fitness)  # a branch here would be unpredictable
            best_fitness = max(best_fitness, fitness[contender])
        selected[index] = winner


@kernel
def cross_over(genes: Genes, parents: Integers, rate: float, children: Genes, state: RandomState) -> None:
    """Uniform crossover. Each gene of child n is parents[2n + 1]'s with probability `rate`, else parents[2n]'s."""
    for child in range(children.shape[0]):
        for locus in range(children.shape[1]):
            parent = parents[2 * child + (sample_uniform(state) < rate)]
            for field in range(children.shape[2]):
                children[child, locus, field] = genes[parent, locus, field]


@kernel
def _sample_geometric(state: RandomState, probability: float) -> int:
    """Return the number of failures before the first success of `probability`, capped at 10^15."""
    return int(
        min(math.log(1.0 - sample_uniform(state)) / math.log(1.0 - probability), 1e15) if probability > 1e-15 else 1e15
    )


@kernel
def mutate_genes(genes: Genes, ranges: Integers, rate: float, stride: float, state: RandomState) -> None:
    """Shift each distance, with probability `rate`, by up to `stride` times its range, and clamp it to that range."""
    row_count, locus_count, field_count = genes.shape
    # flat index over all distances; skips directly to the next one that mutates
    flat_index = _sample_geometric(state, rate)
    while flat_index < row_count * locus_count * (field_count - 1):
        gene, distance = divmod(flat_index, field_count - 1)
        row, locus = divmod(gene, locus_count)
        limit = ranges[genes[row, locus, 0]]
        max_shift = math.ceil(stride * limit)
        shifted = genes[row, locus, 1 + distance] + sample_index(state, 2 * max_shift + 1) - max_shift
        genes[row, locus, 1 + distance] = max(-limit, min(limit, shifted))
        flat_index += 1 + _sample_geometric(state, rate)


@kernel
def find_fittest(fitness: Floats) -> tuple[int, float]:
    """Return (row, total) for the first row with the greatest sum of `fitness[population, row]` over populations.

    The row is -1 if any total is NaN.
    """
    best_row, best_total = 0, -math.inf
    for row in range(fitness.shape[1]):
        total = 0.0
        for population in range(fitness.shape[0]):
            total += fitness[population, row]
        if math.isnan(total):
            return -1, total
        if total > best_total:
            best_row, best_total = row, total
    return best_row, best_total


@kernel
def share_fitness(local: Floats, links: Floats, shared: Floats) -> None:
    """F' = (F + Fc / m) / (1 + W / m), for arrays of [population, row]. `links` is `Domain.link_table`.

    Over the m linked populations, W sums the weights. Fc sums, weighted, a partner's fitness F in the same row and
    a competitor's 1 - F. With weights of 1 that is the thesis's (F + Fc / m) / 2.
    """
    for population in range(local.shape[0]):
        for row in range(local.shape[1]):
            total, weight_sum, link_count = 0.0, 0.0, 0
            for other in range(local.shape[0]):
                link = links[population, other]
                if link != 0.0:
                    total += abs(link) * (local[other, row] if link > 0.0 else 1.0 - local[other, row])
                    weight_sum += abs(link)
                    link_count += 1
            link_count = max(1, link_count)
            shared[population, row] = (local[population, row] + total / link_count) / (1.0 + weight_sum / link_count)
