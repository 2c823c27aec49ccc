/** A whole A2G server with play money, reached over a real socket. It shares no code with the client. */
@NullMarked
package a2g.sidecar.house;

import org.jspecify.annotations.NullMarked;
