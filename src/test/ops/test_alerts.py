"""Each alert fires for its own fault alone, and none fires for a healthy sidecar."""

import json

import pytest
import yaml
from programs import CHART, ROOT, run

RULES = CHART / "files/alerts.yaml"
ALERTS = {rule["alert"]: rule for rule in yaml.safe_load(RULES.read_text())["groups"][0]["rules"]}

ANSWERED = 'a2g_decisions_total{game="dice",reason="answered",'
TIMED_OUT = 'a2g_decisions_total{game="dice",reason="timeout",'
VIOLATIONS = 'a2g_violations_total{code="INVALID_PAYLOAD",'
UNFAIR = 'a2g_fairness_checks_total{verified="false",'
LOSS = 'a2g_limit_use_ratio{limit="daily_loss",'
PASSED = 'a2g_decisions_total{game="dice",reason="passed",'
ACTIONS = 'a2g_answer_time_left_seconds_count{game="dice",'
TOTAL_LOSS = 'a2g_limit_use_ratio{limit="total_loss",'
PAUSED, DRAINING, AT_LIMIT = (f'a2g_stopped{{by="{cause}",' for cause in ("pause", "drain", "dailyLoss"))
OWNERS_DRAIN = "a2g_drained_by_owner{"
LIMITED = 'a2g_limited{limit="maxBuyIn",'
FREE, DISK = (f'disk_{figure}_bytes{{path="/state",' for figure in ("free", "total"))
# One sample a minute, judged at minute 120.
HEALTHY = {
    "up{": "1x120",
    "a2g_connection_ready{": "1x120",
    "a2g_storage_ok{": "1x120",
    "a2g_control_file_ok{": "1x120",
    "a2g_books_behind{": "0x120",
    "a2g_tables{": "2x120",
    **dict.fromkeys((PAUSED, DRAINING, AT_LIMIT, OWNERS_DRAIN, PASSED, TOTAL_LOSS, LIMITED), "0x120"),
    DISK: "10e9x120",
    FREE: "8e9-14000x120",
    ACTIONS: "0+20x120",
    ANSWERED: "0+20x120",
    TIMED_OUT: "0x120",
    VIOLATIONS: "0x120",
    UNFAIR: "0x120",
    'a2g_fairness_checks_total{verified="true",': "0+5x120",
    LOSS: "0.5x120",
    'a2g_limit_use_ratio{limit="stake_per_round",': "1x120",
}
SILENT = dict.fromkeys((ANSWERED, ACTIONS), "0+20x60 1200x59")
UNSEATED = SILENT | {"a2g_tables{": "2x60 0x59"}
GONE = dict.fromkeys(HEALTHY, "_x120") | {"up{": "1x100 stale", DRAINING: "0x99 1 stale", OWNERS_DRAIN: "0x100 stale"}
CASES = {
    "healthy": ({}, None),
    "gone": ({"up{": "1x110 0x9"}, "A2GSidecarDown"),
    "restarted": ({"up{": "1x119 0"}, None),
    "deleted": (GONE, "A2GSidecarAbsent"),
    "deleted after the owner's drain": (GONE | {OWNERS_DRAIN: "0x99 1 stale"}, None),
    "replaced": ({"up{": "1x116 stale _ 1x1"}, None),
    "never scraped": (dict.fromkeys(HEALTHY, "_x120"), "A2GNoSidecars"),
    "drained": (UNSEATED | {"a2g_connection_ready{": "1x60 0x59", DRAINING: "0x60 1x59"}, None),
    "paused, with turns timing out": (SILENT | {PAUSED: "0x60 1x59", TIMED_OUT: "0x60 1+3x59"}, None),
    "just resumed": (SILENT | {PAUSED: "0x60 1x57 0x1", TIMED_OUT: "0x60 1+3x59"}, None),
    "paused, with no seat": (UNSEATED | {PAUSED: "0x60 1x59"}, None),
    "a dead agent, whose seat is then left": (SILENT | {TIMED_OUT: "0x116 1 2x2"}, "A2GAgentNotAnswering"),
    "an agent that passes": (SILENT | {PASSED: "0+5x120"}, None),
    "an agent that takes no seat": (UNSEATED, "A2GAgentIdle"),
    "losing in all": ({TOTAL_LOSS: "0.5x110 0.9x9"}, "A2GLossLimitNear"),
    "at the limit": (UNSEATED | {AT_LIMIT: "0x60 1x59"}, "A2GLossLimitReached"),
    "a broken control file": ({"a2g_control_file_ok{": "1x110 0x9"}, "A2GControlFileBroken"),
    "books behind": ({"a2g_books_behind{": "0x100 1x19"}, "A2GBooksBehind"),
    "books catching up at a start": ({"a2g_books_behind{": "0x116 1x3"}, None),
    "cut off": ({"a2g_connection_ready{": "1x110 0x9"}, "A2GNotConnected"),
    "a short drop": ({"a2g_connection_ready{": "1x119 0"}, None),
    "a fifth time out": ({TIMED_OUT: "0x100 5+5x19"}, "A2GTimeoutsRising"),
    "all answers come too late": ({ANSWERED: "0x120", TIMED_OUT: "0+1x120"}, "A2GTimeoutsRising"),
    "few time out": ({TIMED_OUT: "0+1x120"}, None),
    "one timeout at a quiet table": ({ANSWERED: "0x120", TIMED_OUT: "0x114 1x5"}, None),
    "a violation": ({VIOLATIONS: "0x115 1x4"}, "A2GProtocolViolation"),
    "a violation before the first scrape": ({VIOLATIONS: "_x115 1x5"}, "A2GProtocolViolation"),
    "an old violation": ({VIOLATIONS: "0x30 1x89"}, None),
    "a false seed": ({UNFAIR: "0x90 1x29"}, "A2GFairnessCheckFailed"),
    "a false seed before the first scrape": ({UNFAIR: "_x115 1x5"}, "A2GFairnessCheckFailed"),
    "an old false seed": ({UNFAIR: "0x30 1x89"}, None),
    "losing": ({LOSS: "0.5x110 0.8x9"}, "A2GLossLimitNear"),
    "a loss that is unknown at the start": ({LOSS: "_x120 1"}, None),
    "every bet refused": ({LIMITED: "0x100 1x19"}, "A2GLimitRefusingPlay"),
    "every join refused": (UNSEATED | {LIMITED: "0x60 1x59"}, "A2GLimitRefusingPlay"),
    "a smaller bet passes": ({LIMITED: "1x114 0 1x4"}, None),
    "refused, then paused": ({LIMITED: "1x120", PAUSED: "0x60 1x59"}, None),
    "a disk that is nearly full": ({FREE: "1.9e9x120"}, "A2GDiskFilling"),
    "a disk that will be full in two days": ({FREE: "8e9-2.7e6x120"}, "A2GDiskFilling"),
    "a large disk with a tenth free": ({DISK: "1e12x120", FREE: "1e11x120"}, None),
    "a full disk": ({"a2g_storage_ok{": "1x110 0x9"}, "A2GStorageFailing"),
}


