package a2g.sidecar.gamespec.schema;

import a2g.sidecar.gamespec.budget.Budget;
import a2g.sidecar.gamespec.fault.Fault;
import a2g.sidecar.gamespec.schema.SchemaLinker.Root;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The State Schema or the Result Schema. A payload passes if it fits any root. */
public record PayloadSchema(SchemaValidator validator, List<Root> roots) {
    public PayloadSchema(SchemaLinker.Result linked) {
        this(new SchemaValidator(linked.schema()), linked.roots());
    }

    public List<Fault> check(JsonNode payload) {
        return validator.check(roots.stream().map(Root::schema).toList(), payload, null, new Budget());
    }
}
