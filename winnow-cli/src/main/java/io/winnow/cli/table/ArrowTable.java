package io.winnow.cli.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.lang.foreign.ValueLayout;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** An Arrow IPC file or stream. Feather is the same as the file. One batch at a time is in memory, off the heap. */
final class ArrowTable extends ColumnarTable {
    private final boolean isStream;
    private final Map<String, String> metadata;

    ArrowTable(Input file) {
        super(file, "Arrow");
        String signature = new String(file.map(6).asSlice(0, 6).toArray(ValueLayout.JAVA_BYTE), ISO_8859_1);
        if (signature.startsWith("FEA1")) {
            throw new InputException(file.name(), "this is Feather version 1, which is not read; save it as version 2");
        }
        isStream = !signature.equals("ARROW1");
        if (isStream && !signature.startsWith("\u00ff".repeat(4))) {
            throw new InputException(file.name(), "this is not an Arrow file or stream");
        }
        Schema schema = decoding(() -> {
            try (Pass pass = new Pass()) {
                return pass.reader.getVectorSchemaRoot().getSchema();
            }
        });
        metadata = schema.getCustomMetadata();
        schema.getFields().stream()
                .filter(field -> field.getChildren().isEmpty())
                .forEach(field -> cells.declare(field.getName()));
    }

    /** Arrow stores no count of all rows. */
    @Override
    public long rows() {
        return decoding(() -> {
            try (Pass pass = new Pass()) {
                return IntStream.generate(() -> decoding(pass::next))
                        .takeWhile(size -> size >= 0)
                        .asLongStream()
                        .sum();
            }
        });
    }

    @Override
    public Map<String, String> metadata() {
        return metadata;
    }

    @Override
    Batches batches() throws IOException {
        return new Pass();
    }

    private final class Pass implements Batches {
        private final BufferAllocator memory = new RootAllocator(file.mostDecodedBytes());
        private final ArrowReader reader;
        private final ArrowCells values;
        private List<FieldVector> vectors = List.of();

        Pass() throws IOException {
            FileChannel channel = FileChannel.open(file.path());
            reader = isStream
                    ? new ArrowStreamReader(channel, memory, ArrowCodec.FACTORY)
                    : new ArrowFileReader(channel, memory, ArrowCodec.FACTORY);
            values = new ArrowCells(reader);
        }

        @Override
        public int next() throws IOException {
            if (!reader.loadNextBatch()) {
                return -1;
            }
            vectors = reader.getVectorSchemaRoot().getFieldVectors();
            return Objects.checkIndex(reader.getVectorSchemaRoot().getRowCount(), Integer.MAX_VALUE);
        }

        @Override
        public void put(int row, Location place) {
            vectors.forEach(vector -> cells.put(vector.getName(), values.cell(vector, row), place));
        }

        @Override
        public void close() throws IOException {
            reader.close();
        }
    }
}
