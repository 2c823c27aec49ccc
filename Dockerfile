# BUILD_IMAGE needs Maven and a JDK 25; RUNTIME_IMAGE needs glibc and bash.
ARG BUILD_IMAGE=maven:3.9-eclipse-temurin-25
ARG RUNTIME_IMAGE=debian:trixie-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /build
COPY pom.xml ./
COPY .mvn .mvn
# With no sources yet this only fetches dependencies, into a layer that outlives a change to the code.
RUN mvn -B -q compile
COPY src/main src/main
RUN mvn -B -q -Dmaven.test.skip=true package
RUN sh src/main/docker/prepare target/a2g-sidecar.jar /opt/a2g

FROM ${RUNTIME_IMAGE}
LABEL org.opencontainers.image.title="a2g-sidecar" org.opencontainers.image.licenses="Apache-2.0"
RUN mkdir /var/lib/a2g && chown 10001:10001 /var/lib/a2g
COPY --from=build /opt/a2g /opt/a2g
# Below the volume's root, which the sidecar may not own and so cannot make private.
ENV A2G_STATE_DIR=/var/lib/a2g/state LANG=C.UTF-8 PATH=/opt/a2g/bin:$PATH
USER 10001:10001
WORKDIR /var/lib/a2g
VOLUME /var/lib/a2g
EXPOSE 8080 8081
ENTRYPOINT ["a2g-sidecar"]
