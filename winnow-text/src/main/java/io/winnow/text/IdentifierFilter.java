package io.winnow.text;

import java.io.IOException;
import java.util.Locale;
import org.apache.lucene.analysis.TokenFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;
import org.jspecify.annotations.Nullable;

/**
 * Adds each identifier that the tokenizer split as one more term, at the position of its last part. An identifier is
 * letters and digits, with at least one digit, joined by hyphens, slashes, dots or colons: AB-1234 or CVE-2021-44228.
 */
final class IdentifierFilter extends TokenFilter {
    private static final char HYPHEN = '\u2010';
    private static final String JOINERS = "-/.:" + HYPHEN;

    /** The scripts from here on include those written without spaces, whose words would run into an identifier. */
    private static final char FIRST_OTHER_SCRIPT = '\u0590';

    /** Lucene's tokenizers cut longer words too. */
    private static final int MAX_LENGTH = 255;

    private final CharTermAttribute term = addAttribute(CharTermAttribute.class);
    private final OffsetAttribute offsets = addAttribute(OffsetAttribute.class);
    private final PositionIncrementAttribute step = addAttribute(PositionIncrementAttribute.class);

    private String text = "";

    /** The next identifier in the text. Past the last, both are the greatest int. */
    private int start;

    private int end;

    /** Whether a token was given that is a part of that identifier, and not all of it. */
    private boolean isSplit;

    private int lastStart;
    private boolean isExhausted;
    private @Nullable State heldBack;

    IdentifierFilter(TokenStream input) {
        super(input);
    }

    void setText(String newText) {
        text = newText;
        end = 0;
        isExhausted = false;
        heldBack = null;
        findNext();
    }

    private void findNext() {
        isSplit = false;
        for (start = end; start < text.length(); start = end + 1) {
            boolean hasDigit = false;
            boolean isJoined = false;
            for (end = start; isWordAt(end) || (end > start && joinsAt(end)); end++) {
                hasDigit |= Character.isDigit(text.charAt(end));
                isJoined |= !isWordAt(end);
            }
            if (hasDigit && isJoined && end - start <= MAX_LENGTH) {
                return;
            }
        }
        start = Integer.MAX_VALUE;
        end = Integer.MAX_VALUE;
    }

    private boolean isWordAt(int at) {
        char letter = at < text.length() ? text.charAt(at) : ' ';
        return letter == '_' || (letter < FIRST_OTHER_SCRIPT && Character.isLetterOrDigit(letter));
    }

    private boolean joinsAt(int at) {
        return isWordAt(at + 1) && JOINERS.indexOf(text.charAt(at)) >= 0;
    }

    @Override
    public boolean incrementToken() throws IOException {
        if (heldBack != null) {
            restoreState(heldBack);
            heldBack = null;
        } else {
            isExhausted = isExhausted || !input.incrementToken();
        }
        if (isSplit && (isExhausted || offsets.startOffset() >= end)) {
            heldBack = isExhausted ? null : captureState();
            clearAttributes();
            term.append(text.substring(start, end).replace(HYPHEN, '-').toLowerCase(Locale.ROOT));
            step.setPositionIncrement(0);
            // Lucene refuses offsets that run backwards.
            offsets.setOffset(lastStart, Math.max(lastStart, end));
            findNext();
            return true;
        }
        if (isExhausted) {
            return false;
        }
        while (offsets.startOffset() >= end) {
            findNext();
        }
        isSplit |= offsets.endOffset() > start && (offsets.startOffset() > start || offsets.endOffset() < end);
        lastStart = offsets.startOffset();
        return true;
    }
}
