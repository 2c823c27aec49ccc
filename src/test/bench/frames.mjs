// As much of WebSocket framing as the benchmark needs: whole frames of ASCII text under 64 KiB.

/** A client's frame must have a mask. One of zeros leaves the text as it is. */
export function writeFrame(socket, text, { masked = false } = {}) {
  const flag = masked ? 128 : 0;
  const length = text.length < 126 ? [flag | text.length] : [flag | 126, text.length >> 8, text.length & 255];
  socket.write(String.fromCharCode(129, ...length, ...(masked ? [0, 0, 0, 0] : [])) + text, 'latin1');
}

/** Calls `onMessage` with each text frame's JSON. What it writes for one read leaves together. */
export function readFrames(socket, onMessage) {
  let bytes = Buffer.alloc(0);
  socket.on('data', (chunk) => {
    bytes = Buffer.concat([bytes, chunk]);
    socket.cork();
    while (bytes.length >= 2) {
      const short = bytes[1] & 127;
      const mask = short < 126 ? 2 : 4;
      const start = bytes[1] & 128 ? mask + 4 : mask;
      if (bytes.length < start) break;
      const end = start + (short < 126 ? short : bytes.readUInt16BE(2));
      if (bytes.length < end) break;
      for (let i = 0; start > mask && start + i < end; i++) bytes[start + i] ^= bytes[mask + (i & 3)];
      if ((bytes[0] & 15) === 1) onMessage(JSON.parse(bytes.toString('utf8', start, end)));
      bytes = bytes.subarray(end);
    }
    socket.uncork();
  });
}
