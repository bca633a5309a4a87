CALL db.labels() YIELD label WHERE NOT label STARTS WITH 'Sameas' RETURN collect(label) AS labels
