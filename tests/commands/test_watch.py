import signal

import psutil

CHECK = """
    {imports}
    @claim.check
    def small():
        with open("runs", "a") as log:
            log.write(claim.id)
        return at_most({value}, 5)
"""


def until_waiting(process):
    lines = []
    while not (line := process.stdout.readline()).startswith("Waiting"):
        assert line, "".join(lines)
        lines.append(line)
    return "".join(lines)


def test_a_save_reruns_what_it_concerns_and_the_report_stays_whole(project):
    def verdicts():
        return {id: claim["verdict"] for id, claim in project.results().items()}

    def save(id, value, imports=""):
        return project.claim(f"claims/{id}.py", CHECK.format(value=value, imports=imports))

    save("a", 1)
    save("b", "VALUE", "from beside import VALUE")
    project.write("beside.py", "VALUE = 1")
    process = project.start("verify", "claims", "--watch", "--jobs", 1)
    try:
        until_waiting(process)
        assert verdicts() == {"a": "pass", "b": "pass"}

        project.write("beside.py", "VALUE = 9")
        assert "counterexample" in until_waiting(process)
        assert verdicts() == {"a": "pass", "b": "fail"}

        save("a", "1 +")
        assert "b, as before" in until_waiting(process)
        assert verdicts() == {"claims/a.py": "error", "b": "fail"}

        (project.folder / "runs").unlink()
        (project.folder / "claims/a.py").rename(project.folder / "claims/a.txt")
        until_waiting(process)
        new = save("c", 2)
        until_waiting(process)
        assert verdicts() == {"b": "fail", "c": "pass"}
        assert set((project.folder / "runs").read_text()) == {"c"}

        new.with_name("b.py").unlink()
        until_waiting(process)
        assert verdicts() == {"c": "pass"}
        new.unlink()
        assert "no Python file" in until_waiting(process)
        assert (
            "Verification: incomplete" in (project.folder / "reports/latest/report.md").read_text()
        )
        save("c", 2)
        assert "passed" in until_waiting(process)
    finally:
        family = [child.pid for child in psutil.Process(process.pid).children(recursive=True)]
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    assert process.returncode == 0
    assert project.survivors(family) == []
