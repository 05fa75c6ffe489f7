// Times what the page does, from Chromium's own trace. Processor time is used, not the clock's, as
// it leaves out the wait for the next frame and the load on the machine.
const CATEGORIES = ["blink.user_timing", "disabled-by-default-devtools.timeline"];

/**
 * Runs `script`, which calls `measure(action)` for each thing to be timed. For each, returns the
 * milliseconds of `work` by the page and the worker up to the finished paint, and the page's
 * `longest` task.
 */
export async function traced(browser, { page }, script) {
  await browser.startTracing(page, { categories: CATEGORIES });
  await script(async (action) => {
    await page.evaluate(() => performance.mark("from"));
    await action();
    await page.evaluate(painted);
  });
  const { traceEvents } = JSON.parse(await browser.stopTracing());

  const marks = (name) =>
    traceEvents.filter((event) => event.name === name).sort((a, b) => a.ts - b.ts);
  const [starts, ends] = [marks("from"), marks("to")];
  const workers = traceEvents.filter((event) => event.args?.name === "DedicatedWorker thread");
  const { pid, tid } = starts[0];
  const threads = new Set([tid, ...workers.map((worker) => worker.tid)]);
  const tasks = traceEvents.filter(
    (event) => event.name === "RunTask" && event.pid === pid && threads.has(event.tid),
  );
  return starts.map((start, index) => {
    const inside = tasks.filter(({ ts }) => start.ts < ts && ts < ends[index].ts);
    const time = ({ tdur = 0 }) => tdur / 1000;
    return {
      work: inside.reduce((sum, task) => sum + time(task), 0),
      longest: Math.max(0, ...inside.filter((task) => task.tid === tid).map(time)),
    };
  });
}

async function painted() {
  const frame = () => new Promise(requestAnimationFrame);
  do await frame();
  while (document.querySelector("body:not([data-status=idle]), [aria-busy=true]"));
  await new Promise((resolve) => setTimeout(resolve));
  performance.mark("to");
}
