//! The format's own showcase quest, played to each of its endings with typed ids.

use oqf_tests::conformance;
use oqf_tests::consumer::{Consumer, ROUTES};

const MAIN: &str = "
use outcome::harbormasters_ledger::{CONFISCATED, RETURNED, SOLD};
fn play(ending: oqf::OutcomeId) -> Result<Option<oqf::OutcomeId>, oqf::Error> {
    let mut game = oqf::Runtime::new(&PACK);
    game.accept(quest::HARBORMASTERS_LEDGER)?;
    game.talk_about(actor::HARBORMASTER, topic::INES_INTRO)?;
    game.reach(location::OTTER_DEN)?;
    match ending {
        RETURNED => {
            game.set_flag(flag::OTTER_AGREED, true)?;
            game.collect(item::FISH_RARE, 5)?;
            game.talk_about(actor::HARBORMASTER, topic::INES_RETURN)?;
        }
        SOLD => {
            game.set_vars(Vars { time_is_night: true })?;
            game.interact(object::LEDGER_CHEST)?;
            game.talk_about(actor::SMUGGLER, topic::SMUGGLER_DEAL_ACCEPT)?;
        }
        _ => game.send(event::GUARD_CAUGHT)?,
    }
    Ok(game.last_outcome(quest::HARBORMASTERS_LEDGER))
}
for ending in [RETURNED, SOLD, CONFISCATED] {
    print!(\"{};\", play(ending).unwrap().unwrap());
}";

#[test]
#[ignore = "needs OQF_SHARED"]
fn the_ledger_reaches_each_ending_by_each_route() {
    let quest = std::fs::read(conformance::path("examples/harbormasters-ledger.oqf")).unwrap();
    for route in ROUTES {
        let game = Consumer::new("ledger", route);
        game.write("quests/ledger.oqf", &quest).main(MAIN);
        assert_eq!(game.run(), "returned;sold;confiscated;");
    }
}
