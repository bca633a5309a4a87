"""A local page on which a person decides on pairs, and audits a sample of the links."""

from sameas.review_page.server import ReviewServer

__all__ = ["ReviewServer"]
