"""A cluster gives what one process gives."""

import logging
import os
import signal

import numpy as np
import pytest
import unguise
import unguise.distributed
from distributed import Client, LocalCluster


@pytest.fixture
def client():
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1") as cluster,
        Client(cluster) as client,
    ):
        yield client


def test_training_survives_a_killed_worker(client, corpus):
    alone, killed = unguise.train(corpus / "speakers", corpus / "small.toml"), []

    class Killer(logging.Handler):
        def emit(self, record):
            if not killed and "background model: pass 3 " in record.getMessage():
                killed.append(min(client.run(os.getpid).values()))
                os.kill(killed[0], signal.SIGKILL)

    logging.getLogger("unguise").addHandler(killer := Killer())
    try:
        together = unguise.distributed.train(client, corpus / "speakers", corpus / "small.toml")
    finally:
        logging.getLogger("unguise").removeHandler(killer)
    assert killed and together.facts["sha256"] == alone.facts["sha256"]
    embedded = unguise.distributed.embed(client, together, corpus / "speakers", batch=7)
    assert np.array_equal(embedded, alone.embed(corpus / "speakers"))


def test_a_workers_error_reaches_the_caller(client, folder):
    (folder / "broken.wav").write_text("no audio")
    with pytest.raises(unguise.UnguiseError, match="broken.wav"):
        unguise.distributed.train(client, folder / "broken.wav", "gmm-ubm")
