package io.winnow.bench.server;

import io.winnow.bench.data.Dataset;
import io.winnow.bench.data.Partition;
import io.winnow.bench.data.Programs;
import io.winnow.bench.data.Workload;
import io.winnow.bench.measure.Searcher;
import io.winnow.bench.subject.FilterForm;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;

/**
 * PostgreSQL with pgvector, all in memory: an HNSW index with iterative scans, and a B-tree on each attribute. For
 * speed, vectors are halves, stored in their rows and loaded by a binary COPY.
 */
public final class Pgvector implements PeerStore {
    private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");
    private static final int MAX_WINDOW = 1000;

    private final Daemon daemon = new Daemon();
    private final List<Connection> connections = new ArrayList<>();

    private final Path bin = Daemon.install("postgres", "pgvector=0.8.1", "postgresql");
    private final Path files = daemon.folder.resolve("data");

    public Pgvector() throws IOException {
        handOver();
        Programs.output(asUser(Stream.of(
                "env", "-C", daemon.folder, bin.resolve("initdb"), "-N", "-U", "bench", "-A", "trust", files)));
        start();
    }

    /** PostgreSQL must run as an unprivileged user. */
    private static List<String> asUser(Stream<?> command) {
        Stream<String> prefix =
                IS_ROOT ? Stream.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups") : Stream.empty();
        return Stream.concat(prefix, command.map(String::valueOf)).toList();
    }

    private void handOver() throws IOException {
        if (IS_ROOT) {
            Programs.output(List.of("chown", "-R", "nobody", daemon.folder.toString()));
        }
    }

    private void start() throws IOException {
        Stream<String> settings = Stream.of(
                "listen_addresses=127.0.0.1",
                "unix_socket_directories=",
                "port=" + daemon.port,
                "shared_buffers=2GB",
                "maintenance_work_mem=2GB",
                "work_mem=64MB",
                "fsync=off",
                "jit=off",
                "max_parallel_maintenance_workers=" + (Runtime.getRuntime().availableProcessors() - 1),
                "random_page_cost=1",
                "max_parallel_workers_per_gather=0",
                "dynamic_shared_memory_type=mmap",
                "hnsw.iterative_scan=relaxed_order",
                "hnsw.max_scan_tuples=1000000");
        daemon.start(asUser(Stream.concat(
                Stream.of(bin.resolve("postgres"), "-D", files), settings.map(setting -> "--" + setting))));
        daemon.await(() -> connect().isValid(1));
    }

