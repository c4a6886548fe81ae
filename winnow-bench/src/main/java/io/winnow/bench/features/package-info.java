/** Every feature as a row of data, and one caller for each interface that can run such a row. */
@NullMarked
package io.winnow.bench.features;

import org.jspecify.annotations.NullMarked;
