//! Random patches: the same sample twice, with a few edits between.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::tales;
use crate::arbitrary::{Dice, Sample};

/// Each id that a patch may rename, and what it becomes.
const RENAMES: [(&str, &str); 4] = [
    ("q0", "renamed"),
    ("s0", "first"),
    ("end0", "fin"),
    ("f", "h"),
];
const COUNTER: &str = "counter xp.c  max: 3\n";

pub struct Patch {
    pub old: Sample,
    pub new: Sample,
    renames: Vec<(&'static str, &'static str)>,
}

struct Editor<'e> {
    rng: &'e mut Rng,
    sample: &'e mut Sample,
    added: usize,
}

fn replace_word(text: &str, from: &str, to: &str) -> String {
    let is_break = |it: char| !it.is_alphanumeric() && it != '_';
    let rename = |part: &str| {
        let word = part.trim_end_matches(is_break);
        format!(
            "{}{}",
            if word == from { to } else { word },
            &part[word.len()..]
        )
    };
    text.split_inclusive(is_break).map(rename).collect()
}

impl Patch {
    pub fn roll(seed: u64) -> Self {
        let mut rng = Rng::with_seed(!seed);
        let (is_tale, has_world, abandons) = (rng.u8(..5) < 2, rng.u8(..4) == 0, rng.u8(..20) == 0);
        let [mut old, mut new] = [(); 2].map(|()| {
            let rng = &mut Rng::with_seed(seed);
            let mut sample = if is_tale {
                tales::roll(rng)
            } else {
                Dice::roll(seed)
            };
            // Edits go by lines, so each cell of a step gets its own.
            let spread = |line: &str| {
                if line.starts_with('s') {
                    line.replace("  ", "\n    ") + "\n"
                } else {
                    format!("{line}\n")
                }
            };
            sample.quests = sample
                .quests
                .iter()
                .map(|it| it.lines().map(spread).collect())
                .collect();
            let mut editor = Editor {
                rng,
                sample: &mut sample,
                added: 0,
            };
            (0..if has_world { 3 } else { 0 }).for_each(|_| editor.world());
            sample
        });
        // An edit may tell apart heights of a counter that the sample did not.
        [&mut old, &mut new]
            .into_iter()
            .flat_map(|it| &mut it.counters)
            .for_each(|it| it.levels_off = false);
        let mut editor = Editor {
            rng: &mut rng,
            sample: &mut new,
            added: 0,
        };
        for _ in 0..editor.rng.u8(1..=3) {
            let before = editor.sample.source();
            (0..20).any(|_| {
                editor.edit(is_tale);
                editor.sample.source() != before
            });
        }
        // The old game could do whatever the new one hears of, and kept the same time.
        old.inputs.extend(
            new.inputs
                .iter()
                .filter(|it| !it.contains("added"))
                .cloned(),
        );
        (old.timed, old.weekly, old.on_play_clock) = (new.timed, new.weekly, new.on_play_clock);
        let renames = Vec::from_iter(RENAMES.into_iter().filter(|_| rng.u8(..10) == 0));
        for sample in [&mut old, &mut new] {
            settle(sample, abandons || sample.abandons);
        }
        for &(from, to) in &renames {
            rename(&mut new, from, to, rng.u8(..4) > 0 || from != "f");
        }
        Self { old, new, renames }
    }

    /// An id or a line of the old pack, in the new one.
    pub fn renamed(&self, text: &str) -> String {
        self.renames
            .iter()
            .fold(text.to_owned(), |text, (from, to)| {
                replace_word(&text, from, to)
            })
    }
}

/// Makes the settings and the inputs agree with the text.
fn settle(sample: &mut Sample, abandons: bool) {
    let flags = BTreeSet::from_iter(
        sample
            .inputs
            .iter()
            .filter_map(|it| Some(it.strip_prefix("flag ")?.split(' ').next()?.to_owned())),
    );
    let mut inputs = Vec::from_iter(
        flags
            .iter()
            .flat_map(|it| ["true", "false"].map(|value| format!("flag {it} {value}"))),
    );
    for item in sample
        .inputs
        .iter()
        .filter_map(|it| it.strip_prefix("collect ")?.split(' ').next())
    {
        inputs.extend((1..=3).map(|amount| format!("collect {item} {amount}")));
    }
    for head in sample.quests.iter().filter_map(|it| it.lines().next()) {
        let id = head.split_whitespace().nth(1).unwrap();
        inputs.extend((!head.contains("unlock:")).then(|| format!("offer {id}")));
        inputs.extend(abandons.then(|| format!("abandon {id}")));
    }
    sample.inputs.retain(|it| !it.starts_with("offer "));
    sample.inputs.extend(inputs);
    (sample.listed_flags, sample.abandons) = (Some(flags.iter().cloned().collect()), abandons);
    sample.settings = format!(
        "[game]\nflags = {:?}\nonce = {:?}\nabandon = {abandons}\n",
        Vec::from_iter(flags),
        sample.once
    );
    let source = sample.source();
    if (source.contains("xp.c") || source.contains("xp c")) && !source.contains(COUNTER) {
        sample.quests.last_mut().unwrap().push_str(COUNTER);
    }
}

