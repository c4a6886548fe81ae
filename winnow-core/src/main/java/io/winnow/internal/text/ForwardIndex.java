package io.winnow.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.winnow.TextAnalyzer;
import io.winnow.internal.collections.IntList;
import io.winnow.internal.collections.LazyList;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * One field of a segment's documents, each as the numbers of its terms in order. Postings are
 * made from it, phrases are checked on it, and it tells a delete which counts to lower.
 *
 * <p>A token is twice its term's number, plus one if a step other than 1 follows. Both are numbers of 7 bits a byte.
 *
 * @param starts where each document's tokens start, and then where the last one's end
 */
record ForwardIndex(Vocabulary vocabulary, byte[] tokens, int[] starts) {
    /** A longer gap between two words is cut to this, so that positions fit an int. */
    static final int MAX_STEP = 1023;

    /** It is saved in <em>pages</em> of this many documents, each of which is a forward index with no vocabulary. */
    private static final int PAGE = 128;

    private static final Vocabulary NO_TERMS = new Vocabulary().trim();

    int documents() {
        return starts.length - 1;
    }

    long bytes() {
        return vocabulary.bytes() + tokens.length + (long) Integer.BYTES * starts.length;
    }

    void writePages(Sink sink) {
        sink.putParts(Math.ceilDiv(documents(), PAGE), 1, (part, page) -> {
            int first = page * PAGE;
            int[] pageStarts = new int[Math.min(PAGE, documents() - first) + 1];
            Arrays.setAll(pageStarts, i -> starts[first + i] - starts[first]);
            part.putBytes(Arrays.copyOfRange(tokens, starts[first], starts[first + pageStarts.length - 1]));
            part.putInts(pageStarts);
        });
    }

    /** The {@link Inverter} checks the tokens. */
    static LazyList<ForwardIndex> readPages(Source source, int documents) {
        return source.getParts(Math.ceilDiv(documents, PAGE), part -> {
            var page = new ForwardIndex(NO_TERMS, part.getBytes(), part.getInts());
            Lists.requireStarts(page.starts, page.tokens.length);
            return page;
        });
    }

    static ForwardIndex join(Vocabulary vocabulary, LazyList<ForwardIndex> saved, int documents) {
        List<ForwardIndex> pages = saved.stream().toList();
        byte[] tokens =
                new byte[pages.stream().mapToInt(page -> page.tokens.length).reduce(0, Math::addExact)];
        int[] starts = new int[documents + 1];
        int first = 0;
        for (ForwardIndex page : pages) {
            Integrity.require(
                    page.documents() == Math.min(PAGE, documents - first),
                    "a text field has the wrong number of documents");
            System.arraycopy(page.tokens, 0, tokens, starts[first], page.tokens.length);
            for (int i = 1; i <= page.documents(); i++) {
                starts[first + i] = starts[first] + page.starts[i];
            }
            first += page.documents();
        }
        return new ForwardIndex(vocabulary, tokens, starts);
    }

    /** Reads the tokens of one document after another. */
    static final class Reader {
        private static final VarHandle INTS =
                MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

        int term;
        int step;

        private final @Nullable LazyList<ForwardIndex> pages;
        private byte[] tokens;
        private int[] starts;
        private int at;
        private int end;

        Reader(ForwardIndex texts) {
            this.pages = null;
            this.tokens = texts.tokens;
            this.starts = texts.starts;
        }

        Reader(LazyList<ForwardIndex> pages) {
            this.pages = pages;
            this.tokens = new byte[0];
            this.starts = new int[0];
        }

        void start(int document) {
            int index = document;
            if (pages != null) {
                ForwardIndex page = pages.get(document / PAGE);
                tokens = page.tokens;
                starts = page.starts;
                index = document % PAGE;
            }
            at = starts[index];
            end = starts[index + 1];
        }

        /** Moves to the next token, and returns whether there is one. */
        boolean next() {
            if (at == end) {
                return false;
            }
            int token = number();
            term = token >>> 1;
            step = (token & 1) == 0 ? 1 : number();
            return true;
        }

        /** Reads up to three bytes at once, as a branch on each would often be mispredicted. */
        private int number() {
            int word = at < tokens.length - Integer.BYTES ? (int) INTS.get(tokens, at) : -1;
            int bits = Integer.numberOfTrailingZeros(~word & 0x80_8080) + 1;
            if (bits > 24 || at + (bits >> 3) > end) {
                return numberByBytes();
            }
            at += bits >> 3;
            word &= (1 << bits) - 1;
            return (word & 0x7F) | (word >> 1 & 0x7F << 7) | (word >> 2 & 0x7F << 14);
        }

        private int numberByBytes() {
            int number = 0;
            for (int shift = 0; ; shift += 7) {
                Integrity.require(at < end, "a text ends inside a token");
                byte next = tokens[at++];
                number |= (next & 0x7F) << shift;
                if (next >= 0) {
                    return number;
                }
            }
        }
    }

    /** Takes documents in the order of their numbers. Those that it is not given have no text. */
    static final class Builder implements TextAnalyzer.TermSink {
        private final Vocabulary vocabulary = new Vocabulary();
        private final IntList starts = new IntList();
        private byte[] tokens = new byte[256];
        private int size;
        private byte[] ascii = new byte[64];

        void add(int document, String text, TextAnalyzer analyzer) {
            skipTo(document);
            analyzer.analyze(text, this);
        }

        /** Copies the documents that are kept, and numbers them from {@code first} on. */
        void addAll(int first, ForwardIndex source, IntPredicate isKept) {
            int[] numbers = new int[source.vocabulary.size()];
            Arrays.fill(numbers, Vocabulary.NONE);
            var reader = new Reader(source);
            for (int document = 0, next = first; document < source.documents(); document++) {
                if (isKept.test(document)) {
                    skipTo(next++);
                    for (reader.start(document); reader.next(); ) {
                        if (numbers[reader.term] == Vocabulary.NONE) {
                            numbers[reader.term] = vocabulary.add(source.vocabulary, reader.term);
                        }
                        addToken(numbers[reader.term], reader.step);
                    }
                }
            }
        }

        private void skipTo(int document) {
            while (starts.size() <= document) {
                starts.add(size);
            }
        }

        @Override
        public void accept(char[] buffer, int length, int step) {
            if (length > ascii.length) {
                ascii = new byte[2 * length];
            }
            int allBits = 0;
            for (int i = 0; i < length; i++) {
                ascii[i] = (byte) buffer[i];
                allBits |= buffer[i];
            }
            byte[] term = allBits < 0x80 ? ascii : new String(buffer, 0, length).getBytes(UTF_8);
            addToken(vocabulary.add(term, 0, allBits < 0x80 ? length : term.length), Math.clamp(step, 0, MAX_STEP));
        }

        private void addToken(int term, int step) {
            addNumber(term << 1 | (step == 1 ? 0 : 1));
            if (step != 1) {
                addNumber(step);
            }
        }

        private void addNumber(int number) {
            if (tokens.length - size < 5) {
                tokens = Arrays.copyOf(tokens, Math.addExact(size, size / 2));
            }
            int rest = number;
            for (; rest > 0x7F; rest >>>= 7) {
                tokens[size++] = (byte) (rest | 0x80);
            }
            tokens[size++] = (byte) rest;
        }

        ForwardIndex finish(int documents) {
            skipTo(documents);
            return new ForwardIndex(vocabulary.trim(), Arrays.copyOf(tokens, size), starts.toArray());
        }
    }
}
