package io.winnow.cli.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** NumPy's .npy format, versions 1 to 3: a magic string, a length, a Python dictionary as text, and the array. */
final class NumPy {
    private static final String MAGIC = "\u0093NUMPY";
    private static final int MAX_LENGTH = 1 << 20;
    private static final Pattern TYPE = Pattern.compile("'descr'\\s*:\\s*'([<>|=]?)([^']*)'");
    private static final Pattern FORTRAN = Pattern.compile("'fortran_order'\\s*:\\s*True");
    private static final Pattern SHAPE = Pattern.compile("'shape'\\s*:\\s*\\(([^)]*)\\)");
    private static final Pattern LENGTH = Pattern.compile("\\d{1,18}");
    private static final Pattern TEXT = Pattern.compile("([US])([1-9]\\d{0,6})");

    private static final Pattern PADDING = Pattern.compile("(?<!\0)\0++\\z");
    private static final Map<String, Element> ELEMENTS = Map.ofEntries(
            Map.entry("f2", Element.FLOAT16),
            Map.entry("f4", Element.FLOAT32),
            Map.entry("f8", Element.FLOAT64),
            Map.entry("f16", Element.EXTENDED),
            Map.entry("b1", Element.BOOLEAN),
            Map.entry("i1", Element.INT8),
            Map.entry("u1", Element.UINT8),
            Map.entry("i2", Element.INT16),
            Map.entry("u2", Element.UINT16),
            Map.entry("i4", Element.INT32),
            Map.entry("u4", Element.UINT32),
            Map.entry("i8", Element.INT64),
            Map.entry("u8", Element.UINT64));

    private static final Map<String, ChronoUnit> TIMES = Map.of(
            "M8[D]", ChronoUnit.DAYS,
            "M8[s]", ChronoUnit.SECONDS,
            "M8[ms]", ChronoUnit.MILLIS,
            "M8[us]", ChronoUnit.MICROS,
            "M8[ns]", ChronoUnit.NANOS);

    private NumPy() {}

    /** Returns the arrays of an .npz file, which is a zip file of .npy files. Each is unpacked to be mapped. */
    static Map<String, Array> archive(Input file) {
        return file.decoding("an .npz file", () -> {
            Map<String, Array> arrays = new LinkedHashMap<>();
            try (var zip = new ZipFile(file.path().toFile())) {
                for (ZipEntry entry : Collections.list(zip.entries())) {
                    var in = new CheckedInputStream(zip.getInputStream(entry), new CRC32());
                    var member = new Input(Input.spool(in), file.name() + ", " + entry.getName(), "npy");
                    if (in.getChecksum().getValue() != entry.getCrc()) {
                        throw new InputException(member.name(), "its checksum is wrong, so it is damaged");
                    }
                    arrays.put(entry.getName().replaceFirst("\\.npy$", ""), array(member, zip.size() == 1));
                }
            }
            return arrays;
        });
    }

    /** Reads an array. One with a single dimension is one vector if it is alone, and else a value for each row. */
    static Array array(Input file, boolean isAlone) {
        MemorySegment whole = file.map(12);
        if (!text(whole.asSlice(0, MAGIC.length())).equals(MAGIC)) {
            throw new InputException(file.name(), "this is not a NumPy .npy file");
        }
        boolean isFirstVersion = whole.get(ValueLayout.JAVA_BYTE, 6) == 1;
        long start = isFirstVersion ? 10 : 12;
        long length = whole.get(Element.INT, 8) & (isFirstVersion ? 0xffffL : 0xffffffffL);
        if (length > MAX_LENGTH || start + length > whole.byteSize()) {
            throw new InputException(file.name(), "the file is cut short within its header");
        }
        String header = text(whole.asSlice(start, length));
        MemorySegment data = whole.asSlice(start + length);
        List<Long> shape = Array.squeeze(SHAPE.matcher(header)
                .results()
                .limit(1)
                .flatMap(found -> LENGTH.matcher(found.group(1)).results())
                .map(digits -> Long.valueOf(digits.group()))
                .toList());
        long rows = shape.isEmpty() ? -1 : shape.getFirst();
        Matcher type = TYPE.matcher(header);
        if (!type.find() || shape.isEmpty() || shape.size() > 2) {
            return new Array.Unreadable(
                    rows,
                    shape.isEmpty()
                            ? "a single value"
                            : shape.size() > 2 ? "an array of the shape " + shape : "records");
        }
        String code = type.group(2);
        boolean isBigEndian = type.group(1).equals(">");
        Element element = ELEMENTS.get(code);
        if (element != null) {
            MappedArray.Order order =
                    FORTRAN.matcher(header).find() ? MappedArray.Order.COLUMNS : MappedArray.Order.ROWS;
            return new MappedArray(
                    file.name(),
                    data,
                    isAlone && shape.size() == 1 ? List.of(1L, rows) : shape,
                    element,
                    isBigEndian,
                    order);
        }
        Array values = isAlone || shape.size() > 1 ? null : values(file, data, rows, code, isBigEndian);
        return values != null
                ? values
                : new Array.Unreadable(
                        rows, code.equals("O") ? "pickled Python objects" : "values of NumPy's type '" + code + "'");
    }

    /** Returns an array of text or of times, or null for any other type. */
    private static @Nullable Array values(Input file, MemorySegment data, long rows, String code, boolean isBigEndian) {
        ChronoUnit unit = TIMES.get(code);
        if (unit != null) {
            var counts = new MappedArray(
                    file.name(), data, List.of(rows), Element.INT64, isBigEndian, MappedArray.Order.ROWS);
            return new Values(
                    rows, row -> Location.row(file.name(), row + 1).blame(() -> time((Long) counts.cell(row), unit)));
        }
        Matcher text = TEXT.matcher(code);
        if (!text.matches()) {
            return null;
        }
        boolean isWide = text.group(1).equals("U");
        long width = Long.parseLong(text.group(2)) * (isWide ? Integer.BYTES : 1);
        if (data.byteSize() / width != rows) {
            throw new InputException(file.name(), "the file is cut short");
        }
        Charset charset = !isWide ? UTF_8 : isBigEndian ? StandardCharsets.UTF_32BE : StandardCharsets.UTF_32LE;
        return new Values(rows, row -> paddedText(data.asSlice(row * width, width), charset));
    }

    /** Bytes such as a digest's are no text. Replacing what is broken in them would make different ids equal. */
    private static Object paddedText(MemorySegment bytes, Charset charset) {
        try {
            return PADDING.matcher(charset.newDecoder().decode(bytes.asByteBuffer()))
                    .replaceFirst("");
        } catch (CharacterCodingException _) {
            return new Table.Unreadable("bytes that are not " + charset + " text");
        }
    }

    /** NumPy's "not a time" is the least long. */
    private static @Nullable Object time(long count, ChronoUnit unit) {
        if (count == Long.MIN_VALUE) {
            return null;
        }
        try {
            return unit == ChronoUnit.DAYS ? LocalDate.ofEpochDay(count) : ColumnarTable.timestamp(count, unit, false);
        } catch (DateTimeException | ArithmeticException _) {
            throw new IllegalArgumentException("a time is out of range");
        }
    }

    private static String text(MemorySegment bytes) {
        return new String(bytes.toArray(ValueLayout.JAVA_BYTE), ISO_8859_1);
    }

    private record Values(long rows, LongFunction<@Nullable Object> cells) implements Array {
        @Override
        public boolean isMatrix() {
            return false;
        }

        @Override
        public @Nullable Object cell(long row) {
            return cells.apply(row);
        }
    }
}
