CREATE (:SameasUndo {graph: $graph, number: $number, step: $step})
