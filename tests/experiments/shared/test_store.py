"""How results are found in a store, which these tests write for themselves."""

import pickle
from dataclasses import field, make_dataclass

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from evidence_tutorial import EvidenceMLPClassifier, Recipe, load_dataset
from evidence_tutorial.core import equations, peak, rough_gradient, sampler, schedules
from evidence_tutorial.experiments.shared import progress
from evidence_tutorial.experiments.shared.sampling import Case, sample_cases
from evidence_tutorial.experiments.shared.store import (
    StaleStoreError,
    lookup,
    probe,
    store_mode,
    stored_map,
    stored_restarts,
)
from evidence_tutorial.experiments.shared.store.archive import (
    read_entries,
    write_entries,
)
from evidence_tutorial.experiments.shared.store.fingerprint import fingerprint
from evidence_tutorial.experiments.shared.store.restarts import count_unsettled

DATA = load_dataset("ripley", n_train=60, n_test=50)
SETTINGS = {"n_hidden": 3, "recipe": "paper", "n_restarts": 2}


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    """An empty store. Calling this with a study stores it, and requires it after."""
    folder = tmp_path / "store"
    monkeypatch.setattr(lookup, "FOLDER", folder)
    monkeypatch.setattr(probe, "_results", {})
    monkeypatch.setenv("EVIDENCE_TUTORIAL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("EVIDENCE_TUTORIAL_STORE", "use")

    def keep(study):
        monkeypatch.setenv("EVIDENCE_TUTORIAL_JOURNAL", str(folder))
        result = study()
        monkeypatch.delenv("EVIDENCE_TUTORIAL_JOURNAL")
        monkeypatch.setenv("EVIDENCE_TUTORIAL_STORE", "require")
        lookup._entries_in.cache_clear()
        probe._results.clear()
        return result

    return keep


def restarts(X=DATA.X_train, y=DATA.y_train, **changes):
    return stored_restarts([(X, y, SETTINGS | changes)])[0]


def sampled():
    effort = {"n_particles": 8, "n_runs": 4, "n_leapfrog": 5}
    return sample_cases([Case(DATA, 2)], priors=[{"alpha": 0.5}], **effort)


def summary(data, seed):
    return {"mean": data.X_train.mean(axis=0), "n": len(data.y_train), "even": True}


def tamper(change):
    for path in lookup.FOLDER.iterdir():
        write_entries(path, map(change, read_entries(path)))
    lookup._entries_in.cache_clear()


@pytest.mark.parametrize("recipe", ["paper", "modern"])
def test_a_stored_network_is_the_one_that_training_gives(store, recipe):
    store(lambda: restarts(recipe=recipe))
    model = EvidenceMLPClassifier(**SETTINGS | {"recipe": recipe})
    trained = model.fit_restarts(DATA.X_train, DATA.y_train)
    for ours, theirs in zip(restarts(recipe=recipe).networks(), trained, strict=True):
        assert ours.evidence_ == theirs.evidence_
        assert (ours.n_iter_, ours.converged_) == (theirs.n_iter_, theirs.converged_)
        ours = pickle.loads(pickle.dumps(ours))
        assert_array_equal(*(net.predict_proba(DATA.X_test) for net in (ours, theirs)))
        for name, column in theirs.history_.items():  # "step" alone is stored
            assert_array_equal(ours.history_[name], column)


def test_results_keep_their_types_and_shapes(store):
    tasks = [{"data": DATA, "seed": 0}]
    store(lambda: stored_map(summary, tasks))
    (found,) = stored_map(summary, tasks)
    assert_array_equal(found["mean"], DATA.X_train.mean(axis=0))
    assert (found["n"].dtype.kind, found["even"].dtype.kind) == ("i", "b")
    found["mean"][:] = 0  # which must not reach the store
    assert stored_map(summary, tasks)[0]["mean"].all()


def test_data_that_differ_in_the_last_bits_find_the_same_entry(store):
    first = store(lambda: restarts(alpha=0.1))
    for direction in -np.inf, np.inf:
        X, alpha = np.nextafter(DATA.X_train, direction), np.nextafter(0.1, direction)
        assert_array_equal(restarts(X, alpha=alpha).found["w"], first.found["w"])


def nudged(X):
    X = X.copy()
    X[17, 1] += 1e-6
    return X


@pytest.mark.parametrize(
    "change",
    [
        {"X": nudged(DATA.X_train)},
        {"X": -DATA.X_train},
        {"X": DATA.X_train[::-1]},
        {"X": DATA.X_train[:, ::-1]},
        {"y": 1 - DATA.y_train},
        {"random_state": 1},
        {"n_hidden": 4},
        {"alpha": 0.02},
        {"recipe": Recipe.paper(tolerance=2e-6)},
        {"recipe": Recipe.paper(tame=True)},
    ],
)
def test_other_data_settings_or_seeds_do_not(store, change):
    store(restarts)
    restarts(recipe=Recipe.paper(), n_hidden=np.int64(3))  # other spellings do
    with pytest.raises(StaleStoreError):
        restarts(**change)


def test_a_new_field_of_the_recipe_matters_only_away_from_its_default():
    fields = [("novelty", float, field(default=0.0))]
    later = make_dataclass("Recipe", fields, bases=(Recipe,), frozen=True)
    now, same, other = (
        fingerprint("train", {"recipe": recipe}).key
        for recipe in (Recipe.paper(), later.paper(), later.paper(novelty=1.0))
    )
    assert now == same != other


def scaled(module, name, factor):
    """A change to a constant, or to what a function returns."""
    old = getattr(module, name)
    new = (lambda *a, **k: factor * old(*a, **k)) if callable(old) else factor * old
    return module, name, new


@pytest.mark.parametrize(
    ("study", "change"),
    [
        (restarts, scaled(equations, "reestimate_alpha", 1.01)),
        (restarts, scaled(schedules.Rounds, "FIRST_TOLERANCE", 2)),
        (
            lambda: restarts(recipe="modern"),
            scaled(peak, "STEP", 1.1),
        ),
        (lambda: restarts(recipe="modern"), scaled(peak, "SHARP_SPREAD", 1.5)),
        (sampled, scaled(sampler, "MAX_RISE", 0.9)),
        (sampled, scaled(rough_gradient, "rough_tanh", 0.9)),
    ],
)
def test_a_change_to_training_makes_the_store_stale(store, study, change, monkeypatch):
    store(study)
    with monkeypatch.context() as patch:
        patch.setattr(*change)
        with pytest.raises(StaleStoreError, match="make store"):
            study()
    probe._results.clear()
    study()


def test_what_is_not_stored_is_trained_with_progress(monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    restarts()
    assert "Training: 100%" in capsys.readouterr().err
    restarts()  # now from the cache
    assert not capsys.readouterr().err


@pytest.mark.parametrize("is_built", [False, True])
def test_a_lone_task_shows_a_reader_a_clock(monkeypatch, capsys, is_built):
    monkeypatch.setattr("evidence_tutorial.estimators.running.QUIET_SECONDS", 0)
    monkeypatch.setenv("EVIDENCE_TUTORIAL_STRICT", str(int(is_built)))
    sampled()
    assert ("Sampling [" in capsys.readouterr().err) != is_built


def test_the_store_is_read_unless_it_is_ignored(store):
    honest = store(sampled)
    tamper(lambda entry: entry._replace(values=entry.values + 3))
    assert sampled().exact[0] == honest.exact[0] + 3
    with store_mode("ignore"):
        pd.testing.assert_frame_equal(sampled(), honest)


@pytest.mark.parametrize("recipe", ["paper", "modern"])
@pytest.mark.parametrize(("name", "factor"), [("w", 1.05), ("alpha", 2)])
def test_tampered_networks_fail_their_stopping_rule(store, recipe, name, factor):
    def spoil(entry):
        result = entry.result()
        result[name] *= factor
        return entry._replace(values=lookup.flatten(result)[1])

    store(lambda: restarts(recipe=recipe))
    with store_mode("verify"):
        restarts(recipe=recipe)
        tamper(spoil)
        with pytest.raises(StaleStoreError, match=r"2 stored .* stopping rule.*make"):
            restarts(recipe=recipe)


def test_one_tampered_network_among_several_is_found(store):
    found = store(lambda: restarts(n_restarts=5))
    assert count_unsettled(found) == 0
    found.found["w"][3] *= 1.3
    assert count_unsettled(found) == 1


def test_a_damaged_file_is_named_and_its_networks_are_trained(store):
    honest = store(restarts)
    (path,) = lookup.FOLDER.iterdir()
    path.write_bytes(path.read_bytes()[:300])
    with store_mode("use"), pytest.warns(UserWarning, match=path.name):
        assert_array_equal(restarts().found["w"], honest.found["w"])


def test_what_cannot_be_stored_is_explained():
    def words(data):
        return {"name": data.name}

    with pytest.raises(TypeError, match="'name'"):
        stored_map(words, [{"data": DATA}])
    with pytest.raises(TypeError, match="not a Generator"):
        stored_map(summary, [{"data": DATA, "seed": np.random.default_rng()}])
    with pytest.raises(ValueError, match="Dataset called data"):
        stored_map(summary, [{"seed": 0}])
    with pytest.raises(ValueError, match="not 'yes'"), store_mode("yes"):
        pass
