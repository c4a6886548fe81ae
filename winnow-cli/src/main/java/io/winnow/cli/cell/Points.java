package io.winnow.cli.cell;

import io.winnow.GeoPoint;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Places as text: "52.5,13.4" with the latitude first, or the well-known text POINT(13.4 52.5) with it last. */
public final class Points {
    private static final String DEGREES = "[-+]?\\d+(?:\\.\\d*)?(?:[eE][-+]?\\d+)?";
    private static final String LATITUDE = "(?<latitude>" + DEGREES + ")";
    private static final String LONGITUDE = "(?<longitude>" + DEGREES + ")";
    private static final List<Pattern> FORMS = List.of(
            Pattern.compile(LATITUDE + "\\s*,\\s*" + LONGITUDE),
            Pattern.compile("(?i)(?:SRID=4326;)?POINT\\s*\\(\\s*" + LONGITUDE + "\\s+" + LATITUDE + "\\s*\\)"));

    private Points() {}

    /**
     * Returns the place, or null if the text is neither form. Two numbers in brackets are not taken, since
     * either may be the latitude.
     *
     * @throws IllegalArgumentException if a coordinate is out of range
     */
    public static @Nullable GeoPoint parse(String text) {
        for (Pattern form : FORMS) {
            Matcher point = form.matcher(text);
            if (point.matches()) {
                return new GeoPoint(
                        Double.parseDouble(point.group("latitude")), Double.parseDouble(point.group("longitude")));
            }
        }
        return null;
    }
}
