"""The whole pipe on the sample exports, against their truth."""

import json
from pathlib import Path

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "sample_data"


def test_the_pipe_of_eight_commands(daqs):
    passed = daqs("profile", *(SAMPLE / f"{source}.csv" for source in ("crm", "billing", "newsletter"))).bytes
    for stage in ("featurize", "dict-match", "nb-classify", "assign-1k"):
        passed = daqs(stage, stdin=passed).bytes
    measure = "cost-report", "--truth", SAMPLE / "truth", "--format", "json"
    assert json.loads(daqs(*measure, stdin=passed).out)["classes"]["strict_f"] > 0.9

    claims = daqs("dedupe", stdin=passed).bytes
    merged = daqs(
        "reconcile", "--workload", ROOT / "configs" / "workload.yaml", "--format", "json", stdin=claims
    )
    report = json.loads(daqs(*measure, stdin=merged.bytes).out)
    assert report["entities"]["labelled_records"] == report["entities"]["records"]
    assert 0.95 < report["entities"]["pairwise"]["f_measure"] < 1
    realised = report["costs"]["truth"]
    assert realised["realised_cost"] < realised["baselines"]["majority"]["realised_cost"]
