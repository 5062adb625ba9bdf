//! A loss counts as an error wherever it is proved, and is laid at the right step.

use oqf_build::pipeline::Compilation;
use oqf_build::prove::{Request, Wanted};
use oqf_build::{Code, Level};

use crate::compile;

/// The proofs that `oqf prove` asks for have the error that fails a build.
pub fn assert_proving_fails(compilation: &Compilation, quest: &str) {
    assert!(compilation.has_errors());
    for only in [None, Some(quest.to_owned())] {
        let request = Request { wanted: Wanted::Playthroughs, only, ..Request::default() };
        let findings = compilation.prove(&request, &mut drop).unwrap().findings;
        let errors = findings.iter().filter(|it| it.level == Level::Error);
        let errors = Vec::from_iter(errors.map(|it| (it.code, it.quest.as_ref().map(|it| &*it.value))));
        assert_eq!(errors, [(Code::MissableQuest, Some(quest))]);
    }
}

pub fn assert_softlock_blames(compilation: &Compilation, guilty: &str, innocent: &str) {
    let softlock = compilation.findings.iter().find(|it| it.code == Code::Softlock);
    let message = &softlock.expect("a softlock").message;
    let names = |step| message.contains(&format!("`{step}`"));
    assert!(names(guilty) && !names(innocent), "{message}");
}

#[test]
fn a_missable_essential_quest_is_an_error_of_the_proofs_themselves() {
    let source = "quest ferry\n\
                  pay   complete: talk boatman  outcome: paid\n\
                  sink  complete: interact hull  outcome: sunk\n\
                  quest island  essential  unlock: outcome.ferry.paid\n\
                  land  complete: reach island  outcome: landed\n";
    assert_proving_fails(&compile(source, ""), "island");
}

#[test]
fn a_template_that_can_name_something_unique_sticks_at_the_step_that_counts_it() {
    let source = "game collect crown  once\n\
                  quest order  repeat\n\
                  param ware  type: item\n\
                  param load  type: number  constraint: 1..4\n\
                  sign    complete: talk clerk\n\
                  gather  unlock: step.sign  complete: collect $ware $load\n\
                  ship    unlock: step.gather  complete: reach quay  outcome: shipped\n";
    assert_softlock_blames(&compile(source, ""), "gather", "ship");
}
