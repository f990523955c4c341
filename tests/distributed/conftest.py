"""A real scheduler with two worker processes, on loopback."""

import gc
import pickle

import dask
import pytest

from daqs_cli.distributed import cluster, reading
from daqs_cli.distributed.connection import local_cluster
from daqs_cli.main import OBJECTS_BETWEEN_COLLECTIONS

# Dask would spend a tenth of the time on watching itself.
QUIET = {
    "distributed.worker.profile.enabled": False,
    "distributed.worker.memory.monitor-interval": "5s",
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "10s",
}


@pytest.fixture(scope="package")
def dask_cluster():
    with dask.config.set(QUIET), local_cluster(workers=2) as running:
        with running.get_client() as client:
            client.run(gc.set_threshold, OBJECTS_BETWEEN_COLLECTIONS)
        yield running


@pytest.fixture
def on_dask(dask_cluster):
    """The words that send a command there."""
    return "--scheduler", dask_cluster.scheduler_address


@pytest.fixture
def small_parts(monkeypatch):
    """So that a small table has several parts and shards, as a large one has."""
    monkeypatch.setattr(cluster, "PART_ROWS", 3_000)
    monkeypatch.setattr(reading, "PART_BYTES", 100_000)


@pytest.fixture
def both_ways(daqs, on_dask):
    """Run a command with and without the cluster, check that both say the same, and return that."""

    def run(*arguments, stdin=b""):
        alone, partitioned = daqs(*arguments, stdin=stdin), daqs(*arguments, *on_dask, stdin=stdin)
        assert (alone.code, alone.err) == (partitioned.code, partitioned.err)
        assert alone.bytes.splitlines(keepends=True) == partitioned.bytes.splitlines(keepends=True)
        return partitioned

    return run


@pytest.fixture
def direct_shuffles(monkeypatch):
    """For tests of what is shuffled. Dask's own shuffle takes most of a small job, and other tests use it."""

    def sent(send, *arguments):
        return {to: pickle.dumps(block) for to, block in send(*arguments).items()}

    def received(to, receive, senders, *arguments):
        blocks = [pickle.loads(each[to]) for each in arguments[:senders] if to in each]
        return receive(blocks, *arguments[senders:])

    def shuffle(self, send, senders, receive, receivers):
        parts = [self.submit(sent, send, *sender) for sender in senders]
        return [
            self.submit(received, to, receive, len(parts), *parts, *receiver)
            for to, receiver in enumerate(receivers)
        ]

    monkeypatch.setattr(cluster.Cluster, "shuffle", shuffle)
