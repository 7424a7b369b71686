"""With noise on, each quantity must be distributed as on the official server."""

import numpy as np
import pytest

from simulator.embedded import replay_script
from simulator.scripts import NOISY_SCRIPTS, SCRIPTS
from simulator.stage import load_recording, merge_samples

KS_THRESHOLD, Z_THRESHOLD = 1.95, 3.29  # the 0.1% levels of the Kolmogorov-Smirnov statistic and of a z-score


def find_mismatches(actual, expected):
    median = np.median(expected)
    deviations = (np.abs(np.subtract(sample, median)) for sample in (actual, expected))
    scores = {
        "shape": compute_ks_statistic(actual, expected) / KS_THRESHOLD,
        "mean": compute_z_score(actual, expected) / Z_THRESHOLD,
        "spread": compute_z_score(*deviations) / Z_THRESHOLD,
    }
    return [aspect for aspect, score in scores.items() if score > 1]


def compute_z_score(actual, expected):
    standard_error = np.sqrt(sum(np.var(sample) / len(sample) for sample in (actual, expected)))
    return abs(np.mean(actual) - np.mean(expected)) / (standard_error + 1e-9)


def compute_ks_statistic(actual, expected):
    """Return the maximum difference between the two empirical CDFs, scaled by the sample sizes."""
    points = np.concatenate([actual, expected])
    actual_cdf, expected_cdf = (
        np.searchsorted(np.sort(sample), points, "right") / len(sample) for sample in (actual, expected)
    )
    return np.abs(actual_cdf - expected_cdf).max() / np.sqrt(1 / len(actual) + 1 / len(expected))


@pytest.mark.parametrize("name", NOISY_SCRIPTS)
def test_distributions_agree(name, tmp_path):
    expected = load_recording(name)
    actual = merge_samples([replay_script(name, tmp_path, options=options) for options in SCRIPTS[name].runs])
    assert actual.keys() == expected.keys()
    assert [(key, aspect) for key in expected for aspect in find_mismatches(actual[key], expected[key])] == []


def test_comparison_detects_20_percent_more_noise():
    expected = load_recording("movement_noise")["ball y"]
    assert find_mismatches(1.2 * np.array(expected), expected) == ["spread"]
