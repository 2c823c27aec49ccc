/** Sign-in, balances and transactions. */
@NullMarked
package a2g.sidecar.house.account;

import org.jspecify.annotations.NullMarked;
