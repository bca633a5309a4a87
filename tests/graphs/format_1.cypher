// Graphs as format 1 stores them. Later releases must open this: add a file, never edit this one.
CREATE (:SameasStore {name: 'sameas', format: 1})
CREATE (:SameasGraph {
  name: 'loaded', kind: 'loaded', revision: 'r1', writing: true, entities: 2, triples: 1,
  layout: '{"labels": {"City": "City"}, "properties": {"key_2": "key"}, '
    + '"relation_names": {"http://x.org/P17": "country"}, "types": {"country": "http://x.org/P17"}}'
})
CREATE (:SameasEntity:City {
  graph: 'loaded', key: 'a', name: 'Köln', names: ['Köln'], languages: ['de'],
  aliases: ['Kölle'], aliasLanguages: [''], key_2: ['K', 'CGN']
})-[:country {loaded: true}]->(:SameasEntity {graph: 'loaded', key: 'b'})
// What a load that was cut off has left.
CREATE (:SameasEntity {graph: 'loaded', key: 'c'})
CREATE (:SameasUndo {
  graph: 'loaded', number: 0,
  step: '["change_nodes", {"nodes": [{"key": "c", "lost": ["SameasEntity"], '
    + '"gained": ["SameasRetired"], "properties": {"graph": "loaded", "key": "c"}}]}]'
})
CREATE (:SameasGraph {
  name: 'defined', kind: 'defined', revision: 'r2', writing: false, entities: 1, triples: 0,
  labels: ['Ville'],
  layout: '{"labels": ["Ville"], "key": "code", "names": {"Ville": ["nom"]}}'
})
CREATE (:Ville {code: 'v1', nom: 'Cologne'})
