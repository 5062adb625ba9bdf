//! An import that would change how a script plays needs `--lossy`.

use crate::Folder;

#[test]
fn a_loss_that_changes_play_writes_nothing() {
    for (name, script, lines) in [
        (
            "s.ink",
            "Hi\nYou owe {debt}.\n~ debt = debt + 1",
            "lines 2, 3",
        ),
        (
            "s.ink",
            "A bell rings. <- crowd\n== crowd\nMurmurs.",
            "line 1",
        ),
        ("s.ink", "Hi\n* Listen <- crowd", "line 2"),
        ("s.ink", "VAR lit = true\nHi\n+ {lit} [Read]", "line 1"),
        ("s.ink", "Hi\n-> hall\n== hall\nBye", "line 2"),
        ("s.ink", "Hi\n+ (a) [A]\n+ {a > 1} [B]", "line 3"),
        ("s.ink", "== k\nHi\n+ {k.gone} [B]", "line 3"),
        ("s.ink", "Hi\n+ (a)\n  {a} B", "line 2"),
        ("s.yarn", "title: t\n---\nHi\n<<wait 2>>\n===", "line 4"),
        ("s.yarn", "title: t\nwhen: $late\n---\nHi\n===", "line 2"),
    ] {
        let folder = Folder::with(&[(name, script), ("out.oqd", "old")]);
        let import = format!("import {name} --to oqd");
        let refused = folder.run(&import);
        assert_eq!((refused.code, &*refused.stdout), (1, ""), "{script}");
        assert!(refused.stderr.contains("`--lossy`"), "{}", refused.stderr);
        folder.fails(&format!("{import} --out out.oqd"), &format!("of {lines};"));
        assert_eq!(folder.read("out.oqd"), "old");

        let forced = folder.ok(&format!("{import} --out out.oqd --lossy"));
        assert!(refused.stderr.starts_with(&forced.stderr) && !forced.stderr.is_empty());
        assert!(folder.read("out.oqd").starts_with("OQD1"));
    }
}

#[test]
fn what_no_player_would_notice_is_only_reported() {
    for (name, script) in [
        ("s.ink", "TODO: polish\nHi # mood"),
        ("s.ink", "VAR met = false\nHi\n~ met = true"),
        ("s.ink", "-> hall\n== hall\nHi"),
        ("s.yarn", "title: t\nposition: 1,2\n---\nHi #line:a\n==="),
    ] {
        let run = Folder::with(&[(name, script)]).ok(&format!("import {name} --to oqd"));
        assert!(
            run.stdout.contains("Hi") && !run.stderr.is_empty(),
            "{script}"
        );
    }
}
