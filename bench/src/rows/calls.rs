//! The rest of the runtime's API, halfway through a campaign with conversations and string tables.

use std::hint::black_box;

use oqf::{ActorId, ConversationId, Pack, QuestId, Runtime, Save, Translator};

use super::typed::{calls, play, started};
use crate::Result;
use crate::packs::{SIZES, Shape};
use crate::report;
use crate::timing::{best_of, once, per_call};
use crate::workshop::{Workshop, copy_folder, write};

pub fn run(workshop: &Workshop) -> Result {
    let [small, medium, large] = SIZES.map(|size| measure(workshop, size));
    report::header(&["Call", "100 quests", "1,000", "10,000", "Last tenfold"]);
    for (((name, small), (_, medium)), (_, large)) in small?.into_iter().zip(medium?).zip(large?) {
        report::growth(name, [small, medium, large]);
    }
    Ok(())
}

fn measure(workshop: &Workshop, size: usize) -> Result<Vec<(&'static str, f64)>> {
    let (table, patched) = tables(workshop, size)?;
    let pack = Pack::load(table)?;
    let calls = calls(pack, &workshop.playthrough(Shape::Spoken, size)?);
    let mut game = started(pack);
    play(&mut game, &calls[..calls.len() / 2]);
    let (save, words) = (game.save(), Translator::new(pack));
    let json = serde_json::to_string(&save)?;
    let chat: ConversationId = pack.find("chat_7").ok_or("no conversation")?;
    let actor: ActorId = pack.find("npc_7").ok_or("no actor")?;
    let swap = best_of(3, || {
        let (mut game, table) = (game.clone(), patched.clone());
        Ok(once(|| {
            drop(game.swap(table).expect("the patch only adds"))
        }))
    })?;
    let load = |game: &mut Runtime, save: &Save| game.load(save).expect("the save is its own");
    Ok(vec![
        ("`save`", per_call(|| game.save())),
        (
            "`save`, to JSON",
            per_call(|| serde_json::to_string(&game.save())),
        ),
        ("`load`", per_call(|| load(&mut game, &save))),
        (
            "`load`, from JSON",
            per_call(|| serde_json::from_str(&json).map(|it| load(&mut game, &it))),
        ),
        ("`swap`", swap),
        ("`clone`", per_call(|| game.clone())),
        ("`awaited`", per_call(|| pack.awaited())),
        (
            "A journal of the open quests, translated",
            per_call(|| journal(&game, &words)),
        ),
        (
            "`offered_quests`",
            per_call(|| game.offered_quests().count()),
        ),
        ("`next_due`", per_call(|| black_box(&game).next_due())),
        (
            "`find`",
            per_call(|| pack.find::<QuestId>(black_box("tale_77"))),
        ),
        (
            "An input by name",
            per_call(|| game.by_name().kill(black_box("foe_7"))),
        ),
        (
            "`conversations_with`",
            per_call(|| game.conversations_with(actor)),
        ),
        (
            "A conversation of three lines",
            per_call(|| converse(&mut game, chat).expect("it has them")),
        ),
    ])
}

/// The table of the pack with its texts extracted, and that of a patch which adds a quest.
fn tables(workshop: &Workshop, size: usize) -> Result<(Vec<u8>, Vec<u8>)> {
    let [keyed, patched] =
        ["keyed", "patched"].map(|it| workshop.scratch.join(format!("{it}-{size}")));
    copy_folder(
        &workshop.pack(Shape::Spoken, size)?.join("quests"),
        &keyed.join("quests"),
    )?;
    workshop.oqf(
        &keyed,
        "extract quests --out quests/strings.en.json --write",
    )?;
    copy_folder(&keyed.join("quests"), &patched.join("quests"))?;
    write(
        patched.join("quests/0.oqf"),
        "quest patch\ngo  start step  outcome: gone\n",
    )?;
    Ok((workshop.table(&keyed)?, workshop.table(&patched)?))
}

fn journal(game: &Runtime, words: &Translator) -> usize {
    let mut letters = 0;
    for quest in game.open_quests() {
        letters += words.translate(game.title(quest)).to_string().len();
        black_box((game.expires_in(quest), game.route(quest).last()));
        for step in game.live_steps(quest) {
            let texts = [Some(game.title(step)), game.journal(step)]
                .into_iter()
                .flatten();
            letters += texts
                .map(|text| words.translate(text).to_string().len())
                .sum::<usize>();
            black_box((
                game.progress(step),
                game.deadline_in(step),
                game.pack().step(step).location,
            ));
        }
    }
    letters
}

fn converse(game: &mut Runtime, chat: ConversationId) -> Result {
    game.start_conversation(chat)?;
    black_box(game.speech());
    game.choose(0)?;
    black_box(game.speech());
    game.advance()?;
    black_box(game.speech());
    game.choose(2)?;
    game.events().for_each(|event| _ = black_box(event));
    Ok(())
}
