"""Naming an entry by a part of its id, and what a correction needs not repeat."""

from memory_support import entry_file, found, save, titles


def write_notes(store, *ids):
    for id in ids:
        store.write({f"notes/{id}.md": entry_file("Text.", id=id, type="note", title=f"Note {id}")})


def test_a_unique_start_or_end_names_an_entry(project, store):
    first, second = "20260101T114951-ann-6217577c", "20260101T114958-ann-12303510"
    write_notes(store, first, second, f"{second}-more")

    for name, id in [("20260101T114951", first), ("6217577c", first), (second, second)]:
        assert project.json("memory", "show", name)["id"] == id
    assert "8 or more" in project.run("memory", "show", "217577c", code=1).stderr
    assert "no entry" in project.run("memory", "show", "114951-ann", code=1).stderr

    refusal = project.run("memory", "delete", "20260101", code=1).stderr
    assert first in refusal
    assert second in refusal
    assert len(titles(found(project))) == 3


def test_lists_show_the_end_of_an_id(project, mcp):
    id = save(mcp, "Pool size")
    assert project.run("memory", "search", "pool").stdout.startswith(f"{id[-8:]}  Pool size\n")


def test_the_whole_id_of_a_successor_is_stored(project, mcp):
    first = save(mcp, "Pool size is one")
    reply = mcp("memory_save", title="Pool size is two", body="Text.", supersedes=first[-8:])
    second = reply["id"]
    assert reply["similar"] == []
    assert mcp("memory_get", id=second[-8:])["kind"] == "note"
    assert mcp("memory_get", id=first)["superseded_by"] == second

    third = save(mcp, "No pool")
    assert mcp("memory_update", id=second[-8:], superseded_by=third[-8:])["id"] == second
    assert mcp("memory_get", id=second)["superseded_by"] == third
    itself = project.run("memory", "retire", third, "--superseded-by", third[-8:], code=2)
    assert "another entry" in itself.stderr


def test_a_correction_inherits_tags_unless_they_are_personal(join):
    ann = join("Ann")

    def tags_after_correcting(title, old_options, new_options=()):
        old = ann("save", title, "--tag", "db", *old_options)["id"]
        new = ann("save", title, "Corrected.", "--supersedes", old, *new_options)["id"]
        return ann("show", new)["tags"]

    assert tags_after_correcting("One", []) == ["db"]
    assert tags_after_correcting("Two", [], ["--tag", "web"]) == ["web"]
    assert tags_after_correcting("Three", ["--scope", "personal"], ["--scope", "team"]) == []
