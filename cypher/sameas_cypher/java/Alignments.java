package sameas;

import static sameas.Statements.orNull;

import java.time.ZonedDateTime;
import java.util.Map;
import java.util.stream.Stream;
import org.neo4j.graphdb.Transaction;
import org.neo4j.procedure.Context;
import org.neo4j.procedure.Description;
import org.neo4j.procedure.Mode;
import org.neo4j.procedure.Name;
import org.neo4j.procedure.Procedure;

/** Procedures about whole alignments. Their source and target are names of graphs. */
public class Alignments {
    @Context public Transaction tx;

    public record Relation(String alignment, String source, String target, Double score) {}

    @Procedure(name = "sameas.relations", mode = Mode.READ)
    @Description("The relations of two graphs that mean the same thing.")
    public Stream<Relation> relations(
            @Name(value = "source", defaultValue = "") String source,
            @Name(value = "target", defaultValue = "") String target) {
        return Statements.read(
                tx, "relations", Relation.class,
                "source", orNull(source), "target", orNull(target));
    }

    public record Run(
            String runId,
            String alignment,
            String source,
            String target,
            String state,
            String method,
            String model,
            Long linked,
            Long review,
            ZonedDateTime startedAt,
            Map<String, Object> details) {}

    @Procedure(name = "sameas.runs", mode = Mode.READ)
    @Description("The recorded runs, with their settings, counts and timings.")
    public Stream<Run> runs(
            @Name(value = "source", defaultValue = "") String source,
            @Name(value = "target", defaultValue = "") String target) {
        return Statements.read(
                tx, "runs", Run.class, "source", orNull(source), "target", orNull(target));
    }

    public record Ticket(String jobId, String state) {}

    @Procedure(name = "sameas.align", mode = Mode.WRITE)
    @Description("Queue an alignment of two graphs for the sync worker.")
    public Stream<Ticket> align(
            @Name("source") String source,
            @Name("target") String target,
            @Name(value = "config", defaultValue = "{}") Map<String, Object> config) {
        return Statements.write(
                tx, "align", Ticket.class, "source", source, "target", target, "config", config);
    }

    public record Job(
            String jobId,
            String source,
            String target,
            String state,
            String runId,
            String error,
            ZonedDateTime queuedAt) {}

    @Procedure(name = "sameas.jobs", mode = Mode.READ)
    @Description("The alignments that sameas.align has queued, and what became of them.")
    public Stream<Job> jobs(@Name(value = "limit", defaultValue = "100") Long limit) {
        return Statements.read(tx, "jobs", Job.class, "limit", limit);
    }
}
