"""A real Dask scheduler with two workers, all on loopback."""

import json
import re
import socket
import subprocess
import sys

import psutil
import pytest
from distributed import Client

from harness.runner.cluster import ClusterError, connect
from harness.runner.host import Job
from harness.runner.parcel import pack
from harness.runner.sources import Source

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    file = folder / "scheduler.json"

    def start(module, *arguments):
        command = [sys.executable, "-m", f"distributed.cli.{module}", *LOOPBACK, *arguments]
        return subprocess.Popen(
            [*command, "--scheduler-file", file], cwd=folder, stderr=subprocess.DEVNULL
        )

    processes = [start("dask_scheduler", "--port", "0")]
    processes += [start("dask_worker", "--nthreads", "1") for _ in range(2)]
    try:
        with Client(scheduler_file=str(file), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
        yield json.loads(file.read_text())["address"], processes[1:]
    finally:
        for process in processes:
            kill_worker(process)
            process.wait()


def kill_worker(nanny):
    if nanny.poll() is None:
        for process in [psutil.Process(nanny.pid), *psutil.Process(nanny.pid).children()]:
            process.kill()


def test_a_run_survives_the_death_of_a_worker(project, cluster):
    address, workers = cluster
    project.write("claims/beside.py", "LIMIT = 41")
    project.claim(
        "claims/only_here.py",
        f"""
        import beside
        @claim.check
        def waits_to_be_killed():
            if not os.path.exists({str(project.folder / "victim")!r}):
                with open({str(project.folder / "victim")!r}, "w") as file:
                    file.write(str(os.getpid()))
                time.sleep(600)
            return equal(1, 1)
        claim.for_all(n=integers(0, 99))(lambda n: at_most(n, beside.LIMIT))
        claim.for_all(x=reals(0, 1))(lambda x, rng: at_most(x * rng.random(), 1))
        claim.check(lambda: os._exit(3))
        """,
    )
    process = project.start("verify", "claims", "--scheduler", address, "--out", "remote")
    victim = psutil.Process(int(project.wait_for("victim")))
    assert not victim.cwd().startswith(str(project.folder))
    [worker] = [w for w in workers if w.pid in {parent.pid for parent in victim.parents()}]
    kill_worker(worker)
    output, _ = process.communicate(timeout=300)
    assert not project.survivors([victim.pid])

    project.run("verify", "claims", "--out", "local")
    remote, local = (
        [{**check, "seconds": 0} for check in project.results(out)["only_here"]["checks"]]
        for out in ("remote", "local")
    )
    assert [check["verdict"] for check in remote] == ["pass", "fail", "pass", "error"], output
    assert remote == local


def test_only_imported_files_leave_the_client(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    path = project.claim("claims/a.py", "def late():\n    from lib.deep import x")
    for name, text in {
        "lib/deep.py": "from . import b",
        "lib/b.py": "",
        "claims/keys.py": "",
    }.items():
        project.write(name, text)
    parcel = pack([Job(Source.at(path), "describe", (), 1)])
    assert {file.name for file in parcel.files} == {"a.py", "deep.py", "b.py"}


def test_a_scheduler_that_does_not_answer_is_a_clear_error(monkeypatch):
    monkeypatch.setattr("harness.runner.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(ClusterError, match="cannot reach the scheduler"), connect(address):
            pass


LONG_SEARCH = """
    from harness.strategies import graphs
    @claim.for_all(g=graphs(9, 20))
    @claim.budget(cases=1000)
    def long(g, calls=[]):
        calls.append(g)
        if len(calls) == 1:
            open(f"{folder}/host-{{os.getppid()}}", "w").close()
        time.sleep({pause} * (len(calls) < 18))
        return at_most(g.size() * (len(calls) > 60), 3)
    """


@pytest.mark.parametrize("on_cluster", [False, True])
def test_workers_share_one_search_and_show_its_progress(project, request, on_cluster):
    def verify(out, pause, *options):
        project.claim("long.py", LONG_SEARCH.format(folder=project.folder, pause=pause))
        _, output = project.run("verify", "long.py", "--out", out, *options)
        [check] = project.results(out)["long"]["checks"]
        return check, output

    alone, _ = verify("alone", 0, "--jobs", 1)
    assert alone["verdict"] == "fail" and len([*project.folder.glob("host-*")]) == 1
    workers = (
        ("--scheduler", request.getfixturevalue("cluster")[0]) if on_cluster else ("--jobs", 2)
    )
    shared, output = verify("shared", 0.5, *workers)
    assert len([*project.folder.glob("host-*")]) >= 3
    assert shared["counterexample"] == alone["counterexample"] and shared["cases"] == alone["cases"]
    assert re.search(r"… long: long: \d+ .*cases, least slack 1", output)
