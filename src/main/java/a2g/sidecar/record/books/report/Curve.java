package a2g.sidecar.record.books.report;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.time.Timestamps;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;

/** The running net at evenly spaced rounds, and at the last. When it has too many points, every second one goes. */
final class Curve {
    private List<Point> points = new ArrayList<>();
    private long seen;
    private long stride = 1;
    private @Nullable Point last;

    /** @param rounds counted over the whole report, so that the groups' curves share one axis */
    record Point(long rounds, long at, BigDecimal net) {}

    void add(Point point, int most) {
        seen++;
        last = seen % stride == 0 ? null : point;
        if (last == null) {
            points.add(point);
        }
        while (points.size() >= most) {
            List<Point> dense = points;
            points = new ArrayList<>();
            for (int i = 1; i < dense.size(); i += 2) {
                points.add(dense.get(i));
            }
            stride *= 2;
            last = seen % stride == 0 ? null : point;
        }
    }

    ArrayNode view() {
        ArrayNode view = Json.array();
        Stream.concat(points.stream(), Stream.ofNullable(last))
                .forEach(point -> view.addObject()
                        .put("rounds", point.rounds)
                        .put("at", Timestamps.format(point.at))
                        .put("net", point.net.stripTrailingZeros()));
        return view;
    }
}
