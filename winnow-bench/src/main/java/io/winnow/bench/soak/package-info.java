/** A long run of mixed work on one directory, checked against a model. {@link io.winnow.bench.soak.Soak} leads it. */
@NullMarked
package io.winnow.bench.soak;

import org.jspecify.annotations.NullMarked;
