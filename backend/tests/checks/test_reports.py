from xml.etree import ElementTree

from markdown_it import MarkdownIt

AWKWARD = "a|b <img src=x> [c](d) *e* `f` _g_ ~~h~~ &amp; \\ ]]> \uffff\x1b\n# i"


def test_users_text_stays_text_in_both_reports(night, check):
    night(100, "<b>base</b>", config=AWKWARD)
    report = check(night(80, config=AWKWARD), against="<b>base</b>")

    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(report["markdown"])
    lines = [block.children for block in blocks if block.type == "inline"]
    assert [token.content for line in lines for token in line if token.type != "text"] == [report["batch"]]
    texts = ["".join(token.content for token in line) for line in lines]
    assert report["sentence"] in texts
    assert "a|b <img src=x> [c](d) *e* `f` _g_ ~~h~~ &amp; \\ ]]> # i, 4k" in texts

    [test] = ElementTree.fromstring(report["junit"].encode()).iter("testcase")
    assert test.get("name") == AWKWARD.replace("\uffff\x1b", "\ufffd\ufffd") + ", 4k"


def test_junit_is_green_only_for_a_pass(night, check):
    def totals(batch, **changes):
        root = ElementTree.fromstring(check(batch, **changes)["junit"].encode())
        kinds = [one.get("type") for one in root.iter() if one.tag in ("failure", "error")]
        assert int(root.get("failures")) + int(root.get("errors")) == len(kinds)
        return int(root.get("tests")), kinds

    night(100, "base")
    assert totals(night(101)) == (1, [])
    assert totals(night(80)) == (1, ["regressed"])
    assert totals(night(96)) == (1, ["undecided"])
    assert totals(night(101, batch=night(101), run={"status": "cancelled"})) == (2, ["cancelled"])
    assert "nothing_to_compare" in totals(night(101), metrics=["bandwidth"])[1]
