from tests.links.support import world

__all__ = ["world"]
