#!/usr/bin/env node
// This runs the binary that npm installed for this system, and ends as it ends.
"use strict";

const { spawn } = require("node:child_process");
const { readFileSync } = require("node:fs");
const { constants } = require("node:os");
const path = require("node:path");

/** @typedef {import("node:child_process").ChildProcess} ChildProcess */
/** @typedef {{name: string, version: string, optionalDependencies: Record<string, string>}} Package */

const onWindows = process.platform === "win32";
const launcher = readPackage(path.join(__dirname, "package.json"));

/**
 * @param {string} file
 * @returns {Package}
 */
function readPackage(file) {
  return JSON.parse(readFileSync(file, "utf8"));
}

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`${launcher.name}: ${message}`);
  process.exit(1);
}

/** @returns {string} The path of this system's binary. */
function findBinary() {
  const system = `${process.platform}-${process.arch}`;
  const name = `${launcher.name}-${system}`;
  if (!(name in launcher.optionalDependencies)) {
    const systems = Object.keys(launcher.optionalDependencies).map((other) => other.slice(launcher.name.length + 1));
    fail(`version ${launcher.version} has no binary for ${system}, only for ${systems.join(", ")}`);
  }
  let file;
  try {
    file = require.resolve(`${name}/package.json`);
  } catch {
    fail(
      `the package ${name}@${launcher.version}, which holds the binary, is not installed. ` +
        "npm leaves it out under --omit=optional, and when it cannot fetch it. " +
        `Delete the folder "${__dirname}", and run npx or npm install again with --include=optional.`,
    );
  }
  const { version } = readPackage(file);
  if (version !== launcher.version) {
    fail(`this is version ${launcher.version}, but ${name} is ${version}; install the same version of both`);
  }
  return path.join(path.dirname(file), onWindows ? `${launcher.name}.exe` : launcher.name);
}

/**
 * Starts the binary on Windows, where the console tells it of Ctrl-C, and Node ends it if the launcher is killed.
 * @param {string} binary
 * @param {string[]} args
 * @returns {ChildProcess}
 */
function startOnWindows(binary, args) {
  for (const signal of ["SIGINT", "SIGBREAK", "SIGHUP"]) {
    // A signal that was passed on would kill the binary outright, so the launcher only waits.
    process.on(signal, () => {});
  }
  return spawn(binary, args, { stdio: "inherit" });
}

/**
 * Starts the binary outside the launcher's process group, so that signals reach it only through the launcher.
 * @param {string} binary
 * @param {string[]} args
 * @returns {ChildProcess}
 */
function startOnUnix(binary, args) {
  /** @type {Set<NodeJS.Signals>} */
  const forwarded = new Set();
  // One Ctrl-C can arrive twice, from the terminal and from npx.
  const forwardOnce = (/** @type {NodeJS.Signals} */ signal) => {
    if (!forwarded.has(signal)) {
      forwarded.add(signal);
      child.kill(signal);
    }
  };
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"]) {
    process.on(signal, forwardOnce);
  }
  // These are Ctrl-Z and fg. A process with no terminal of its own is stopped only by SIGSTOP.
  process.on("SIGTSTP", () => {
    child.kill("SIGSTOP");
    process.kill(process.pid, "SIGSTOP");
  });
  process.on("SIGCONT", () => child.kill("SIGCONT"));
  if (process.env.npm_lifecycle_event === "npx") {
    // npx sends SIGTERM to the shell that it runs this in, and Debian's shell dies without passing it on.
    whenParentEnds(() => forwardOnce("SIGTERM"));
  }

  const child = spawn(binary, args, { stdio: "inherit", detached: true });
  if (child.pid !== undefined) {
    endWithLauncher(child);
  }
  return child;
}

/** @param {() => void} react */
function whenParentEnds(react) {
  const parent = process.ppid;
  const check = () => {
    if (process.ppid !== parent) {
      react();
    }
  };
  setInterval(check, 500).unref();
}

/**
 * SIGKILL cannot be passed on, so a shell waits on a pipe that closes when the launcher dies, and then stops the binary.
 * @param {ChildProcess} child
 */
function endWithLauncher(child) {
  const script = `read -r _; kill -TERM ${child.pid}; kill -CONT ${child.pid}`;
  const watcher = spawn("/bin/sh", ["-c", script], { stdio: ["pipe", "ignore", "ignore"], detached: true });
  // The binary also works in a container that has no shell.
  watcher.on("error", () => {});
  child.on("exit", () => watcher.kill("SIGKILL"));
}

/**
 * @param {number | null} code
 * @param {NodeJS.Signals | null} signal
 */
function endLikeBinary(code, signal) {
  if (signal === null) {
    process.exit(code);
  }
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
  // Node ignores SIGPIPE, so that death is told as a shell tells it.
  process.exit(128 + constants.signals[signal]);
}

const binary = findBinary();
const start = onWindows ? startOnWindows : startOnUnix;
const child = start(binary, process.argv.slice(2));
child.on("error", (error) => fail(`cannot run ${binary}: ${error.message}`));
child.on("exit", endLikeBinary);
