use crate::finding::Finding;
use crate::model::Document;
use crate::read::compact;

fn read(text: &str) -> (Document, Vec<Finding>) {
    let mut findings = Vec::new();
    let document = super::read(text, 0, "lamp-duty", &mut findings);
    (document, findings)
}

fn clean(text: &str) -> Document {
    let (document, findings) = read(text);
    assert_eq!(findings, [], "{text}");
    document
}

/// `rows` is a compact file without its header, with `¦` for TAB.
fn assert_means(outline: &str, rows: &str) {
    let mut findings = Vec::new();
    let expected = compact::read(
        &format!("OQF1\n{}", rows.replace('¦', "\t")),
        0,
        &mut findings,
    );
    assert_eq!(findings, []);
    assert_eq!(clean(outline), expected);
}

const SHORT: &str = "\
light  start step          complete: collect oil 2
watch  unlock: step.light  complete: var.time.isNight  outcome: safe
";

#[test]
fn a_list_of_steps_is_a_quest_named_after_its_file() {
    let rows = "Q¦lamp_duty¦1¦¦¦¦lamp_duty
S¦light¦s¦¦¦collect oil 2¦¦¦¦¦¦¦light
S¦watch¦¦step.light¦¦var.time.isNight¦¦safe¦¦¦¦¦watch";
    assert_means(SHORT, rows);
}

#[test]
fn every_cell_has_its_compact_meaning() {
    let outline = r#"
actor keeper  name: "Maren"
quest q  repeat  essential withdraw
    version: 3 title: "A \"b\" # c" summary: "One"
        "two"
    tags: coast,
        side
    unlock: flag.a cooldown: day expire: P1D clock: play was: p, o allow: dead-end, softlock
param n  type: number  constraint: 1..5  x-a.b: -2.5
s  optional start step repeat  # comment
    activate: (flag.a  # comment
        or flag.b)
    complete: talk keeper hi#yes
        and var.x == "optional title: #"
    fail: kill rat $n  deadline: PT1M  outcome: lost failed "Lost"  rewards: r
    dialogue: hi#yes  location: pier  actors: pilot, keeper  journal:"J"
reward r  gives: event bell 2  outcome: lost  payload: {a = "x", b = true}  shared
"#;
    let rows = r#"A¦keeper|Maren¦pilot
L¦pier
T¦coast¦side
Q¦q¦3¦r¦0,1¦flag.a¦A "b" # c¦One two¦day¦P1D
X¦oqf¦essential¦true
X¦oqf¦withdraw¦true
X¦oqf¦clock¦play
X¦oqf¦was¦p o
X¦oqf¦allow¦dead-end softlock
P¦n¦number¦1..5
X¦a¦b¦-2.5
R¦r¦event¦bell¦2¦lost¦a=x;b=true
X¦oqf¦shared¦true
S¦s¦sor¦¦flag.a or flag.b¦talk keeper hi#yes and var.x == "optional title: #"¦kill rat $n¦!lost|Lost¦0¦oqf:hi#yes¦0¦1,0¦s¦J¦PT1M"#;
    assert_means(outline, rows);
}

#[test]
fn blanks_and_line_ends_mean_nothing() {
    for (from, to) in [
        (" ", "\t"),
        (" ", "  "),
        ("\n", " \t\r\n \n"),
        ("\n", "\r"),
        ("  ", "\n "),
    ] {
        assert_eq!(clean(&SHORT.replace(from, to)), clean(SHORT), "{to:?}");
    }
}

#[test]
fn keywords_can_be_step_ids() {
    let text = "reward  unlock: step.item\nitem  start step\nstep optional\nstart  start step\n\
                step quest  repeat\nstep  start step\ntag";
    let document = clean(text);
    let ids: Vec<_> = document.quests[0]
        .steps
        .iter()
        .map(|s| s.id.as_str())
        .collect();
    assert_eq!(
        ids,
        [
            "reward", "item", "optional", "start", "quest", "step", "tag"
        ]
    );
}

#[test]
fn a_mark_may_follow_a_value_that_cannot_hold_it() {
    for cell in [
        "unlock: step.b",
        "complete: collect ore",
        "complete: reach start",
        "actors: x",
    ] {
        let document = clean(&format!("a  {cell}  optional"));
        assert_eq!(document, clean(&format!("a  optional  {cell}")));
    }
}

#[test]
fn the_examples_in_the_manual_read() {
    let manual = include_str!("../../../../docs/outline.md");
    let examples: Vec<_> = manual.split("```text\n").skip(1).collect();
    let (_grammar, examples) = examples.split_last().unwrap();
    assert_eq!(examples.len(), 3);
    for example in examples {
        clean(example.split("```").next().unwrap());
    }
}

