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
import java.time.Instant;
import java.util.UUID;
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

    /** The house shares no logic with the client, so that each is a check on the other. */
    @ParameterizedTest(name = "{0} uses only {1}")
    @CsvSource(delimiter = '|', textBlock = """
            arena    | arena games play.decision gamespec support
            api      | api arena play record protocol gamespec support
            play     | play record protocol gamespec support
            record   | record protocol support
            protocol | protocol gamespec support
            gamespec | gamespec support
            games    | games
            house    | house games support.config
            support  | support
            """)
    void eachPartUsesOnlyThoseBelowIt(String part, String allowed) {
        noClasses()
                .that()
                .resideInAnyPackage(ours(part))
                .should()
                .dependOnClassesThat(resideInAPackage("a2g.sidecar..").and(resideOutsideOfPackages(ours(allowed))))
                .check(MAIN);
    }

    @Test
    void everyClassIsInAPart() {
        noClasses()
                .should()
                .resideOutsideOfPackages(ours("app api play record protocol gamespec games house arena support"))
                .check(MAIN);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("a2g.sidecar.(**)").should().beFreeOfCycles().check(MAIN);
    }

    @Test
    void theClassesOfTheRuntimeAndOfTheActionSchemaFormNoCycle() {
        SliceAssignment byClass = new SliceAssignment() {
            @Override
            public SliceIdentifier getIdentifierOf(JavaClass type) {
                return type.getPackageName().matches("a2g\\.sidecar\\.(play\\.runtime|gamespec\\.action).*")
                        ? SliceIdentifier.of(type.getName().replaceFirst("\\$.*", ""))
                        : SliceIdentifier.ignore();
            }

            @Override
            public String getDescription() {
                return "their classes";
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
                .resideOutsideOfPackages(ours(users.replaceAll("\\w+", "play.runtime.$0")))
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
            a2g.sidecar.api.web           | api.web app
            a2g.sidecar.play.runtime      | play.runtime api app
            a2g.sidecar.protocol.upstream | protocol play.runtime app
            a2g.sidecar.protocol.identity | protocol api.web app
            a2g.sidecar.record.store      | record api.notify play.runtime app
            org.sqlite                    | record.books.file app
            org.bouncycastle              | protocol.identity house
            com.networknt                 | gamespec.schema
            com.vladsch.flexmark          | gamespec.document
            io.micrometer                 | api.observe
            io.modelcontextprotocol       | api.web.mcp
            """)
    void eachPackageHasItsUsers(String used, String users) {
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
                .resideOutsideOfPackages(ours("protocol.identity games house"))
                .should()
                .dependOnClassesThat(resideInAPackage("org.web3j..")
                        .and(DescribedPredicate.not(JavaClass.Predicates.type(Hash.class))))
                .check(MAIN);
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(MAIN.stream()
                        .filter(type ->
                                type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
                        .map(JavaClass::getSimpleName))
                .doesNotHaveDuplicates();
    }

    @Test
    void theStateMachinesArePlainJava() {
        noClasses()
                .that()
                .resideInAnyPackage(ours("play protocol.wire record.events support.memory support.time games"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.springframework..", "reactor..", "io.netty..", "java.nio.file..")
                .check(MAIN);
    }

    @Test
    void theStateMachinesAreGivenTheirTimeAndIds() {
        noClasses()
                .that()
                .resideInAnyPackage(ours("play protocol.wire record.events support.memory games"))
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
    void onlyTheGamesUseAGame() {
        noClasses()
                .that()
                .resideOutsideOfPackages(ours("games.holdem games.blackjack games.roulette"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(ours("games.holdem games.blackjack games.roulette"))
                .check(MAIN);
    }

    private static String[] ours(String names) {
        return Stream.of(names.split(" "))
                .map(name -> "a2g.sidecar." + name + "..")
                .toArray(String[]::new);
    }
}
