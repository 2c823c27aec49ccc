#!/bin/sh
# Runs Maven 3.8 or later from PATH, or else the release pinned in .mvn/wrapper/maven.properties.
set -eu

fail() {
  echo "mvnw: $1" >&2
  exit 1
}

pinned() {
  sed -n "s/^$1=//p" "$(dirname "$0")/.mvn/wrapper/maven.properties" | tr -d '\r'
}

if command -v mvn >/dev/null 2>&1; then
  case $(mvn --batch-mode --version 2>/dev/null | sed -n 's/.*Apache Maven \([0-9]*\.[0-9]*\).*/\1/p') in
    3.[89] | 3.[1-9][0-9] | [4-9].*) exec mvn "$@" ;;
  esac
fi

releases=${MAVEN_USER_HOME:-$HOME/.m2}/wrapper
maven=$releases/apache-maven-$(pinned version)
if [ ! -x "$maven/bin/mvn" ]; then
  url=$(pinned url)
  mkdir -p "$releases"
  scratch=$(mktemp -d "$releases/download.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT
  echo "mvnw: downloading $url" >&2
  if command -v curl >/dev/null 2>&1; then
    curl --fail --silent --show-error --location --output "$scratch/maven.tar.gz" "$url"
  else
    wget -q -O "$scratch/maven.tar.gz" "$url"
  fi || fail "could not download Maven. Install curl or wget, or put Maven 3.8 or later on PATH."
  sum=$({ sha512sum "$scratch/maven.tar.gz" 2>/dev/null || shasum -a 512 "$scratch/maven.tar.gz"; } | cut -d' ' -f1)
  [ "$sum" = "$(pinned sha512)" ] || fail "the download's SHA-512 is not the pinned one. Try again, or put Maven 3.8 or later on PATH."
  tar -xzf "$scratch/maven.tar.gz" -C "$scratch"
  mv "$scratch/apache-maven-$(pinned version)" "$maven"
  rm -rf "$scratch"
fi
exec "$maven/bin/mvn" "$@"