/// The text, the words underlined, and something that the error says.
#[rustfmt::skip]
const MISTAKES: &[(&str, &str, &str)] = &[
    ("a  unlock: step.b  complte: collect x", "complte:", "`complete:`"),
    ("a  unlock: step.b  complte:collect x", "complte:collect", "`complete:`"),
    ("a  title: \"A\"  Outcome: x", "Outcome:", "`outcome:`"),
    ("a  unlock: step.b  outcome x", "outcome", "needs a colon"),
    ("a  unlock: step.b  optinal", "optinal", "`optional`"),
    ("a  complete: collect ore optinal", "optinal", "`optional`"),
    ("a  complete: talk bob optinal", "optinal", "`optional`"),
    ("a  complete: talk bob optional", "optional", "backticks"),
    ("a  complete: talk bob outcom:won", "outcom:won", "`outcome:`"),
    ("a  complete: custom spawn location:pier", "location:", "backticks"),
    ("a  complete: custom rite outcome won", "outcome", "`outcome:`"),
    ("a  complete: custom rite strat step", "strat", "`start step`"),
    ("a  complete: talk bob\n  hello", "hello", "first column"),
    ("a  complete: gather fish 5", "gather", "`collect`"),
    ("a  unlock: step.b\n  and stp.c", "stp", "`step`"),
    ("a  unlock:  outcome: x", "unlock:", "expected a condition"),
    ("a  start", "start", "`start step`"),
    ("a  optional: true", "optional:", "takes no value"),
    ("a  objective: kill rat", "objective:", "`complete:`"),
    ("a  cooldown: day", "cooldown:", "`quest`"),
    ("a  title: Part 1: the end  outcome: x", "Part 1: the end", "write \"Part 1: the end\""),
    ("a  title: “Hi”", "“Hi”", "curly"),
    ("a  title: \"Hi", "\"Hi", "never closed"),
    ("a  title: \"Say \"hi\" now\"", "\"", "inside a text"),
    ("a  title: \"C:\\dir\"", "\\d", "unknown escape"),
    ("a  outcome: !lost", "!", "NAME failed"),
    ("a  outcome: won# yes", "#", "space before"),
    ("a  actors: bob sue", "sue", "commas"),
    ("a  actors: bob, optional", ",", "remove the comma"),
    ("a  unlock: step.b\n  unlock: step.c", "unlock", "twice"),
    ("a  allow: deadend", "deadend", "`dead-end`"),
    ("a  x-ed.pos: {x: 1, y: 2}", "{", "a map looks like"),
    ("a  x-Ed.pos: 1", "x-Ed.pos", "extension key"),
    ("a\u{a0}start step", "\u{a0}", "no-break space"),
    ("a  title:\u{a0}\"A\"", "\u{a0}", "no-break space"),
    ("a  deadline: 10 minutes", "10 minutes", "`PT10M`"),
    ("a  unlock: true\n  b  unlock: true", "b", "first column"),
    ("a\nunlock: step.b", "unlock:", "indent"),
    ("a\noptional", "optional", "indent"),
    ("  a  start step", "a", "indented"),
    ("a\nquest q\nb", "a", "no quest"),
    ("qeust q\n  version: 1\na", "qeust", "`quest`"),
    ("quest: q\na", "quest:", "without the colon"),
    ("reward optional", "reward optional", "`step reward  optional`"),
    ("reward r", "r", "what it gives"),
    ("reward r  gives: xp 50", "50", "xp main 50"),
    ("reward r  gives: xp xp 1,000", ",", "no commas"),
    ("param n  type: numbr", "numbr", "`number`"),
];

#[test]
fn each_mistake_gets_one_error_that_names_it() {
    let mut wrong = Vec::new();
    for &(text, underlined, says) in MISTAKES {
        let (document, findings) = read(text);
        let is_right = matches!(&findings[..], [finding] if {
            let span = finding.labels[0].span;
            let all = [&finding.message, finding.help.as_ref().unwrap(), &finding.notes.concat()];
            text[span.start as usize..span.end as usize] == *underlined
                && all.iter().any(|words| words.contains(says))
        });
        if !(is_right && document.quests[0].damaged) {
            wrong.push(format!("{text}\n{findings:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn an_error_costs_only_its_cell() {
    let (document, findings) =
        read("quest p\na  titel: \"A\"  outcome: won\nb  unlock: ?\nquest q\nc");
    assert_eq!(findings.len(), 2);
    let [p, q] = &document.quests[..] else {
        panic!("two quests")
    };
    assert!(p.damaged && !q.damaged);
    assert_eq!(p.steps.len(), 2);
    assert_eq!(p.steps[0].outcome.as_ref().unwrap().name.value, "won");
}

#[test]
fn a_file_with_no_record_is_an_error_unless_it_says_so() {
    assert_eq!(read("# nothing\n").1.len(), 1);
    assert_eq!(read("outline 2").1.len(), 1);
    assert_eq!(clean("outline 1"), Document::default());
}

#[test]
fn no_stretch_of_a_mistake_panics() {
    for (text, ..) in MISTAKES {
        for (cut, _) in text.char_indices() {
            for text in [&text[..cut], &text[cut..]] {
                for label in read(text).1.iter().flat_map(|finding| &finding.labels) {
                    assert!(
                        text.get(label.span.start as usize..label.span.end as usize)
                            .is_some()
                    );
                }
            }
        }
    }
}
