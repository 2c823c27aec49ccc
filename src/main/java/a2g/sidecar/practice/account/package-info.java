/** Sign-in, balances and transactions. */
@NullMarked
package a2g.sidecar.practice.account;

import org.jspecify.annotations.NullMarked;
