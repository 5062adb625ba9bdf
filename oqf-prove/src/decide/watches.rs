//! Whether play can bring about what claims and findings watch for.

use super::events::plan;
use super::inquiry::{Goal, Inquiry, inquire};
use super::{Answer, Prover};
use crate::semantics::*;

impl Prover<'_> {
    pub(super) fn decide_watches(&mut self) {
        let model = self.facts.model;
        let mut open = Vec::from_iter((0..model.watches.len() as u32).map(Event::Watched));
        self.rule_out(&mut open);
        // The planner aims at a state, which is what a claim and an overdraft are. The rest is a matter of order.
        let is_state = |event: &Event| matches!(*event, Event::Watched(nth) if matches!(model.watches[nth as usize], Watch::Claim(_) | Watch::Overdraw(..)));
        self.stage.reset();
        plan(
            &mut self.stage,
            &self.facts,
            &Vec::from_iter(open.iter().copied().filter(is_state)),
            Vec::new(),
        );
        self.rule_out(&mut open);
        let inquiry = |&event: &Event| {
            let owner = model.system.transition(model.causes(event)[0]).owner;
            Inquiry {
                quests: Vec::from_iter((owner != WORLD).then_some(owner)),
                goals: vec![(Goal::Event(event), Answer::Open)],
            }
        };
        let mut inquiries = Vec::from_iter(open.iter().map(inquiry));
        inquire(&self.facts, &mut self.stage, &mut inquiries);
        for (event, inquiry) in open.into_iter().zip(inquiries) {
            self.events[model.number(event)] = inquiry.goals[0].1;
        }
    }
}
