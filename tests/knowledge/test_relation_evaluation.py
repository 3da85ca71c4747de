from click.testing import CliRunner

from tests.benchmarks import relations


def test_a_model_that_always_supersedes_is_scored_as_harmful(scripted_model, tmp_path):
    pairs = tmp_path / "pairs.jsonl"
    pairs.write_text("\n".join(relations.PAIRS.read_text(encoding="utf-8").splitlines()[::8]) + "\n")
    scripted_model.default = {"judgements": [{"ref": "u1", "relation": "supersedes"}]}
    scripted_model.say("not JSON")

    report = CliRunner().invoke(relations.main, [str(pairs)], env={"AFTERWIT_MODEL": "scripted"}).output

    assert "supersedes   precision 1/7, recall 1/2" in report
    assert report.endswith("correct: 1/8\nwrongly superseded: 6\nunusable replies: 1\n")
