from dataclasses import replace

import pytest

from tonelib.errors import NotEnoughData
from tonelib.measuring import embedded
from tonelib.parameters import checked, default
from tonelib.replication import claims, replication, tables
from tonelib.replication.replication import Replication
from tonelib.splits import panel


@pytest.fixture(scope="module")
def run():
    """Four speakers of three stories, with pitch and length only."""
    sentences = embedded().sentences
    few = sentences["speaker"].isin(panel(embedded().labels, 12)[:4]) & sentences["story"].str.contains("-0[123]$")
    values = {"panel_stories": 3, "draws": 2, "c_grid": 4, "gamma_grid": 0.05, "n_points": 2}
    with pytest.MonkeyPatch.context() as patched:
        patched.setattr(replication, "load_measurements", lambda _: embedded().where(few))
        return Replication(checked(values | {"feature_groups": "pit,length"}))


def test_each_speaker_trains_once_and_is_held_out_once():
    full = Replication(default)
    assert len(full.speakers) == 16
    for role in (0, 1):
        assert sorted(draw.speakers[role] for draw in full.draws) == sorted(full.speakers)
    assert full.outsiders[0] == ["SSB0139", "SSB1711"]


def test_new_speakers_neither_trained_nor_selected(run):
    for draw in run.draws:
        assert set(run.accuracy("selected").loc[draw.speakers[0]].dropna().index) == set(draw.speakers[2:])
    assert set(run.counts("all", "same")["part"]) == {"last"}
    assert not (run.material.training(*run.speakers) & (run.material.labels["part"] == "last")).any()


def test_the_matrix_agrees_with_the_draws(run):
    trainer, _, tester, _ = run.draws[0].speakers
    assert run.matrix.loc[trainer, tester] == run.accuracy("all", part="last").loc[trainer, tester]


def test_claims_about_absent_features_stay_undecided(run):
    table = claims.judge(run)
    absent = table.loc[["3a", "4d", "6a", "6b", "7c", "8e"]]
    assert absent["effect"].isna().all() and set(absent["verdict"]) == {"undecided"}
    assert table["effect"]["5a"] == run.gain("Related, retuned", "no duration").effect


def test_the_6500_band_is_no_detector_of_shuffled_consonants(run, monkeypatch):
    real = tables.manner(run)["before"].mean()
    syllables = run.measurements.syllables
    shuffled = syllables.assign(initial=syllables["initial"].sample(frac=1, random_state=0).to_numpy())
    monkeypatch.setattr(run, "measurements", replace(run.measurements, syllables=shuffled))
    assert abs(tables.manner(run)["before"].mean() - 50) < 4 < abs(real - 50)


def test_too_few_speakers():
    with pytest.raises(NotEnoughData, match="needs 4 speakers with 20 stories"):
        Replication(checked({"panel_stories": 20}))
