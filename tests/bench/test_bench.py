import json
import random

import numpy as np
import pytest

from cevop.coevolution import Coevolution
from cevop.model import Parameters
from cevop.random import seed_state
from soccerteam.agents.team import Team, load_plans
from soccerteam.bench.agent_timing import replicate_plans
from soccerteam.bench.benchmarks import create_team_script
from soccerteam.bench.hook_timing import ArrayReader, ObjectReader, measure_cpu_ratios
from soccerteam.bench.measurement import Measurement
from soccerteam.bench.process_meter import measure_match_usage
from soccerteam.bench.reference_planner import ReferencePlanner, draw_start_constellation
from soccerteam.bench.reference_rules import compute_local_fitness
from soccerteam.bench.simulator_load import create_scripted_match, play_scripted_match
from soccerteam.matches.in_process import FULL_TIME_PARAMS
from soccerteam.matches.series import Series
from soccerteam.planning.batch import Batch
from soccerteam.planning.constellations import sample_constellation
from soccerteam.planning.criteria import FitnessEvaluator, get_enabled_criteria
from soccerteam.planning.genome import build_domain
from soccerteam.planning.problem import create_problem
from soccerteam.planning.settings import load_settings
from soccerteam.planning.thesis.rollout import roll_out_candidates

THESIS_SETTINGS = load_settings("thesis", None)


@pytest.mark.parametrize("run_index", range(6))
def test_reference_fitness_matches_the_kernels(run_index):
    problem = create_problem(
        THESIS_SETTINGS, *sample_constellation(THESIS_SETTINGS, run_index, seed_state(3, run_index))
    )
    run = Coevolution(build_domain(THESIS_SETTINGS), Parameters(), seed_state(run_index))
    batch = Batch(problem, THESIS_SETTINGS, 100)
    for _ in range(4):  # later generations contain completed passes
        roll_out_candidates(run.ask(), problem, batch.rollout_steps)
        fitness = FitnessEvaluator(get_enabled_criteria(THESIS_SETTINGS)).compute_local_fitness(batch)
        expected = [
            compute_local_fitness(THESIS_SETTINGS, draw_start_constellation(THESIS_SETTINGS, 3, run_index), genes)
            for genes in run.ask().tolist()
        ]
        # A tie between two nearest attackers, or at half a centimetre, may be resolved differently.
        assert np.isclose(np.transpose(expected), fitness, atol=1e-3).mean() > 0.98
        run.tell(fitness)


def test_reference_planner_converges():
    random.seed(0)
    assert (
        min(
            ReferencePlanner(THESIS_SETTINGS).count_generations(draw_start_constellation(THESIS_SETTINGS, 3, run_index))
            for run_index in range(2)
        )
        < 20
    )


def test_scripted_players_complete_a_match():
    states = create_scripted_match(1)
    assert play_scripted_match(states) >= 6000
    state = states[0]
    assert state.time == 6000 and state.left.goals + state.right.goals > 0
    assert min(player.counters.dash for player in state.players) > 1000


def test_replication_translates_all_steps_of_a_plan_equally():
    knowledge_base = load_plans(None)
    replicated, plan_count = replicate_plans(knowledge_base, 3, seed=0), len(knowledge_base.plans)
    copy, original = replicated.plans[2 * plan_count + 7], knowledge_base.plans[7]
    assert len(replicated.plans) == 3 * plan_count and copy.start.ball != original.start.ball
    kicks = [
        kb.get_steps(plan)[0].result.ball - plan.start.ball
        for kb, plan in ((replicated, copy), (knowledge_base, original))
    ]
    assert kicks[0] == pytest.approx(kicks[1])


def test_match_usage_covers_each_program():
    match_usage = measure_match_usage(
        Series(create_team_script(), create_team_script(), options=["server::half_time=20"])
    )
    assert match_usage.step_count > 390 and min(match_usage.left.join_seconds, match_usage.right.join_seconds) > 0
    assert all(usage.cpu > 0 and usage.memory > 10 for usage in match_usage[:3])


def test_measurement_checks_both_target_bounds():
    measurements = [
        Measurement("", 2, "s", at_most=1),
        Measurement("", 2, "x", at_least=3),
        Measurement("", 2, "s", 2),
        Measurement("", 2, "s"),
    ]
    assert [measurement.misses_target for measurement in measurements] == [True, True, False, False]


def test_bench_command_lists_reports_and_rejects_invalid_arguments(soccerteam):
    assert "planner" in soccerteam("bench").out
    report = json.loads(soccerteam("bench help --seed 4 --json").out)
    assert report["seed"] == 4 and report["rows"]["help"][0]["at_most"] == 0.3
    assert "no benchmark 'plannr'" in soccerteam("bench plannr", status=1).err
    assert "start script" in soccerteam("bench help --peer baseline", status=1).err


def test_hook_timing_measures_the_cost_of_a_hook():
    class SlowPlayer(ArrayReader):
        def set_play(self):
            sum(range(20_000))
            return super().set_play()

    classes = ObjectReader, SlowPlayer
    reader_ratio, slow_ratio = measure_cpu_ratios(Team(), classes, 1, {**FULL_TIME_PARAMS, "half_time": 1})
    assert slow_ratio > 2 * reader_ratio > 0
