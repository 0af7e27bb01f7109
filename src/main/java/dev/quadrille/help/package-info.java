/** Help on the public API. Input: a name or a keyword, and the Javadoc in the sources. Output: plain text. */
@NullMarked
package dev.quadrille.help;

import org.jspecify.annotations.NullMarked;
