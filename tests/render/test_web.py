import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tests.render.samples import SAMPLES

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PROBE = """<script>addEventListener("load", () => {
  const frames = [...document.querySelectorAll("iframe")].map(frame => frame.contentDocument);
  document.title = JSON.stringify(frames.map(page => ({
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    unset: [...page.querySelectorAll("math")].filter(m => !m.getBoundingClientRect().width).length,
    scripts: page.scripts.length,
    folds: [...page.querySelectorAll("details")].every(d => (d.firstChild.click(), !d.open)),
  })));
});</script>"""


@pytest.mark.parametrize("name", SAMPLES)
def test_html_is_well_formed_and_offline(name):
    page = SAMPLES[name]().render("html", fragment=True, lang="zh")
    article = ElementTree.fromstring(page.partition("</style>")[2].replace("&emsp;", " ").replace(" open>", ">"))
    assert not {element.tag for element in article.iter()} & {"script", "img", "link", "a", "merror"}
    assert not any("\\" in "".join(math.itertext()) for math in article.iter("math"))


@pytest.mark.parametrize("name", SAMPLES)
def test_markdown_keeps_text_as_text(name):
    text = SAMPLES[name]().render("markdown", lang="zh")
    html = MarkdownIt().enable("table").render(text)
    assert set(re.findall(r"<(\w+)", html)) <= set("h1 h2 h3 p pre code table thead tbody tr th td hr ul li br".split())
    assert not re.search(r"[^ -~\n]\$`|`\$[^ -~\n]|operatorname", text)


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_pages_fit_a_phone_in_a_real_browser(tmp_path):
    names = ["lesson", "eight points", "large", "awkward names", "check", "marks"]
    for count, name in enumerate(names):
        SAMPLES[name]().save(tmp_path / f"{count}.html", lang="zh" if count % 2 else "en")
    frames = "".join(f'<iframe width="360" src="{count}.html"></iframe>' for count in range(len(names)))
    (tmp_path / "probe.html").write_text(frames + PROBE)
    flags = "headless disable-gpu no-first-run disable-background-networking disable-component-update disable-sync"
    flags += " allow-file-access-from-files dump-dom" + " no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [CHROMIUM, *(f"--{flag}" for flag in flags.split()), f"--user-data-dir={tmp_path / 'profile'}"]
    page = subprocess.run(
        [*command, (tmp_path / "probe.html").as_uri()], capture_output=True, text=True, timeout=90
    ).stdout
    found = json.loads(re.search("<title>(.*)</title>", page)[1])
    assert found == [{"overflow": 0, "unset": 0, "scripts": 0, "folds": True}] * len(names)
