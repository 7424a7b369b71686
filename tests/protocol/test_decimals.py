import numpy as np

from soccerteam.protocol.decimals import MAX_REAL_BYTES, quantize, write_real


def format_real(value):
    buffer = np.zeros(MAX_REAL_BYTES, np.uint8)
    return buffer[: write_real(buffer, 0, value)].tobytes().decode()


def test_output_matches_percent_g():
    rng = np.random.default_rng(1)
    magnitudes = rng.normal(size=5000) * 10.0 ** rng.integers(-30, 30, 5000)
    ties = np.rint(rng.uniform(-2000, 2000, 20000) / 0.0001) * 0.0001
    edge_cases = [0.0, -0.0, 1.0, 0.1, 0.001, 1e-4, 1e-5, 9.999996, 999999.5, 999999.4, 1e6, 130600.0, 0.5, 100000.5]
    for value in [*magnitudes, *ties, *edge_cases]:
        assert format_real(value) == f" {value:g}"


def test_extreme_values_do_not_overflow_the_buffer():
    assert [format_real(value) for value in (np.inf, -1e300, 1e-300, np.nan)] == [" 1e+50", " -1e+50", " 0", " 0"]


def test_quantizing_rounds_ties_to_even_and_keeps_the_sign_of_zero():
    assert [format_real(quantize(value, 1.0)) for value in (0.5, 1.5, -0.2)] == [" 0", " 2", " -0"]
