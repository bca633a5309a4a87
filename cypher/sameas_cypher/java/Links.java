package sameas;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.neo4j.graphdb.Node;
import org.neo4j.graphdb.Relationship;
import org.neo4j.graphdb.Transaction;
import org.neo4j.procedure.Context;
import org.neo4j.procedure.Description;
import org.neo4j.procedure.Mode;
import org.neo4j.procedure.Name;
import org.neo4j.procedure.Procedure;

/** Procedures that follow a node's links. */
public class Links {
    @Context public Transaction tx;

    public record Match(
            Node node,
            Double confidence,
            Double consistency,
            String verification,
            Double verificationScore,
            String replaced,
            String method,
            String alignment,
            String runId,
            String decidedBy,
            Relationship link) {}

    @Procedure(name = "sameas.matches", mode = Mode.READ)
    @Description("The nodes that are the same thing as this one, with each link's properties.")
    public Stream<Match> matches(@Name("node") Node node) {
        return Statements.read(tx, "matches", Match.class, "node", node);
    }

    public record Member(Node node) {}

    @Procedure(name = "sameas.cluster", mode = Mode.READ)
    @Description("Every node, in any graph, that accepted links join to this one.")
    public Stream<Member> cluster(@Name("node") Node node) {
        return Statements.read(tx, "cluster", Member.class, "node", node);
    }

    public record Neighbor(
            Node node, String type, Boolean outgoing, Node via, Relationship relationship) {}

    @Procedure(name = "sameas.neighbors", mode = Mode.READ)
    @Description("A node's relationships together with those of its twins.")
    public Stream<Neighbor> neighbors(@Name("node") Node node) {
        return Statements.read(tx, "neighbors", Neighbor.class, "node", node);
    }

    public record Explanation(
            Node source,
            Node target,
            String status,
            Double confidence,
            Double consistency,
            String verification,
            Double verificationScore,
            String replaced,
            Map<String, Object> evidence,
            List<Map<String, Object>> runnersUp,
            List<Map<String, Object>> triples,
            Relationship link) {}

    @Procedure(name = "sameas.explain", mode = Mode.READ)
    @Description("The evidence for a node's links, or for its link to one other node.")
    public Stream<Explanation> explain(
            @Name("node") Node node, @Name(value = "other", defaultValue = "null") Node other) {
        return Statements.read(tx, "explain", Explanation.class, "node", node, "other", other);
    }
}
