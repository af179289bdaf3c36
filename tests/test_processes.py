import os
import subprocess
import time

import pytest

from harness.processes import ChildDied, leaving_no_process, run_in_fork


def test_values_arrive_in_order():
    seen = []
    assert run_in_fork(lambda send: [send(1), send(2)] and 3, on_interim=seen.append) == 3
    assert seen == [1, 2]


@pytest.mark.parametrize(
    ("end", "cause"), [(lambda: os._exit(3), "status 3"), (lambda: time.sleep(60), "still running")]
)
def test_a_process_that_left_its_group_dies_with_the_work(project, end, cause):
    pids = []

    def work(send):
        send(subprocess.Popen(["sleep", "60"], start_new_session=True, close_fds=False).pid)
        end()

    with pytest.raises(ChildDied, match=cause), leaving_no_process():
        run_in_fork(work, 1.5, pids.append)
    assert pids and project.survivors(pids) == []