    private Connection connect() throws SQLException {
        connections.add(DriverManager.getConnection(
                "jdbc:postgresql://127.0.0.1:" + daemon.port + "/postgres?user=bench&reWriteBatchedInserts=true"));
        return connections.getLast();
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public String name() {
        return "pgvector";
    }

    @Override
    public void load(Dataset data, List<Partition> tagged) throws IOException {
        List<String> tags =
                tagged.stream().map(partition -> "t" + partition.groups()).toList();
        try {
            Connection connection = connect();
            execute(connection, "CREATE EXTENSION vector");
            execute(
                    connection,
                    "CREATE UNLOGGED TABLE items (id int, bucket int, v halfvec(" + data.dimension()
                            + ") STORAGE PLAIN, " + String.join(" text, ", tags) + " text)");
            copy(connection, data, tagged);
            execute(
                    connection,
                    "CREATE INDEX ON items USING hnsw (v halfvec_ip_ops) WITH (m = 16, ef_construction = 100)");
            for (String column :
                    Stream.concat(Stream.of("bucket"), tags.stream()).toList()) {
                execute(connection, "CREATE INDEX ON items (" + column + ")");
            }
            execute(connection, "VACUUM ANALYZE items");
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    /** Each value of a binary COPY follows its length. A halfvec is its dimension, a zero, and the halves. */
    private static void copy(Connection connection, Dataset data, List<Partition> tagged)
            throws SQLException, IOException {
        try (var out = new DataOutputStream(new BufferedOutputStream(new PGCopyOutputStream(
                connection.unwrap(PGConnection.class), "COPY items FROM STDIN (FORMAT BINARY)")))) {
            out.writeBytes("PGCOPY\n\377\r\n\0");
            out.writeLong(0);
            for (int id = 0; id < data.size(); id++) {
                out.writeShort(3 + tagged.size());
                for (int number : new int[] {id, data.bucket().values()[id]}) {
                    out.writeInt(Integer.BYTES);
                    out.writeInt(number);
                }
                ByteBuffer vector = ByteBuffer.allocate(Short.BYTES * (2 + data.dimension()));
                vector.putShort((short) data.dimension()).putShort((short) 0);
                for (float component : data.vectors().get(id)) {
                    vector.putShort(Float.floatToFloat16(component));
                }
                out.writeInt(vector.capacity());
                out.write(vector.array());
                for (Partition partition : tagged) {
                    String tag = "g" + partition.groupOf()[id];
                    out.writeInt(tag.length());
                    out.writeBytes(tag);
                }
            }
            out.writeShort(-1);
        }
    }

    @Override
    public double processorSeconds() throws IOException {
        return daemon.processorSeconds();
    }

    @Override
    public void saveTo(Path folder) throws IOException {
        stop();
        PathUtils.copyDirectory(files, folder, StandardCopyOption.COPY_ATTRIBUTES);
    }

    @Override
    public void restoreFrom(Path folder) throws IOException {
        stop();
        PathUtils.deleteDirectory(files);
        PathUtils.copyDirectory(folder, files, StandardCopyOption.COPY_ATTRIBUTES);
        Files.setPosixFilePermissions(files, PosixFilePermissions.fromString("rwx------"));
        handOver();
        start();
        try {
            Connection connection = connect();
            execute(connection, "CREATE EXTENSION pg_prewarm");
            execute(connection, "SELECT pg_prewarm(oid) FROM pg_class WHERE relname LIKE 'items%'");
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    /** The server waits for its clients to leave. */
    private void stop() {
        disconnect();
        daemon.stop();
    }

    /** Its planner does not know the recall, so each of its two plans is forced in turn. */
    @Override
    public List<Way> ways() {
        return List.of(
                new Way("pgvector, HNSW", Workload.K, (partition, form) -> new Session(partition, form, true)),
                new Way(
                        "pgvector, B-tree and exact",
                        Workload.K,
                        (partition, form) -> new Session(partition, form, false)));
    }

    private final class Session implements Searcher {
        private final Partition partition;
        private final boolean isByTag;
        private final Connection connection;
        private final PreparedStatement select;
        private int windowSet;

        Session(Partition partition, FilterForm form, boolean usesGraph) {
            this.partition = partition;
            this.isByTag = form == FilterForm.TAG;
            String where = partition.passesAll()
                    ? "true"
                    : isByTag ? "t" + partition.groups() + " = ?" : "bucket >= ? AND bucket < ?";
            try {
                connection = connect();
                execute(connection, "SET enable_sort = " + !usesGraph);
                select = connection.prepareStatement(
                        "SELECT id FROM items WHERE " + where + " ORDER BY (v <#> (SELECT ?::real[]::halfvec))"
                                + (usesGraph ? "" : " + 0") + " LIMIT " + Workload.K);
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public long[] search(float[] query, int group, int window) {
            try {
                if (window != windowSet) {
                    execute(connection, "SET hnsw.ef_search = " + Math.min(window, MAX_WINDOW));
                    windowSet = window;
                }
                List<Object> values = partition.passesAll()
                        ? List.of((Object) query)
                        : isByTag
                                ? List.of("g" + group, query)
                                : List.of((int) partition.lowest(group), (int) partition.lowest(group + 1), query);
                for (int i = 0; i < values.size(); i++) {
                    select.setObject(i + 1, values.get(i));
                }
                LongStream.Builder ids = LongStream.builder();
                try (ResultSet rows = select.executeQuery()) {
                    while (rows.next()) {
                        ids.add(rows.getInt(1));
                    }
                }
                return ids.build().toArray();
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    @Override
    public void disconnect() {
        try {
            for (Connection connection : connections) {
                connection.close();
            }
            connections.clear();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() throws IOException {
        disconnect();
        daemon.close();
    }
}
