// Never committed: the constraint makes a second MERGE wait until this transaction ends.
MERGE (:SameasGraphLock {graph: $graph})
