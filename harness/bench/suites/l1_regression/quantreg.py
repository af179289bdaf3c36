"""R's quantreg as a peer, timed inside R so that start-up and data transfer do not count."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from harness.bench import Answer, Unavailable
from harness.bench.suites.l1_regression.problems import Regression

_GAP = 1e-6
# A short fit is repeated. R's CPU clock ticks in milliseconds, so the finer wall clock counts
# where the two agree.
_FIT = """
given <- commandArgs(trailingOnly = TRUE)
suppressMessages(library(quantreg))
rows <- as.integer(given[2]); columns <- as.integer(given[3])
source <- file(given[1], "rb")
x <- matrix(readBin(source, "double", rows * columns), rows)
y <- readBin(source, "double", rows)
set.seed(0)
warned <- FALSE
note <- function(w) {
    warned <<- warned || !grepl("fixups|nonunique", conditionMessage(w))
    invokeRestart("muffleWarning")
}
method <- given[4]; gap <- as.numeric(given[5]); tau <- as.numeric(given[6])
if (method == "sfn") x <- as.matrix.csr(x)
room <- columns * (columns + 1)  # sfn's default work space is too small for crossed factors
control <- list(small = gap, tmpmax = room, nsubmax = room, nnzlmax = room)
solve <- switch(method,
    br = function() rq.fit.br(x, y, tau),
    fn = function() rq.fit.fnb(x, y, tau, eps = gap),
    pfn = function() rq.fit.pfn(x, y, tau, eps = gap),
    sfn = function() rq.fit.sfn(x, y, tau, control = control))
resting <- gc(reset = TRUE)["Vcells", "used"]
times <- c()
while (sum(times) < 0.2 && length(times) < 7) {
    start <- Sys.time()
    spent <- system.time(fit <- withCallingHandlers(solve(), warning = note), gcFirst = FALSE)
    wall <- as.numeric(Sys.time() - start, units = "secs")
    if (is.null(times)) peak <- 8 * (gc()["Vcells", "max used"] - resting)
    cpu <- spent[["user.self"]] + spent[["sys.self"]]
    times <- c(times, if (wall < cpu + 0.002) wall else cpu)
}
cat(sprintf("%.17g", c(median(times), peak, warned, fit$coefficients)))
"""


def version() -> str:
    """The versions of quantreg and R, and the BLAS under them."""
    if not shutil.which("Rscript"):
        raise Unavailable("R is not installed")
    found = _rscript(
        'if (nzchar(system.file(package = "quantreg"))) cat(format(packageVersion("quantreg")),'
        '"on R", format(getRversion()), "with", basename(dirname(extSoftVersion()[["BLAS"]])))'
    )
    if not found:
        raise Unavailable("R has no quantreg package")
    return found


def solve(data: Regression, method: str, tolerance: float) -> Answer:
    """Fit by "br", or by "fn", "pfn" or "sfn", which may stop once within the tolerance."""
    # quantreg's gap is absolute, and its loss is half of ours. In this unit its default gap fits.
    unit = tolerance * data.lower_bound / 2 / _GAP
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data")
        np.concatenate([data.A.ravel(order="F"), data.y / unit]).tofile(path)
        printed = _rscript(_FIT, path, *data.A.shape, method, _GAP, data.quantile)
    seconds, peak, warned, *coef = (float(word.replace("NA", "nan")) for word in printed.split())
    return Answer(
        unit * np.array(coef), claimed_optimal=not warned, seconds=seconds, peak_bytes=int(peak)
    )


def _rscript(program: str, *arguments: object) -> str:
    command = ["Rscript", "--no-init-file", "-", *map(str, arguments)]
    done = subprocess.run(
        command, input=program + "\n", capture_output=True, text=True, check=False
    )
    if done.returncode:
        raise RuntimeError(" ".join(done.stderr.split()))
    return done.stdout
