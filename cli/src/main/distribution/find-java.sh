# shellcheck shell=sh
# Sets $java and $java_version, or exits with a message if Java is missing or older than 25.

java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java") || {
  echo "aq: requires Java 25 or later, on the PATH or in JAVA_HOME" >&2
  exit 1
}
# The launcher answers -fullversion without starting a JVM, as in: openjdk full version "25.0.3+9".
java_version=$("$java" -fullversion 2>&1) || true
java_version=${java_version##* version \"}
java_version=${java_version%%\"*}
if ! [ "${java_version%%[!0-9]*}" -ge 25 ] 2>/dev/null; then
  echo "aq: requires Java 25 or later, but $java is version $java_version. Set JAVA_HOME to a newer Java." >&2
  exit 1
fi
