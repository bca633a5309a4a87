def edges(graph):
    keys, relations = graph.keys, graph.relations
    return {(keys[h], relations[r].name, keys[t]) for h, r, t in graph.triples.tolist()}


def names(graph):
    return {entity.key: entity.name for entity in graph.entities}


def content(graph):
    return graph.entities, graph.relations, graph.triples.tolist()
