// Times what the page does, from Chromium's own trace. Processor time is used, not the clock's, as
// it leaves out the wait for the next frame and the load on the machine.
const CATEGORIES = ["blink.user_timing", "disabled-by-default-devtools.timeline"];

/**
 * Runs `script`, which calls `measure(action, input)` for each thing to be timed. For each, returns the
 * milliseconds of `work` by the page and the worker up to the finished paint, the page's
 * `longest` task, and its longest `after` that paint. `seen` is the work up to the first frame, which
 * lacks only what is out of sight, and `later` the work from that paint to the next input.
 */
export async function traced(browser, { page }, script) {
  await browser.startTracing(page, { categories: CATEGORIES });
  await script((action, input) => measured(page, action, input));
  const { traceEvents } = JSON.parse(await browser.stopTracing());

  const marks = (name) =>
    traceEvents.filter((event) => event.name === name).sort((a, b) => a.ts - b.ts);
  const [starts, sights, ends] = [marks("from"), marks("seen"), marks("to")];
  const workers = traceEvents.filter((event) => event.args?.name === "DedicatedWorker thread");
  const { pid, tid } = starts[0];
  const threads = new Set([tid, ...workers.map((worker) => worker.tid)]);
  const tasks = traceEvents.filter(
    (event) => event.name === "RunTask" && event.pid === pid && threads.has(event.tid),
  );
  const time = ({ tdur = 0 }) => tdur / 1000;
  return starts.map((start, index) => {
    const between = (from, to) => tasks.filter(({ ts, dur }) => from < ts + dur && ts + dur < to);
    const inside = between(start.ts, ends[index].ts);
    const longest = (some) => Math.max(0, ...some.filter((task) => task.tid === tid).map(time));
    const later = between(ends[index].ts, starts[index + 1]?.ts ?? 0);
    const total = (some) => some.reduce((sum, task) => sum + time(task), 0);
    return {
      work: total(inside),
      seen: total(between(start.ts, sights[index].ts)),
      later: total(later),
      longest: longest(inside),
      after: longest(later),
    };
  });
}

/**
 * In the page. Marks the input, and the end of the first frame that has all of its answer. It asks
 * for no other frame and polls nothing, as that would be timed too.
 */
async function watch(input) {
  if (input) {
    await new Promise((resolve) => addEventListener(input, resolve, { capture: true, once: true }));
    performance.mark("from");
  }
  const task = () => new Promise((resolve) => setTimeout(resolve));
  await task();
  const { body } = document;
  const isIdle = () => body.dataset.status === "idle";
  const isWhole = () => isIdle() && body.querySelector(".canvas").ariaBusy !== "true";
  const frameWhen = async (isDue) => {
    while (!isDue()) {
      await new Promise((resolve) => {
        const observer = new MutationObserver(() => resolve(observer.disconnect()));
        observer.observe(body, { subtree: true, attributeFilter: ["data-status", "aria-busy"] });
      });
    }
    await new Promise(requestAnimationFrame);
    const wasWhole = isWhole();
    await task();
    return wasWhole;
  };
  const wasWhole = await frameWhen(isIdle);
  performance.mark("seen");
  if (!wasWhole) await frameWhen(isWhole);
  performance.mark("to");
  console.debug("painted");
}

/** Without the type of the `input` event that `action` causes, the time starts before `action`. */
export async function measured(page, action, input) {
  const painted = page.waitForEvent("console", (message) => message.text() === "painted");
  await page.evaluate(input ? `void (${watch})("${input}")` : 'void performance.mark("from")');
  await action();
  if (!input) await page.evaluate(watch);
  await painted;
}