@pytest.mark.parametrize(("fault", "alert"), CASES.values(), ids=CASES)
def test_what_fires(tmp_path, fault, alert):
    series = [
        {"series": name + 'job="a2g-sidecar",instance="bot-0"}', "values": values}
        for name, values in (HEALTHY | fault).items()
    ]
    instance = "" if alert == "A2GNoSidecars" else ',instance="bot-0"'
    firing = {
        "expr": 'count by (alertname, instance) (ALERTS{alertstate="firing"})',
        "eval_time": "120m",
        "exp_samples": [{"labels": f'{{alertname="{alert}"{instance}}}', "value": 1}] if alert else [],
    }
    test = {"interval": "1m", "input_series": series, "promql_expr_test": [firing]}
    (tmp_path / "test.yaml").write_text(json.dumps({"rule_files": [str(RULES)], "tests": [test]}))
    assert "SUCCESS" in run("promtool", "test", "rules", tmp_path / "test.yaml")


def test_every_alert_is_valid_tested_and_explained():
    assert f"{len(ALERTS)} rules found" in run("promtool", "check", "rules", RULES)
    assert {alert for _, alert in CASES.values() if alert} == ALERTS.keys()
    for alert, rule in ALERTS.items():
        page, anchor = rule["annotations"]["runbook_url"].split("#")
        assert anchor == alert.lower()
        assert f"\n### {alert}\n" in (ROOT / page).read_text()
