// How every test and script starts the browser. The npm scripts find it, and set CHROMIUM.
export const CHROMIUM_FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-quic",
  "--disable-sync",
  "--no-first-run",
  // Chromium does not start as root with its sandbox on.
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

export const launchOptions = { executablePath: process.env.CHROMIUM, args: CHROMIUM_FLAGS };
