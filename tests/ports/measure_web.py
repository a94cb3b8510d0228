"""Prints the time to the first picture of build/web, and the work in each frame while a toy scene is stepped."""

import statistics

from browser import Tab, served

# Adds up the time that the page spends in timers, frames and keys between one frame and the next.
CLOCK = """
let busy = 0;
window.frames_ms = [];
const timed = call => function(...values) {
  const start = performance.now();
  try { return (call.handleEvent ?? call).apply(call.handleEvent ? call : this, values); }
  finally { busy += performance.now() - start; }
};
const frame = requestAnimationFrame.bind(window);
for (const name of ['setTimeout', 'requestAnimationFrame']) {
  const plain = window[name].bind(window);
  window[name] = (call, ...rest) => plain(timed(call), ...rest);
}
const listen = EventTarget.prototype.addEventListener;
EventTarget.prototype.addEventListener = function(kind, call, ...rest) {
  return listen.call(this, kind, kind === 'keydown' ? timed(call) : call, ...rest);
};
(function tick() {
  if (busy > 0.5) frames_ms.push(busy);
  busy = 0;
  frame(tick);
})();
"""


def main() -> None:
    with served() as (browser, address):
        for width, height in (1024, 768), (1920, 1080):
            starts, frames = [], []
            for example in "black-cat", "two-heads", "pooling":
                with browser.new_context(viewport={"width": width, "height": height}) as context:
                    context.add_init_script(CLOCK)
                    tab = Tab(context, f"{address}#example={example}")
                    starts.append(tab.page.evaluate("performance.getEntriesByName('first picture')[0].startTime"))
                    tab.wait(2)
                    tab.page.evaluate("frames_ms = []")
                    for _ in range(12):
                        tab.press("ArrowRight")
                        tab.wait(0.4)
                    frames += tab.page.evaluate("frames_ms")
            late = sum(frame > 16 for frame in frames) / len(frames)
            print(
                f"{width} × {height}: first picture {statistics.median(starts):.0f} ms; of {len(frames)} frames,"
                f" median {statistics.median(frames):.1f} ms, 95% within {statistics.quantiles(frames, n=20)[-1]:.1f} ms,"
                f" {late:.0%} over 16 ms"
            )


if __name__ == "__main__":
    main()
