// Cargo's runner for WebAssembly: node run.mjs MODULE [PART OF A TEST'S NAME]
//
// A panic cannot unwind there, so each test gets an instance of its own. One that stops for lack of
// unwinding, threads or processes counts as skipped. Whatever it checked before that has passed.

import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { WASI } from "node:wasi";

const [path, filter = ""] = process.argv.slice(2);
const module = await WebAssembly.compile(readFileSync(path));

/** Runs `body`, and returns what it threw, as text. */
function attempt(body) {
    try {
        body();
    } catch (error) {
        return error.stack;
    }
}

/** Instantiates the module. An import that `given` lacks throws when it is called, as a browser's for plotters do. */
function instantiate(given) {
    const imports = {};
    for (const { module: from, name } of WebAssembly.Module.imports(module)) {
        const missing = () => {
            throw new Error(`it called ${from}.${name}`);
        };
        (imports[from] ??= {})[name] = given[from]?.[name] ?? missing;
    }
    return new WebAssembly.Instance(module, imports);
}

/** What a single thread needs of pthreads, which an older wasi-libc lacks. */
const pthreads = { pthread_create: () => /* EAGAIN */ 6, pthread_cond_timedwait: () => /* ETIMEDOUT */ 73 };
const setUp = ["attr_init", "attr_setstacksize", "condattr_init", "condattr_setclock", "cond_init", "mutex_lock"];
for (const name of [...setUp, "attr_destroy", "condattr_destroy", "cond_destroy", "mutex_unlock", "mutex_destroy"]) {
    pthreads[`pthread_${name}`] = () => 0;
}

/** Rust's own harness, on WASI. */
const harness = {
    run(...args) {
        const folder = mkdtempSync(join(tmpdir(), "tenure-"));
        const log = join(folder, "output");
        const file = openSync(log, "w");
        const { TENURE_OPTIONS } = process.env;
        const env = TENURE_OPTIONS ? { TENURE_OPTIONS } : {};
        const options = { args: [path, ...args], env, stdout: file, stderr: file, returnOnExit: true };
        const wasi = new WASI({ version: "preview1", ...options });
        const error = attempt(() => {
            const status = wasi.start(instantiate({ ...wasi.getImportObject(), env: pthreads }));
            if (status !== 0) throw new Error(`exit status ${status}`);
        });
        closeSync(file);
        const output = readFileSync(log, "utf8");
        rmSync(folder, { recursive: true });
        return { output, error };
    },
    names() {
        return this.run("--list").output.match(/^\S+(?=: test$)/gm) ?? [];
    },
    test(name) {
        const { output, error } = this.run(name, "--exact", "--nocapture");
        return { output, error: error ?? (output.includes(" 1 passed;") ? undefined : "it did not run") };
    },
};

/** The exports of `bare.rs`, with no system beneath them. */
const bare = {
    names() {
        return WebAssembly.Module.exports(module)
            .map(({ name }) => name)
            .filter((name) => name.startsWith("test_"));
    },
    test(name) {
        let output = "";
        const print = (start, len) => (output += Buffer.from(exports.memory.buffer, start >>> 0, len).toString());
        const { exports } = instantiate({ runner: { print } });
        exports.set_up();
        const error = attempt(exports[name]);
        return { output, error };
    },
};

/** Why a test did not finish, by its attribute, or the message of `support/platform.rs` or of `thread::spawn`. */
function excuse(output) {
    const lack = output.includes("failed to spawn thread") ? "threads" : output.match(/^this target has no (\w+)$/m)?.[1];
    return lack ? `skipped at its first use of ${lack}` : output.match(/ \.\.\. (ignored, .+)$/m)?.[1];
}

const usesWasi = WebAssembly.Module.imports(module).some((item) => item.module.startsWith("wasi"));
const suite = usesWasi ? harness : bare;
let [passed, failed, skipped] = [0, 0, 0];
for (const name of suite.names().filter((name) => name.includes(filter))) {
    const { output, error } = suite.test(name);
    if (!error) {
        passed += 1;
        console.log(`test ${name} ... ok`);
    } else if (excuse(output)) {
        skipped += 1;
        console.log(`test ${name} ... ${excuse(output)}`);
    } else {
        failed += 1;
        console.log(`test ${name} ... FAILED\n${output}\n${error}\n`);
    }
}
console.log(`${passed} passed, ${failed} failed, ${skipped} skipped`);
process.exitCode = failed > 0 || passed === 0 ? 1 : 0;
