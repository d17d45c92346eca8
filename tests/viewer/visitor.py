"""Someone at a browser, who works an exported page and reads what it has drawn."""

import functools

import numpy as np

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
READY = "#player[data-mode=ready] #view .world[transform]"
SKY = {"x": 12, "y": 12}  # a place in the view where there is no creature to take hold of

_LINKS = """(name) => {
    const world = document.querySelector("#view .world");
    const figure = [...world.children].find((each) => !name || each.dataset.name === name);
    const toWorld = world.getScreenCTM().inverse();
    return Object.fromEntries([...figure.querySelectorAll("[data-role=link]")].map((link) => {
        const { a, b, e, f } = toWorld.multiply(link.getScreenCTM());
        const box = link.getBBox();
        return [link.dataset.link, [e, f, Math.atan2(b, a) * 180 / Math.PI, box.width, box.height]];
    }));
}"""
_IN_VIEW = """() => {
    const view = document.querySelector("#view").getBoundingClientRect();
    return [...document.querySelectorAll("#view [data-role=link]")].every((link) =>
        [...Array(30).keys()].every((step) => {
            const point = link.getPointAtLength((step / 30) * link.getTotalLength());
            const { x, y } = point.matrixTransform(link.getScreenCTM());
            return view.left < x && x < view.right && view.top < y && y < view.bottom;
        }));
}"""
_WAIT_FOR = """async (selector) => {
    const deadline = performance.now() + 30000;
    while (!document.querySelector(selector)) {
        if (performance.now() > deadline) throw new Error(`${selector} never came`);
        await new Promise(requestAnimationFrame);
    }
}"""

# The page's frames then come only from `runFor`, so a test is the same on any machine.
_STOP_CLOCK = """async () => {
    let [now, waiting] = [performance.now(), null];
    window.realFrame = requestAnimationFrame.bind(window);
    window.requestAnimationFrame = (callback) => (waiting = callback);
    while (!waiting) await new Promise(realFrame);
    waiting(now);
    window.runFor = ([seconds, frames]) => {
        for (let frame = 0; frame < frames; frame++) waiting((now += (1000 * seconds) / frames));
    };
}"""


class Visitor:
    def __init__(self, page, path, paused=True, ready=READY):
        """The page begins paused for those who ask for reduced motion."""
        self.page, self.address, self.errors, self.requests = page, path.as_uri(), [], []
        self._listeners = {
            "console": lambda message: self.errors.append(message.text),
            "pageerror": lambda error: self.errors.append(error.stack),
            "dialog": lambda dialog: self.errors.append(dialog.message),
            "request": lambda request: self.requests.append(request.url),
        }
        for event, listener in self._listeners.items():
            page.on(event, listener)
        page.emulate_media(reduced_motion="reduce" if paused else "no-preference")
        page.goto(self.address)
        page.evaluate(_WAIT_FOR, ready)

    def leave(self):
        """The page must have logged no error, and asked for nothing but itself."""
        self.page.title()  # its events come before the answer
        for event, listener in self._listeners.items():
            self.page.remove_listener(event, listener)
        assert self.errors == [] and self.requests == [self.address]

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    @property
    def time(self):
        return float(self.page.evaluate("document.getElementById('time').value"))

    @property
    def scale(self):
        """Pixels to the metre."""
        return self.page.evaluate("document.querySelector('#view .world').getScreenCTM().a")

    def seek(self, time):
        self.slide("#time", time)

    def links(self, order, racer=None):
        """For each link as the browser has laid it out: x, y, angle, width and height."""
        drawn = self.page.evaluate(_LINKS, racer)
        return np.array([drawn[name] for name in order])

    def body_is_in_view(self):
        return self.page.evaluate(_IN_VIEW)

    def wait_for_frames(self, count=3):
        frame = "new Promise(window.realFrame ?? requestAnimationFrame)"
        wait = f"async (n) => {{ while (n--) await {frame}; }}"
        self.page.evaluate(wait, count)

    def stop_the_clock(self):
        self.page.evaluate(_STOP_CLOCK)
        return self

    def run_for(self, seconds, frames=None):
        """Let time pass on a stopped clock, at 20 frames a second unless told how many."""
        self.wait_for_frames(1)  # the browser hands over a pointer's moves with its next frame
        self.page.evaluate("(span) => runFor(span)", [seconds, frames or round(20 * seconds)])

    def centre_of(self, selector):
        box = self[selector].bounding_box()
        return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])

    def reading(self, name):
        """The number over this name, in the corner of the view."""
        words = self["#readings div"].filter(has_text=name).locator("dd").inner_text()
        return float(words.split()[0].replace("−", "-"))

    def slide(self, slider, value):
        """As a drag of a slider does."""
        drag = "(bar, value) => { bar.value = value; bar.dispatchEvent(new Event('input')); }"
        self.page.eval_on_selector(slider, drag, value)

    def fingers(self, kind, *places):
        """Real touches start, move or end. `places` are those of all the fingers that are down."""
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
        self._devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def lift_finger(self, finger, place):
        point = {"x": place[0], "y": place[1], "id": finger}
        event = {"type": "touchEnd", "touchPoints": [point]}
        self._devtools.send("Input.dispatchTouchEvent", event)

    @functools.cached_property
    def _devtools(self):
        return self.page.context.new_cdp_session(self.page)

    def touch(self, *moments):
        """Real touches: each moment lists where the fingers are. Then they lift."""
        kinds = ["touchStart", *["touchMove"] * (len(moments) - 1), "touchEnd"]
        for kind, fingers in zip(kinds, [*moments, []], strict=True):
            self.fingers(kind, *fingers)
        self.wait_for_frames()

    def overflows(self):
        return (
            self["html"].evaluate("(root) => root.scrollWidth") > self.page.viewport_size["width"]
        )
