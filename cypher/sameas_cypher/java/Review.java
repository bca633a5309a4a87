package sameas;

import static sameas.Statements.orNull;

import java.util.stream.Stream;
import org.neo4j.graphdb.Node;
import org.neo4j.graphdb.Relationship;
import org.neo4j.graphdb.Transaction;
import org.neo4j.procedure.Context;
import org.neo4j.procedure.Description;
import org.neo4j.procedure.Mode;
import org.neo4j.procedure.Name;
import org.neo4j.procedure.Procedure;

/** Procedures with which a person decides on links. */
public class Review {
    @Context public Transaction tx;

    public record Candidate(
            Node source,
            Node target,
            Double confidence,
            String conflict,
            String alignment,
            Relationship link) {}

    @Procedure(name = "sameas.review.list", mode = Mode.READ)
    @Description("The pairs that are worth a person's look.")
    public Stream<Candidate> list(
            @Name(value = "source", defaultValue = "") String source,
            @Name(value = "target", defaultValue = "") String target,
            @Name(value = "limit", defaultValue = "100") Long limit) {
        return Statements.read(
                tx, "review_list", Candidate.class,
                "source", orNull(source), "target", orNull(target), "limit", limit);
    }

    public record Decision(String outcome, Relationship link) {}

    @Procedure(name = "sameas.review.accept", mode = Mode.WRITE)
    @Description("Record that two nodes are the same thing.")
    public Stream<Decision> accept(
            @Name("source") Node source,
            @Name("target") Node target,
            @Name(value = "by", defaultValue = "unknown") String by) {
        return decide("accepted", source, target, by);
    }

    @Procedure(name = "sameas.review.reject", mode = Mode.WRITE)
    @Description("Record that two nodes are different things.")
    public Stream<Decision> reject(
            @Name("source") Node source,
            @Name("target") Node target,
            @Name(value = "by", defaultValue = "unknown") String by) {
        return decide("rejected", source, target, by);
    }

    @Procedure(name = "sameas.review.undo", mode = Mode.WRITE)
    @Description("Take back the decision on two nodes.")
    public Stream<Decision> undo(@Name("source") Node source, @Name("target") Node target) {
        return Statements.write(
                tx, "review_undo", Decision.class, "source", source, "target", target);
    }

    private Stream<Decision> decide(String decision, Node source, Node target, String by) {
        return Statements.write(
                tx, "review_decide", Decision.class,
                "decision", decision, "source", source, "target", target, "by", by);
    }
}
