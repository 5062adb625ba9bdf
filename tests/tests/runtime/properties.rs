//! Seeded random packs and play. `OQF_SEEDS=200000` runs them longer, and `OQF_FIRST_SEED` on others.

use jiff::tz::{Offset, TimeZone};
use oqf::playthrough::Line;
use oqf::{Calendar, CounterId, Error, Pack, QuestId, Runtime, Weekday};
use oqf_build::pipeline::Compilation;

use crate::arbitrary::Dice;
use crate::plain::{Days, Plain};
use crate::support::{FORMATS, compile, drain, through_json};
use crate::worlds::World;

const LINES: usize = 60;

struct Case {
    dice: Dice,
    /// The name and text of another random pack of the same names.
    patch: (&'static str, String),
    compilation: Compilation,
    pack: &'static Pack,
    calendar: Calendar,
    days: Days,
    lines: Vec<Line>,
}

/// Names the case if the test panics inside it.
struct Context(String);

impl Drop for Context {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.0);
        }
    }
}

fn calendar(dice: &mut Dice) -> (Calendar, Days) {
    let offset = dice.pick(&[0, 19_800, -28_800]);
    let (calendar, zone) = if dice.one_in(3) {
        let zone = TimeZone::posix("EST5EDT,M3.2.0,M4.1.0").unwrap();
        (Calendar::zoned(zone.clone()), zone)
    } else {
        (
            Calendar::fixed_offset(offset),
            TimeZone::fixed(Offset::from_seconds(offset).unwrap()),
        )
    };
    let (weekday, hour) = (
        dice.pick(&[Weekday::Monday, Weekday::Sunday]),
        dice.pick(&[0, 1, 2, 5]),
    );
    let days = Days {
        zone,
        first_weekday: weekday as i64,
        rollover_hour: hour.into(),
    };
    (calendar.first_weekday(weekday).rollover_hour(hour), days)
}

fn each_case(check: impl Fn(Case)) {
    let setting =
        |name, default: u64| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let (first, seeds) = (setting("OQF_FIRST_SEED", 0), setting("OQF_SEEDS", 150));
    let mut valid = [0, 0];
    for (seed, has_world) in (first..first + seeds).flat_map(|seed| [(seed, false), (seed, true)]) {
        let mut dice = Dice::new(seed);
        let (name, text, lines, patch): (_, _, Vec<_>, _) = if has_world {
            let mut world = World::new(seed);
            let (text, patch) = (world.outline(), World::new(!seed).outline());
            (
                "random.oqf",
                text,
                (0..LINES).map(|_| world.line()).collect(),
                patch,
            )
        } else {
            let (text, patch) = (
                dice.document().to_string(),
                Dice::new(!seed).document().to_string(),
            );
            (
                "random.json",
                text,
                (0..LINES).map(|_| dice.line()).collect(),
                patch,
            )
        };
        let lines = [vec![Dice::first_line()], lines].concat();
        let _context = Context(format!("seed {seed}\n{text}\n{}", lines.join("\n")));
        let compilation = compile(&[(name, &text)]);
        // Loading checks the table, which must be whole even for a pack with errors.
        let pack = Pack::load(compilation.table.clone()).unwrap();
        if !compilation.has_errors() {
            valid[usize::from(has_world)] += 1;
            let lines = lines
                .iter()
                .map(|line| Line::parse(line).unwrap().unwrap())
                .collect();
            let (calendar, days) = calendar(&mut dice);
            check(Case {
                dice,
                patch: (name, patch),
                compilation,
                pack,
                calendar,
                days,
                lines,
            });
        }
    }
    assert!(
        valid.iter().all(|valid| valid * 4 > seeds * 3),
        "only {valid:?} of {seeds} packs were valid"
    );
}

