"""Where sameas keeps its files."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path


def home() -> Path:
    """The local server's data and the vector cache."""
    return Path(os.environ.get("SAMEAS_HOME") or user_data_path("sameas")).expanduser().absolute()


def downloads() -> Path:
    """Neo4j and Java, which every home shares."""
    return user_cache_path("sameas")
