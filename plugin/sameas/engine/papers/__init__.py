"""The methods of two papers, on the sparse candidate list. Each file holds one of their steps.

ERAlign: "Unsupervised Robust Cross-Lingual Entity Alignment via Neighbor Triple Matching with
Entity and Relation Texts". UDCEA: "Unsupervised Deep Cross-Language Entity Alignment".
"""

from sameas.engine.papers.methods import Base, rank
from sameas.engine.papers.own import BaseEmbeddings, BaseScores

__all__ = ["Base", "BaseEmbeddings", "BaseScores", "rank"]
