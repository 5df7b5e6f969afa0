package dev.adaptivequery.connector.files;

import dev.adaptivequery.connector.committer.FileCommitterFactory;
import dev.adaptivequery.connector.spi.Connector;
import dev.adaptivequery.connector.spi.ConnectorContract;
import dev.adaptivequery.connector.spi.OutputCommitterFactory;
import dev.adaptivequery.connector.spi.TableFormat;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(
        value = TableFormat.class,
        names = {"PARQUET", "CSV", "JSON"})
class FileConnectorContractTest extends ConnectorContract {
    @Parameter
    TableFormat format;

    @Override
    protected Connector createConnector() {
        return new FileConnector();
    }

    @Override
    protected OutputCommitterFactory createCommitterFactory() {
        return new FileCommitterFactory();
    }

    @Override
    protected TableFormat getFormat() {
        return format;
    }
}
