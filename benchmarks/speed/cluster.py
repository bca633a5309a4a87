"""A Ray cluster of two nodes on this machine, which talks to nothing but loopback."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from secrets import token_hex
from tempfile import TemporaryDirectory
from unittest.mock import patch

NODE = {
    "node_ip_address": "127.0.0.1",
    "num_cpus": 1,
    "object_store_memory": 2**29,
    "resources": {"TPU": 0},  # Ray asks a cloud's metadata service about any TPU that it finds.
    "include_log_monitor": False,
}


@contextmanager
def two_nodes() -> Iterator[str]:
    """Gives the head's address. Ray must not have been imported under other settings."""
    with TemporaryDirectory(prefix="ray") as folder:
        settings = {
            # Otherwise Ray finds this machine's address by aiming a socket at a public DNS server.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_AUTH_TOKEN": token_hex(),
            "RAY_TMPDIR": folder,
        }
        with patch.dict(os.environ, settings):
            from ray._private import ray_constants
            from ray._private.node import Node
            from ray.cluster_utils import Cluster

            if ray_constants.ENABLE_RAY_CLUSTER:
                raise RuntimeError("Ray was imported too early to be kept on loopback.")
            cluster = Cluster()
            try:
                # Even with usage reports and the dashboard off, the API server asks three clouds'
                # metadata services where it runs, and reports that reports are off.
                with patch.object(Node, "start_api_server"):
                    cluster.add_node(**NODE, no_monitor=True, include_dashboard=False)
                cluster.add_node(**NODE)
                yield cluster.address
            finally:
                cluster.shutdown()
