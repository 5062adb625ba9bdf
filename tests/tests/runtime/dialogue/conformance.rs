//! The format's own example, played through its conversations.

use oqf::{Pack, Runtime};
use oqf_build::pipeline::{Options, compile};
use oqf_tests::conformance;

use crate::support::play;

const TO_THE_DEN: &str = "accept harbormasters_ledger;\
    converse ines_intro;choose 0;advance;choose 3;advance;\
    converse gulls_hint;choose 0;advance;reach otter_den";
const TRADE: &str = "collect fish.rare 5;converse otter_trade;choose 0;advance";
const STEAL: &str = "var time.isNight true;interact ledger_chest";
const RETURN: &str = "converse ines_return;advance;advance";
const SELL: &str = "converse smuggler_deal;choose 0;advance;choose 1;advance";
const REFUSE: &str = "converse smuggler_deal;choose 2;advance";

#[test]
#[ignore = "needs OQF_SHARED"]
fn the_ledger_reaches_each_ending_through_its_conversations() {
    for spelling in [["oqf", "oqd"], ["json", "dialogue.json"]] {
        let paths =
            spelling.map(|end| conformance::path(&format!("examples/harbormasters-ledger.{end}")));
        let compilation = compile(&paths, &Options::default()).unwrap();
        let codes = Vec::from_iter(compilation.findings.iter().map(|it| it.code.as_str()));
        assert_eq!(codes, ["remembered-objective"]);
        let pack = Pack::load(compilation.table).unwrap();
        let ending = |parts: &[&str]| {
            let mut game = Runtime::at_epoch(pack);
            play(&mut game, &[&[TO_THE_DEN], parts].concat().join(";"));
            assert_eq!(game.speech(), None);
            let outcome = game.last_outcome(pack.find("harbormasters_ledger").unwrap());
            outcome.map(|outcome| outcome.as_str())
        };
        for way in [TRADE, STEAL] {
            assert_eq!(ending(&[way, RETURN]), Some("returned"));
            assert_eq!(ending(&[way, SELL]), Some("sold"));
            assert_eq!(ending(&[way, REFUSE]), None);
        }
        assert_eq!(ending(&["event guard.caught"]), Some("confiscated"));
        assert_eq!(ending(&[RETURN]), None);
    }
}
