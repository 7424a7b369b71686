import pytest

from fuzz import run_fuzzer


@pytest.mark.parametrize(("name", "count"), [("player", 6000), ("coach", 3000), ("server", 6000)])
def test_mutated_messages_raise_no_exception(name, count, tmp_path):
    assert run_fuzzer(name, count, 1, tmp_path) == {"accepted": count}


@pytest.mark.parametrize("name", ["logs", "knowledge_bases", "written_plans"])
def test_mutated_file_is_accepted_or_rejected_with_its_path(name, tmp_path):
    assert run_fuzzer(name, 400, 1, tmp_path).keys() == {"accepted", "rejected"}
