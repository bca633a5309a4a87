import pytest

from sameas_loaders.readers import ReadOptions, read_files


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(write):
    """Read {file name: content} as one graph."""

    def read(files, **options):
        return read_files([write(*file) for file in files.items()], ReadOptions(**options))

    return read
