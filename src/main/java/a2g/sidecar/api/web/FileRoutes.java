package a2g.sidecar.api.web;

import a2g.sidecar.api.web.reply.Responses;
import a2g.sidecar.support.net.Threads;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import java.io.FileNotFoundException;
import java.nio.charset.StandardCharsets;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.MediaType;
import org.springframework.http.MediaTypeFactory;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The console and the OpenAPI document, from the jar. */
@Configuration(proxyBeanMethods = false)
class FileRoutes {
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
                    + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    private final Threads threads;

    FileRoutes(Threads threads) {
        this.threads = threads;
    }

    @Bean
    RouteGroup fileRouter() {
        return routes -> routes.GET(
                        "/v1/openapi.json",
                        request -> file(ServerResponse.ok().contentType(MediaType.APPLICATION_JSON), "openapi.json"))
                .GET("/", request -> console("/index.html"))
                .GET("/console/{*name}", request -> console(request.pathVariable("name")));
    }

    private Mono<ServerResponse> console(String name) {
        MediaType type = MediaTypeFactory.getMediaType(name)
                .filter(known -> name.matches("(/[\\w-]+){1,2}\\.\\w+"))
                .orElseThrow(FileRoutes::missing);
        ServerResponse.BodyBuilder response = ServerResponse.ok()
                .contentType(new MediaType(type, StandardCharsets.UTF_8))
                .header("Content-Security-Policy", POLICY)
                .header("Referrer-Policy", "no-referrer");
        return file(response, "console" + name);
    }

    private Mono<ServerResponse> file(ServerResponse.BodyBuilder response, String path) {
        return Mono.fromCallable(new ClassPathResource(path, FileRoutes.class.getClassLoader())::getContentAsByteArray)
                .subscribeOn(Schedulers.fromExecutor(threads.workers()))
                .onErrorMap(FileNotFoundException.class, absent -> missing())
                .flatMap(bytes -> Responses.bytes(response, bytes));
    }

    private static Problem missing() {
        return new Problem(Code.NOT_FOUND, "There is no such file. The console is at /.");
    }
}
