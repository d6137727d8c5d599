"""A real scheduler and worker processes, on the loopback interface."""

import os
import signal
import socket
from contextlib import contextmanager

import pytest
from distributed import Client, LocalCluster

import banco
from banco import progress
from banco.simulation import cluster
from banco.simulation.jobs import BLOCK_ROUNDS


@contextmanager
def local_cluster(workers):
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1, "silence_logs": 50}
    with LocalCluster(n_workers=workers, **settings) as started, Client(started, set_as_default=False) as client:
        yield client


@pytest.fixture(scope="module")
def client():
    with local_cluster(2) as connected:
        yield connected


def test_an_address_on_the_command_line(cli, client):
    run = ["simulate", "skat-poker", "--rounds", 9 * BLOCK_ROUNDS + 1, "--json"]
    assert cli(*run, "--scheduler", client.scheduler.address).json == cli(*run).json


@pytest.mark.parametrize(
    ("game", "changes", "run"),
    [
        ("skat-poker", {"kind": "draw"}, {"matches": 100_000}),
        ("blackjack", {"rules.penetration": 0.75}, {"rounds": "5M"}),
    ],
)
def test_a_client_from_python_stays_open(client, game, changes, run):
    game = banco.load_game(game, changes)
    assert banco.simulate(game, seed=1, scheduler=client, **run) == banco.simulate(game, seed=1, **run)
    assert client.status == "running"


def test_a_worker_with_another_version_is_named(client):
    worker = next(iter(client.nthreads()))
    client.run(lambda: setattr(__import__("banco"), "__version__", "0.0"), workers=[worker])
    try:
        with pytest.raises(banco.InputError, match=f"{worker} has banco 0.0"):
            banco.simulate("skat-poker", scheduler=client)
    finally:
        client.run(lambda version: setattr(__import__("banco"), "__version__", version), banco.__version__)


def test_a_worker_that_dies_midway_changes_nothing(client):
    victims = list(client.run(os.getpid).values())[:1]

    @contextmanager
    def kill_at_the_first_block(label, total, unit):
        yield lambda steps: label == "Dealing" and victims and os.kill(victims.pop(), signal.SIGKILL)

    token = progress.display.set(kill_at_the_first_block)
    try:
        found = banco.simulate("skat-poker", rounds=100 * BLOCK_ROUNDS, scheduler=client)
    finally:
        progress.display.reset(token)
    assert not victims
    assert found == banco.simulate("skat-poker", rounds=100 * BLOCK_ROUNDS)


@pytest.mark.parametrize("listening", [False, True])
def test_a_port_without_a_scheduler(cli, monkeypatch, listening):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listening:
            port.listen()
        ran = cli("simulate", "skat-poker", "--scheduler", f"tcp://127.0.0.1:{port.getsockname()[1]}")
    assert ran.status == 2
    assert "cannot reach a Dask scheduler" in ran.err


@pytest.mark.parametrize("address", ["http://127.0.0.1:1", "127.0.0.1:port"])
def test_a_malformed_address(cli, address):
    assert "cannot reach a Dask scheduler" in cli("simulate", "skat-poker", "--scheduler", address).err


def test_a_scheduler_without_workers(monkeypatch):
    monkeypatch.setattr(cluster, "WAIT_SECONDS", 0.3)
    with local_cluster(0) as idle, pytest.raises(banco.BancoError, match="no workers"):
        banco.simulate("skat-poker", scheduler=idle)
