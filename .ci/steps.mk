# The steps of .ci/run. Each is one line: its name, the steps that it needs, and its command.
SHELL := .ci/step
.SHELLFLAGS = $@

MAVEN := ./mvnw --batch-mode --no-transfer-progress
SHARED := ../shared/conformance
# With this, `java` is .ci/bin/java, which starts the jar from an AOT cache.
AOT := env PATH="$$PWD/.ci/bin:$$PATH"
# The conformance cases have deadlines of a few seconds, so the patient suites give way to them.
PATIENT := nice -n 5

# Steps start in this order, so the long ones come first.
SUITES := ops python console
ifneq ($(wildcard $(SHARED)/run),)
# A conformance group needs no more than its name here.
GROUPS := stalls faults ceiling defaults limits safety specs inputs rounds operations ecosystem arena
SUITES += released $(GROUPS) shared-python play
endif
all: java-lint tools verify shellcheck aot $(SUITES)

java-tools: ; .ci/install anvil tinyproxy
tools: java-tools ; $(PATIENT) .ci/install python ops console $(if $(GROUPS),conformance)

# Spotless, Checkstyle, Error Prone and NullAway. The README's test command then finds the classes compiled.
java-lint: ; $(MAVEN) -Plint clean compile
verify: java-lint java-tools ; $(MAVEN) verify
aot: verify ; .ci/bin/java --train
shellcheck: tools ; git grep -lIE '^#!.*/(env )?(ba)?sh$$' -- ':!*.md' | xargs shellcheck

ops: tools verify ; $(PATIENT) .ci/ops
python: tools aot ; $(PATIENT) $(AOT) .ci/python
console: tools aot ; $(PATIENT) $(AOT) .ci/console

released: tools aot ; $(PATIENT) $(AOT) .ci/released
shared-python: tools aot ; $(PATIENT) $(AOT) .ci/isolated $(SHARED)/python/run
$(GROUPS): tools aot ; $(AOT) .ci/isolated $(SHARED)/run $@
# This group runs the plain jar on JDK 17, as the README starts it.
play: tools verify ; .ci/isolated $(SHARED)/run play
