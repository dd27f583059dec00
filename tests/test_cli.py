import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import psutil
import pytest

from evidence_tutorial import cli
from evidence_tutorial.experiments import reproduce as chapters
from evidence_tutorial.experiments.reproduce import select
from evidence_tutorial.experiments.shared.store import CODE_VERSION


@pytest.fixture
def reproduce(tmp_path, monkeypatch):
    """Run the command with an empty cache and none of the optional data."""
    monkeypatch.setenv("EVIDENCE_TUTORIAL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("EVIDENCE_TUTORIAL_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("EVIDENCE_TUTORIAL_STORE", "use")
    start = ["reproduce", "--out", str(tmp_path / "new" / "out"), "--jobs", "1"]
    on_sigterm = signal.getsignal(signal.SIGTERM)
    yield lambda options: cli.main(start + options.split())
    signal.signal(signal.SIGTERM, on_sigterm)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "new" / "out"


def test_every_figure_and_table_of_both_papers_has_an_output():
    promised = {
        *(f"penny-fig{n:02}" for n in range(1, 14)),
        *(f"penny-table{n}" for n in range(1, 4)),
        *(f"marzban-fig{n:02}" for n in range(1, 7)),
        "claims",
    }
    assert promised <= set(select(["papers"]))
    assert select([]) == select(["papers"]) + select(["beyond"])


def test_no_two_outputs_share_a_name():
    every = [*chapters.PAPERS.values(), *chapters.BEYOND.values()]
    names = [name for chapter in every for name in chapter.OUTPUTS]
    assert sorted([*names, "claims", "standings"]) == sorted(chapters.FILES)


def test_only_the_named_files_are_written(reproduce, out):
    assert reproduce("--only penny-fig01 --only penny-table1") == 0
    assert {f.name for f in out.iterdir()} == {"penny-fig01.png", "penny-table1.csv"}
    assert plt.imread(out / "penny-fig01.png").std() > 0.05
    table = pd.read_csv(out / "penny-table1.csv", index_col="dataset")
    assert table.loc["vowel", ["inputs", "classes"]].tolist() == [10, 11]


def test_the_seed_decides_the_figure(reproduce, out):
    pictures = []
    for seed in 0, 1:
        reproduce(f"--only penny-fig01 --seed {seed}")
        pictures.append((out / "penny-fig01.png").read_bytes())
    assert pictures[0] != pictures[1]


def test_missing_data_is_reported_and_left_out(reproduce, out, capsys):
    assert reproduce("--only penny-fig03 --only penny-table1") == 0
    assert [file.name for file in out.iterdir()] == ["penny-table1.csv"]
    assert re.search("Left out penny-fig03.*fetch", capsys.readouterr().out)
    assert reproduce("--only penny-fig03") == 1  # nothing could be written


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--only penny-fig7", "(?s)'penny-fig7'.*papers.*penny-fig07"),
        ("--seed -1", "--seed must"),
        ("--jobs 0", "--jobs must"),
    ],
)
def test_a_wrong_option_is_explained_first(reproduce, out, capsys, options, message):
    with pytest.raises(SystemExit, match="2"):
        reproduce(options)
    assert re.search(message, capsys.readouterr().err)
    assert not out.exists()


def test_a_file_in_the_way_is_an_error_not_a_traceback(reproduce, out, capsys):
    out.parent.mkdir()
    out.write_text("mine")
    assert reproduce("--only penny-table1") == 1
    assert "error:" in capsys.readouterr().err
    assert out.read_text() == "mine"


def test_one_failed_download_does_not_stop_the_other(monkeypatch, capsys):
    def fetch(name, mirror):
        if name == "neal-original":
            raise OSError("no route")
        return [Path("tremor.mat")]

    monkeypatch.setattr(cli, "fetch", fetch)
    assert cli.main(["fetch"]) == 1
    printed = capsys.readouterr()
    assert "neal-original: no route" in printed.err
    assert "tremor: tremor.mat" in printed.out


@pytest.mark.slow
def test_the_package_runs_as_a_module():
    command = [sys.executable, "-m", "evidence_tutorial", "fetch", "ripley"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert "neal-original, tremor" in result.stderr


def test_moving_the_folder_during_a_run_is_an_error(
    reproduce, out, monkeypatch, capsys
):
    def write_and_move(name, **where):
        path = write(name, **where)
        out.rename(out.with_name("moved"))
        return path

    write = cli.write
    monkeypatch.setattr(cli, "write", write_and_move)
    assert reproduce("--only penny-fig01 --only penny-fig02 --only penny-table1") == 1
    printed = capsys.readouterr()
    assert "Left out" not in printed.out
    assert re.search(f"error: .*{out.name}", printed.err)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="SIGTERM cannot be caught there")
def test_the_workers_end_with_the_command(tmp_path):
    command = [sys.executable, "-m", "evidence_tutorial", "reproduce", "--retrain"]
    command += ["--out", tmp_path, "--jobs", "2", "--only", "size"]
    environment = os.environ | {"EVIDENCE_TUTORIAL_CACHE": str(tmp_path / "cache")}
    with psutil.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
        assert any(
            b"penny-fig06" in line for line in process.stdout
        )  # they are at work
        children = process.children(recursive=True)
        process.terminate()
        status = process.wait()
    _, left = psutil.wait_procs(children, timeout=5)
    alive = [child for child in left if child.status() != psutil.STATUS_ZOMBIE]
    for child in alive:
        child.kill()
    assert len(children) >= 2
    assert not alive
    assert status == 128 + signal.SIGTERM


def test_only_retrain_trains_what_is_stored(reproduce, tmp_path):
    cache = tmp_path / "cache" / CODE_VERSION
    assert reproduce("--only penny-fig01") == 0
    assert not cache.exists()
    assert reproduce("--only penny-fig01 --retrain") == 0
    assert any(cache.rglob("output.pkl"))
