package sameas;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.neo4j.graphdb.Node;
import org.neo4j.graphdb.Result;
import org.neo4j.graphdb.Transaction;

/** Runs the .cypher files that the Python client runs too, and turns their rows into records. */
final class Statements {
    private static final Map<String, String> TEXTS = new ConcurrentHashMap<>();

    private Statements() {}

    /** The parameters alternate between name and value. A node is passed as its element id. */
    static <R extends Record> Stream<R> read(
            Transaction tx, String file, Class<R> row, Object... parameters) {
        List<String> columns =
                Arrays.stream(row.getRecordComponents()).map(RecordComponent::getName).toList();
        Result result = tx.execute(text(file + ".cypher"), map(parameters));
        Constructor<?> constructor = row.getConstructors()[0];
        return result.stream().map(values -> row.cast(construct(constructor, columns, values)));
    }

    /** Like {@link #read}, but the statement runs to its end even if no row is asked for. */
    static <R extends Record> Stream<R> write(
            Transaction tx, String file, Class<R> row, Object... parameters) {
        checkFormat(tx);
        return read(tx, file, row, parameters).toList().stream();
    }

    /** An upgrade of sameas does not replace a jar that was copied by hand. */
    private static void checkFormat(Transaction tx) {
        try (Result result = tx.execute(text("read_format.cypher"))) {
            if (result.next().get(result.columns().get(0)) instanceof Long stored
                    && stored > Long.parseLong(text("format"))) {
                throw new IllegalStateException(
                        "This database holds sameas data in format " + stored + ", which is newer"
                                + " than these procedures. Replace them with `sameas server jar`.");
            }
        }
    }

    /** A string argument cannot default to null, so an omitted one arrives empty. */
    static String orNull(String argument) {
        return "".equals(argument) ? null : argument;
    }

    private static Map<String, Object> map(Object[] parameters) {
        Map<String, Object> map = new HashMap<>(); // Map.of would refuse a null.
        for (int i = 0; i < parameters.length; i += 2) {
            Object value = parameters[i + 1];
            map.put((String) parameters[i], value instanceof Node n ? n.getElementId() : value);
        }
        return map;
    }

    private static Object construct(
            Constructor<?> constructor, List<String> columns, Map<String, Object> values) {
        try {
            return constructor.newInstance(columns.stream().map(values::get).toArray());
        } catch (ReflectiveOperationException | IllegalArgumentException error) {
            throw new IllegalStateException(values + " does not fit " + constructor, error);
        }
    }

    private static String text(String file) {
        return TEXTS.computeIfAbsent(file, Statements::load);
    }

    private static String load(String file) {
        try (InputStream text = Statements.class.getResourceAsStream(file)) {
            return new String(text.readAllBytes(), UTF_8);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
