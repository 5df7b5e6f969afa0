package dev.adaptivequery.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

/** The custom resource. The CRD is generated from this class and from the annotations of its spec and status. */
@Group(AdaptiveQuery.GROUP)
@Version(AdaptiveQuery.VERSION)
@Kind(AdaptiveQuery.KIND)
@Plural(AdaptiveQuery.PLURAL)
@ShortNames(AdaptiveQuery.SHORT_NAME)
@AdditionalPrinterColumn(name = "Phase", jsonPath = ".status.phase")
@AdditionalPrinterColumn(name = "Tasks", jsonPath = ".status.progress")
@AdditionalPrinterColumn(
        name = "Executors",
        jsonPath = ".status.executors",
        type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Rows", jsonPath = ".status.result.rows", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.reason")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.message", priority = 1)
@JsonClassDescription("A SQL query over files. It runs once, and is re-planned from statistics measured while it runs.")
@JsonInclude(JsonInclude.Include.NON_NULL)
public final class AdaptiveQuery extends CustomResource<AdaptiveQuerySpec, AdaptiveQueryStatus> implements Namespaced {
    public static final String GROUP = "adaptivequery.dev";
    public static final String VERSION = "v1alpha1";
    public static final String API_VERSION = GROUP + "/" + VERSION;
    public static final String KIND = "AdaptiveQuery";
    public static final String PLURAL = "adaptivequeries";
    public static final String SHORT_NAME = "aq";
}
