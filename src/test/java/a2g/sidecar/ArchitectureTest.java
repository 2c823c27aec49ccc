package a2g.sidecar;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.play.runtime.Sidecar;
import a2g.sidecar.play.runtime.seating.Seat;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.web3j.crypto.Hash;

/** Which package may use which. */
class ArchitectureTest {
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("a2g.sidecar");

    @Test
    void packagesFormNoCycle() {
        slices().matching("a2g.sidecar.(**)").should().beFreeOfCycles().check(MAIN);
    }

    @Test
    void theClassesOfTheRuntimeFormNoCycle() {
        SliceAssignment byClass = new SliceAssignment() {
            @Override
            public SliceIdentifier getIdentifierOf(JavaClass type) {
                return type.getPackageName().startsWith("a2g.sidecar.play.runtime")
                        ? SliceIdentifier.of(type.getName().replaceFirst("\\$.*", ""))
                        : SliceIdentifier.ignore();
            }

            @Override
            public String getDescription() {
                return "the runtime's classes";
            }
        };
        slices().assignedFrom(byClass).should().beFreeOfCycles().check(MAIN);
    }

    @ParameterizedTest(name = "runtime.{0} is used only by {1}")
    @CsvSource(delimiter = '|', textBlock = """
            catalog  | catalog seating inbound recovery control
            seating  | seating inbound recovery control
            inbound  | inbound
            recovery | recovery
            """)
    void eachPartOfTheRuntimeKnowsOnlyThoseBeforeIt(String used, String users) {
        noClasses()
                .that()
                .resideOutsideOfPackages(ours(users.replaceAll("\\w+", "runtime.$0")))
                .and()
                .resideOutsideOfPackages("a2g.sidecar.play.runtime", "a2g.sidecar.app.boot")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("a2g.sidecar.play.runtime." + used)
                .check(MAIN);
    }

    @Test
    void onlyTheSidecarHoldsTheEngineAndASeatsStateIsItsOwn() {
        fields().that()
                .haveRawType("a2g.sidecar.play.runtime.Engine")
                .should()
                .beDeclaredIn(Sidecar.class)
                .check(MAIN);
        fields().that().areDeclaredIn(Seat.class).should().bePrivate().check(MAIN);
    }

    @ParameterizedTest(name = "{0} is used only by {1}")
    @CsvSource(delimiter = '|', textBlock = """
            a2g.sidecar.house    | practice boot
            a2g.sidecar.api.web         | web boot
            a2g.sidecar.play.runtime     | runtime web observe boot
            a2g.sidecar.protocol.upstream    | upstream runtime servercheck boot
            a2g.sidecar.protocol.identity    | identity upstream web boot
            a2g.sidecar.record.store       | store history books notify runtime boot
            org.sqlite              | books.file boot
            org.bouncycastle        | identity practice
            com.networknt           | gamespec.schema
            com.vladsch.flexmark    | gamespec.document
            io.micrometer           | observe
            io.modelcontextprotocol | web.mcp
            """)
    void eachPartHasItsUsers(String used, String users) {
        noClasses()
                .that()
                .resideOutsideOfPackages(ours(users))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(used + "..")
                .check(MAIN);
    }

    @Test
    void onlyIdentityAndTheHouseUseMoreOfWeb3jThanItsHashes() {
        noClasses()
                .that()
                .resideOutsideOfPackages(ours("identity practice"))
                .should()
                .dependOnClassesThat(resideInAPackage("org.web3j..")
                        .and(DescribedPredicate.not(JavaClass.Predicates.type(Hash.class))))
                .check(MAIN);
    }

    @Test
    void thePracticeHouseSharesNoLogicWithTheClient() {
        noClasses()
                .that()
                .resideInAnyPackage(ours("practice"))
                .should()
                .dependOnClassesThat(
                        resideInAPackage("a2g.sidecar..").and(resideOutsideOfPackages(ours("practice config"))))
                .check(MAIN);
    }

    @Test
    void theStateMachinesArePlainJava() {
        noClasses()
                .that()
                .resideInAnyPackage(ours("table session limits fairness memory wire events runtime time"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.springframework..", "reactor..", "io.netty..", "java.nio.file..")
                .check(MAIN);
    }

    @Test
    void theStateMachinesAreGivenTheirTimeAndIds() {
        noClasses()
                .that()
                .resideInAnyPackage(ours("table session limits fairness memory wire events runtime"))
                .should()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(UUID.class, "randomUUID")
                .orShould()
                .callMethod(Thread.class, "sleep", long.class)
                .check(MAIN);
    }

    @Test
    void noPackageHasMoreThanSixteenFiles() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            assertThat(files.filter(Files::isRegularFile)
                            .collect(Collectors.groupingBy(Path::getParent, Collectors.counting())))
                    .isNotEmpty()
                    .allSatisfy((folder, count) ->
                            assertThat(count).as("files in %s", folder).isLessThanOrEqualTo(16));
        }
    }

    @Test
    void onlyThePracticeHouseNamesAGame() throws IOException {
        Path root = Path.of("src/main/java/a2g/sidecar");
        try (Stream<Path> files = Files.walk(root)) {
            assertThat(files.filter(file -> Files.isRegularFile(file) && !file.startsWith(root.resolve("practice"))))
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(file)
                            .content(StandardCharsets.UTF_8)
                            .doesNotContainPattern("(?i)hold'?em|poker|blackjack|roulette"));
        }
    }

    private static String[] ours(String names) {
        return Stream.of(names.split(" "))
                .map(name -> "a2g.sidecar." + name + "..")
                .toArray(String[]::new);
    }
}
