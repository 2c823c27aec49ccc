/** A spec's markdown: its front matter, headings, sections and code blocks. */
@NullMarked
package a2g.sidecar.gamespec.document;

import org.jspecify.annotations.NullMarked;