#[test]
fn the_runtime_equals_the_plain_reading() {
    let races_lost = std::cell::Cell::new(0);
    each_case(|case| {
        let mut plain = Plain::new(&case.compilation.pack, case.days);
        plain.listed = case
            .pack
            .all::<CounterId>()
            .map(|it| it.to_string())
            .collect();
        let mut game = Runtime::with_calendar(case.pack, case.calendar);
        for (nth, line) in case.lines.iter().enumerate() {
            let result = game.play(line);
            if plain.play(line).is_err() {
                // A loop that moves a counter with no ceiling is never in one state twice.
                let may_count_on =
                    !plain.listed.is_empty() && result == Err(Error::SettlesTooSlowly);
                return assert!(
                    result == Err(Error::NeverSettles) || may_count_on,
                    "line {nth}: {line}"
                );
            }
            result.unwrap();
            assert_eq!(
                drain(&mut game),
                std::mem::take(&mut plain.events),
                "line {nth}: {line}"
            );
            races_lost.set(races_lost.get() + std::mem::take(&mut plain.races_lost));
            for name in plain.listed.iter().map(String::as_str).chain(["item.bone"]) {
                if let Some(held) = plain.counter(name) {
                    assert_eq!(game.var_named(name), held.into(), "line {nth}: {name}");
                }
            }
            for (index, (quest, run)) in case.pack.all::<QuestId>().zip(&plain.runs).enumerate() {
                let record = (
                    game.status(quest).as_str(),
                    game.runs(quest),
                    game.streak(quest),
                );
                assert_eq!(
                    record,
                    (run.status, run.runs, plain.streak(index)),
                    "line {nth}: {quest}"
                );
                for (step, run) in case.pack.quest(quest).steps.zip(&run.steps) {
                    let stands = (
                        game.state(step).as_str(),
                        game.count(step),
                        game.fail_count(step),
                    );
                    assert_eq!(
                        stands,
                        (run.state, run.count, run.fail_count),
                        "line {nth}: {quest}#{step}"
                    );
                }
            }
        }
    });
    assert!(races_lost.get() > 0, "no two steps wanted the same goods");
}

#[test]
fn a_reload_anywhere_changes_nothing() {
    each_case(|mut case| {
        let fresh = || Runtime::with_calendar(case.pack, case.calendar.clone());
        let (mut steady, mut reloaded) = (fresh(), fresh());
        for (nth, line) in case.lines.iter().enumerate() {
            if case.dice.one_in(4) {
                let through = case.dice.pick(&FORMATS);
                let save = through(&reloaded.save());
                reloaded = fresh();
                assert_eq!(reloaded.load(&save), Ok(Vec::new()));
                assert_eq!(reloaded.save(), steady.save(), "before line {nth}");
            }
            let result = steady.play(line);
            assert_eq!(reloaded.play(line), result, "line {nth}: {line}");
            if result.is_err() {
                return;
            }
            // Some events stay unread across a reload.
            for _ in 0..case.dice.pick(&[0, 1, 50]) {
                assert_eq!(
                    reloaded.next_event(),
                    steady.next_event(),
                    "line {nth}: {line}"
                );
            }
        }
        assert_eq!(reloaded.save(), steady.save());
    });
}

#[test]
fn nothing_happens_before_it_is_due() {
    each_case(|case| {
        let mut game = Runtime::with_calendar(case.pack, case.calendar);
        for (nth, line) in case.lines.iter().enumerate() {
            if game.play(line).is_err() {
                return;
            }
            game.events().for_each(drop);
            let (due, mut later) = (game.next_due(), game.clone());
            let until = due.at.unwrap_or(game.now() + 90 * 86_400_000);
            assert!(until > game.now(), "line {nth}");
            let played = due
                .after_playing
                .map_or(1 << 30, |left| left.as_millis() as u64 - 1);
            for at in [game.now().midpoint(until), until - 1] {
                later
                    .tick(at, std::time::Duration::from_millis(played / 2))
                    .unwrap();
                assert_eq!(later.next_event(), None, "line {nth}: {due:?}");
            }
        }
    });
}

#[test]
fn can_accept_foretells_accept() {
    each_case(|case| {
        let mut game = Runtime::with_calendar(case.pack, case.calendar);
        for (nth, line) in case.lines.iter().enumerate() {
            if game.play(line).is_err() {
                return;
            }
            for quest in case.pack.all::<QuestId>() {
                if let Ok(opened) = game.clone().accept(quest) {
                    assert_eq!(game.can_accept(quest), opened, "line {nth}: {quest}");
                }
            }
        }
    });
}

/// Takes a game to another random pack of the same names, as a patch might, and back again.
#[test]
fn any_patch_loads_and_plays_on() {
    each_case(|mut case| {
        let patch = compile(&[(case.patch.0, &case.patch.1)]);
        let packs = [case.pack, Pack::load(patch.table).unwrap()];
        let mut game = Runtime::at_epoch(case.pack);
        for line in &case.lines {
            if case.dice.one_in(6) {
                let (save, unread) = (through_json(&game.save()), drain(&mut game));
                game = Runtime::new(case.dice.pick(&packs));
                game.load(&save).unwrap();
                assert!(drain(&mut game).starts_with(&unread));
            }
            // The patch may have made a counter the pack's alone.
            if game
                .play(line)
                .is_err_and(|error| error != Error::PackCounter)
            {
                return;
            }
        }
    });
}