fn rename(sample: &mut Sample, from: &str, to: &str, has_was: bool) {
    let own = |text: &String| replace_word(text, from, to);
    sample.inputs = sample.inputs.iter().map(own).collect();
    (sample.settings, sample.world) = (own(&sample.settings), own(&sample.world));
    sample
        .listed_flags
        .iter_mut()
        .flatten()
        .for_each(|it| *it = own(it));
    for quest in &mut sample.quests {
        let was = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["quest", id, ..] | [id] if id == to => format!("{line}  was: {from}\n"),
            ["outcome:", id, ..] if id == to => format!("{line}  outcome-was: {from}\n"),
            _ => format!("{line}\n"),
        };
        *quest = own(quest).lines().map(was).collect();
    }
    if from == "f" && has_was {
        sample
            .quests
            .last_mut()
            .unwrap()
            .push_str("flag h  was: f\n");
    }
}

impl Editor<'_> {
    fn pick<'p>(&mut self, from: &[&'p str]) -> &'p str {
        from[self.rng.usize(..from.len())]
    }

    /// Rewrites one of the lines that `change` has something to say about.
    fn change(&mut self, change: impl Fn(&str) -> Option<String>) {
        let quests = self.sample.quests.iter().enumerate();
        let lines = quests.flat_map(|(quest, text)| {
            text.lines()
                .enumerate()
                .map(move |(at, line)| (quest, at, line))
        });
        let changes =
            Vec::from_iter(lines.filter_map(|(quest, at, line)| Some((quest, at, change(line)?))));
        if let Some((quest, at, changed)) = self.rng.choice(changes) {
            let lines = self.sample.quests[quest]
                .lines()
                .enumerate()
                .map(|it| if it.0 == at { &changed } else { it.1 });
            self.sample.quests[quest] = lines
                .filter(|it| !it.is_empty())
                .map(|it| format!("{it}\n"))
                .collect();
        }
    }

    fn swap(&mut self, from: &str, to: &str) {
        self.change(|line| line.contains(from).then(|| line.replacen(from, to, 1)));
    }

    fn add_cell(&mut self, cell: &str) {
        self.change(|line| {
            (line.starts_with('s') && !line.contains(' ')).then(|| format!("{line}\n    {cell}"))
        });
    }

    fn remove_cell(&mut self, name: &str) {
        self.change(|line| {
            line.strip_prefix("    ")?
                .starts_with(name)
                .then(String::new)
        });
    }

    fn test(&mut self) -> String {
        let quest = self.rng.usize(..self.sample.quests.len() - self.added);
        let tests = [
            "flag.f",
            "flag.f",
            "not flag.f",
            "step.s0",
            "step.s1",
            "outcome.Q.end0",
            "step.Q#s0",
            "quest.Q == \"closed\"",
            "quest.Q == \"open\"",
            "var.xp.c >= 1",
        ];
        self.pick(&tests).replace('Q', &format!("q{quest}"))
    }

    fn gate(&mut self, test: &str) {
        let joint = self.pick(&["and", "and", "or"]);
        self.change(|line| {
            let (head, condition) = line.split_once("unlock: ")?;
            Some(format!("{head}unlock: ({condition}) {joint} {test}"))
        });
    }

    fn objective(&mut self) -> String {
        let known = self
            .sample
            .inputs
            .iter()
            .filter(|it| it.starts_with("kill") || it.starts_with("reach"));
        let line = self
            .rng
            .choice(Vec::from_iter(known.cloned()))
            .filter(|_| self.rng.bool());
        let line = line.unwrap_or_else(|| "reach elsewhere".to_owned());
        self.sample.inputs.insert(line.clone());
        line
    }

    /// Something of a counter, a hand-in or a `game` record.
    fn world(&mut self) {
        match self.rng.u8(..8) {
            0..=2 => {
                let cell = self.pick(&[
                    "gives: xp c",
                    "gives: xp c 2",
                    "sets: var.xp.c += 1",
                    "sets: flag.f",
                ]);
                self.add_cell(cell)
            }
            3 => self.add_cell("takes: xp c"),
            4 => {
                let cell = self.pick(&["while: flag.f", "while: var.xp.c < 2"]);
                self.change(|line| {
                    line.starts_with("    complete: kill")
                        .then(|| format!("{line}\n    {cell}"))
                })
            }
            5 => {
                let line = self
                    .objective()
                    .split(' ')
                    .take(2)
                    .collect::<Vec<_>>()
                    .join(" ");
                let effect = self.pick(&["flag.f", "var.xp.c += 1", "var.xp.c = 0"]);
                self.sample
                    .quests
                    .last_mut()
                    .unwrap()
                    .push_str(&format!("game {line}  sets: {effect}\n"));
            }
            _ => {
                let test = self.pick(&["var.xp.c >= 1", "var.xp.c >= 2", "var.xp.c < 2"]);
                self.gate(test)
            }
        }
    }

    fn count(&mut self) {
        let count = self.rng.u8(1..=3).to_string();
        self.change(|line| {
            let mut words = Vec::from_iter(line.split(' '));
            let at = words
                .iter()
                .position(|it| ["kill", "collect", "event"].contains(it))?
                + 2;
            (line.starts_with("    ") && words.get(at)?.parse::<u8>().is_ok()).then_some(())?;
            words[at] = &count;
            Some(words.join(" "))
        });
    }

    fn timer(&mut self) {
        self.sample.timed = true;
        match self.rng.u8(..8) {
            0 | 1 => self.swap("P1D", "PT12H"),
            2 => self.swap("PT12H", "P1D"),
            3 => self.swap("PT12H", "PT6H"),
            4 => self.swap(": day", ": PT12H"),
            5 => self.add_cell("deadline: PT12H"),
            6 => self.remove_cell("deadline"),
            _ => self.change(|line| {
                line.starts_with("quest ")
                    .then(|| line.replacen("  ", "  expire: P1D  ", 1))
            }),
        }
    }

    fn edit(&mut self, is_tale: bool) {
        let quest = self.rng.usize(..self.sample.quests.len());
        match self.rng.u8(..if is_tale { 30 } else { 24 }) {
            0 | 1 => {
                let (from, to) = *self
                    .rng
                    .choice(&[
                        ("> 1", "> 2"),
                        ("> 1", "> 0"),
                        (">= 2", ">= 1"),
                        (">= 1", ">= 2"),
                        (">= 3", ">= 2"),
                        ("< 2", "< 3"),
                        (">= 12", ">= 18"),
                    ])
                    .unwrap();
                self.swap(from, to)
            }
            2 | 3 if self.sample.timed || self.rng.u8(..4) == 0 => self.timer(),
            4 | 5 => {
                let test = self.test();
                self.gate(&test)
            }
            6 => {
                let cell = self.pick(&[
                    "unlock", "fail", "rewards", "activate", "repeat", "gives", "takes", "sets",
                ]);
                self.remove_cell(cell)
            }
            7 | 8 => {
                (0..self.rng.u8(..3)).for_each(|_| self.remove_cell("rewards"));
                self.add_cell("rewards: r0")
            }
            9 => {
                let cell = format!(
                    "fail: {}",
                    if self.rng.bool() {
                        self.objective()
                    } else {
                        self.test()
                    }
                );
                self.add_cell(&cell)
            }
            10 => {
                let objective = self.objective();
                self.change(|line| {
                    (line.starts_with("    complete: ") && !line.contains("custom"))
                        .then(|| format!("    complete: {objective}"))
                })
            }
            11 | 12 => {
                let (unlock, objective) = (self.test(), self.objective());
                let cell = self.pick(&[
                    "optional",
                    "optional",
                    "outcome: other",
                    "outcome: worse failed",
                ]);
                let step =
                    format!("extra\n    unlock: {unlock}\n    complete: {objective}\n    {cell}\n");
                self.sample.quests[quest].push_str(&step);
            }
            13 if self.sample.quests[quest].contains("unlock: step.s0\n") => {
                let step = format!(
                    "between\n    unlock: step.s0\n    complete: {}\n",
                    self.objective()
                );
                self.sample.quests[quest] = self.sample.quests[quest]
                    .replace("unlock: step.s0\n", "unlock: step.between\n")
                    + &step;
            }
            14 | 15 if self.added == 0 => {
                let (unlock, objective) =
                    (self.test().replace("step.s", "step.q0#s"), self.objective());
                let withdraws = self.pick(&["", "", "", "  withdraw"]);
                self.sample.quests.push(format!("quest added{withdraws}  unlock: {unlock}\ngo\n    complete: {objective}\n    outcome: won\n"));
                self.sample.inputs.insert("accept added".to_owned());
                self.added += 1;
            }
            16 if self.added == 0 => self.sample.quests.swap(0, quest),
            17 => {
                let (from, to) = *self
                    .rng
                    .choice(&[
                        ("  repeat", ""),
                        ("  withdraw", ""),
                        (" failed", ""),
                        ("flag f", "flag g"),
                        (" and ", " or "),
                        (" or ", " and "),
                    ])
                    .unwrap();
                self.swap(from, to)
            }
            18 => {
                let mark = self.pick(&["repeat", "withdraw"]);
                self.change(|line| {
                    line.starts_with("quest ")
                        .then(|| line.replacen("  ", &format!("  {mark}  "), 1))
                })
            }
            19 => self.swap("outcome: end1", "outcome: unnamed"),
            20 | 21 => self.world(),
            _ => self.count(),
        }
    }
}
