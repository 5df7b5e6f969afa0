package dev.adaptivequery.connector.spi;

import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Predicate;

/** The connectors that a query can use. */
public record Connectors(List<Connector> connectors) {
    /** Loads the connectors on the class path. */
    public static Connectors load() {
        return new Connectors(ServiceLoader.load(Connector.class, Connector.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .toList());
    }

    public Connector getForTable(TableSource source) {
        return findConnector(connector -> connector.canRead(source), "reads table " + source.name());
    }

    public Connector getForOutput(OutputTarget target) {
        return findConnector(connector -> connector.canWrite(target), "writes format " + target.format());
    }

    public Connector getByName(String name) {
        return findConnector(connector -> connector.getName().equals(name), "is named " + name);
    }

    private Connector findConnector(Predicate<Connector> predicate, String requirement) {
        return connectors.stream()
                .filter(predicate)
                .findFirst()
                .orElseThrow(() -> QueryFailure.ofSafe(
                        FailureReason.InternalError, "No installed connector " + requirement + "."));
    }
}
