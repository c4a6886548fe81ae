# Runs the command line with $java, $classpath and the start-up cache $cache. Both the checkout's launcher and the
# distribution's end with this. With WINNOW_RECORD_CACHE set, it makes that cache instead.
terminal=false
[ -t 2 ] && terminal=true

# Under the C locale Java would turn every other letter of an argument into a question mark.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac

if [ -n "${WINNOW_RECORD_CACHE:-}" ]; then
    # With profiles in the cache, each command would set C2 to work at once, on code that is about to end.
    set -- -XX:+UnlockDiagnosticVMOptions -XX:-AOTRecordTraining "-XX:AOTCacheOutput=$cache" io.winnow.cli.TrainingRun
else
    # A cache that does not fit, as after its jars were copied without their times, only makes the start slower.
    # Mapped at the address that it was made for, it needs no pass over its pointers.
    # shellcheck disable=SC2086
    set -- -Xlog:disable "-XX:AOTCache=$cache" -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0 \
        ${WINNOW_JAVA_OPTS:-} io.winnow.cli.Main "$@"
fi

# Arrow needs java.nio, and VectorApi needs jdk.internal.module. The cache needs the same kind of pointers on every machine.
# picocli would open every jar to look for Groovy's closures.
exec "$java" --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow \
    --add-opens=java.base/java.nio=ALL-UNNAMED --add-exports=java.base/jdk.internal.module=ALL-UNNAMED \
    -XX:+UseSerialGC -XX:+UseCompressedOops -XX:MaxRAMPercentage=50 -XX:-UsePerfData \
    -Dpicocli.disable.closures=true -Djava.awt.headless=true -Dwinnow.terminal=$terminal -Dwinnow.addsVectorApi=true \
    -cp "$classpath" "$@"
