package a2g.sidecar.play.limits.price;

import a2g.sidecar.support.json.Json;
import java.util.Collection;
import tools.jackson.databind.node.ObjectNode;

/** An action as it is priced: its name apart from its parameters, and their numbers counted once. */
record Move(String name, ObjectNode parameters, Numbers numbers) {

    /** A null, or a {@code type} that only repeats the name, is no parameter. */
    static Move of(ObjectNode action) {
        String name = action.path(action.has("action") ? "action" : "type").asString("");
        ObjectNode parameters = Json.object();
        action.forEachEntry((field, value) -> {
            boolean isName = field.equals("action") || (field.equals("type") && name.equals(Json.string(value)));
            if (!isName && !value.isNull()) {
                parameters.set(field, value);
            }
        });
        return new Move(name, parameters, Numbers.in(parameters));
    }

    Move without(Collection<String> fields) {
        ObjectNode rest = Json.object().setAll(parameters).without(fields);
        return rest.size() == parameters.size() ? this : new Move(name, rest, Numbers.in(rest));
    }
}
