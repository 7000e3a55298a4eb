import subprocess

import pytest

from scorewire.web.bundle import bundle
from tests.support.needs import program

MODULES = {
    "js/main.js": """
import { count, raise as more } from "./deep/counter.js";
import * as all from "./again.js";
import {
  Box,
  renamed,
} from "./box.js";
const own = "main";
more();
console.log(count, own, Object.keys(all).sort(), all.home, new Box().own, renamed);
""",
    "js/deep/counter.js": """
console.log("runs once, and first");
export let count = 0;
export const raise = () => count++;
export const home = import.meta.url;
""",
    "js/again.js": """
import { home } from "./deep/counter.js";
export { home } from "./deep/counter.js";
export async function* later() {}
""",
    "js/box.js": """
const own = "box";
export class Box { own = own; }
export const { first: renamed, second } = { first: 1, second: 2 }; // No line break follows.""",
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_bundle_does_what_its_modules_do(tmp_path, line_end):
    joined = bundle("js/main.js", lambda path: MODULES[path].replace("\n", line_end), "../")
    for path, text in (MODULES | {"v1/all.js": joined, "package.json": '{"type": "module"}'}).items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    apart, together = (
        subprocess.check_output([program("node", package="nodejs"), tmp_path / entry], text=True)
        for entry in ("js/main.js", "v1/all.js")
    )
    assert together == apart and "1 main" in apart


@pytest.mark.parametrize(
    ("other", "complaint"),
    [
        ("export default 1;", "b.js has a form that cannot be bundled: export default"),
        ("export const y = 1, x = 2;", "a.js cannot take x from b.js"),
        ('import { z } from "./a.js";', "a.js imports itself"),
        ("export let x = 1;\nexport let z = 1;", "both export a variable z"),
    ],
)
def test_what_would_run_differently_is_refused(other, complaint):
    modules = {"a.js": 'import { x } from "./b.js";\nexport let z = x;', "b.js": other}
    with pytest.raises(ValueError, match=complaint):
        bundle("a.js", modules.__getitem__, "")
