"""Someone at a browser, who works an exported page and reads what it has drawn."""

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


class Visitor:
    def __init__(self, browser, path, phone=False, paused=True, ready="#view .world[transform]"):
        """The page begins paused for those who ask for reduced motion."""
        motion = "reduce" if paused else "no-preference"
        context = browser.new_context(reduced_motion=motion, **(PHONE if phone else DESKTOP))
        self.page, self.address = context.new_page(), path.as_uri()
        self.errors, self.requests = [], []
        self.page.on("console", lambda message: self.errors.append(message.text))
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("dialog", lambda dialog: self.errors.append(dialog.message))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(self.address)
        self.page.wait_for_selector(ready, state="attached")

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    @property
    def time(self):
        return float(self["#time"].input_value())

    @property
    def scale(self):
        """Pixels to the metre."""
        return self["#view .world"].evaluate("(world) => world.getScreenCTM().a")

    def seek(self, time):
        """As a drag of the slider does."""
        drag = "(bar, time) => { bar.value = time; bar.dispatchEvent(new Event('input')); }"
        self["#time"].evaluate(drag, time)

    def links(self, order, racer=None):
        """For each link as the browser has laid it out: x, y, angle, width and height."""
        drawn = self.page.evaluate(_LINKS, racer)
        return np.array([drawn[name] for name in order])

    def body_is_in_view(self):
        return self.page.evaluate(_IN_VIEW)

    def wait_for_frames(self, count=3):
        wait = "async (n) => { while (n--) await new Promise(requestAnimationFrame); }"
        self.page.evaluate(wait, count)

    def touch(self, *moments):
        """Real touches: each moment lists where the fingers are. Then they lift."""
        session = self.page.context.new_cdp_session(self.page)
        kinds = ["touchStart", *["touchMove"] * (len(moments) - 1), "touchEnd"]
        for kind, fingers in zip(kinds, [*moments, []], strict=True):
            points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(fingers)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        self.wait_for_frames()

    def overflows(self):
        return (
            self["html"].evaluate("(root) => root.scrollWidth") > self.page.viewport_size["width"]
        )
