"""hub/kubernetes.yaml lets nobody in until a teacher has chosen how learners sign in."""

import yaml
from rebuild import ROOT

VALUES = yaml.safe_load((ROOT / "hub" / "kubernetes.yaml").read_text(encoding="utf-8"))


def test_helm_meets_a_setting_that_the_chart_refuses_and_the_manual_explains():
    (unknown,) = VALUES.keys() - {"hub", "singleuser"}  # the chart's schema allows no unknown key
    assert "AUTHENTICATOR" in unknown
    assert unknown in (ROOT / "docs" / "hub.md").read_text(encoding="utf-8")


def test_deleting_that_setting_does_not_bring_back_the_charts_open_door():
    config = VALUES["hub"]["config"]
    assert config["JupyterHub"]["authenticator_class"] == "YOUR_AUTHENTICATOR"
    assert config["Authenticator"] == {"allow_all": False, "allowed_users": []}
