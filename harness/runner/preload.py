"""Imported once by the fork server, so that no check pays for the heavy imports again."""

import gc
import json
import os
from contextlib import suppress
from importlib import import_module

from harness.runner.isolation import PRELOAD_VARIABLE


def _import_all() -> None:
    for module, name in json.loads(os.environ.pop(PRELOAD_VARIABLE)):
        # A failure is reported for the claim file that asks for the module.
        with suppress(Exception):
            imported = import_module(module)
            for part in getattr(imported, "__all__", []) if name == "*" else filter(None, [name]):
                if not hasattr(imported, part):  # asking loads a lazy name
                    import_module(f"{module}.{part}")


def _warm_up() -> None:
    """Hypothesis does much of its importing on first use."""
    from harness import Claim, at_most, reals  # only now, with the collector off
    from harness.checks.verdicts import run_check

    claim = Claim("warm-up")
    claim.for_all(x=reals(0, 1))(lambda x: at_most(x, 1.0))
    for name, check in claim.checks.items():
        run_check(claim.id, name, check, seed=0, scale=0.03)


gc.disable()
del os.environ["PYTHONSAFEPATH"]
_import_all()
_warm_up()
# Frozen objects are never visited by the collector, so their pages stay shared after a fork.
gc.freeze()
gc.enable()
