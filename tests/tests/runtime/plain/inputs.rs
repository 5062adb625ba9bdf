//! Playthrough lines as inputs.

use std::collections::BTreeMap;

use oqf::playthrough::Line;
use oqf::{ObjectiveKind, ParamType};
use oqf_build::model::{Detail, InputKind, Objective, Param, Step};
use serde_json::{Value, json};

use super::{NeverSettles, Plain};

fn to_json(value: &oqf::Value<'_>) -> Value {
    serde_json::from_str(&value.to_string()).unwrap()
}

fn by_name(values: &[(String, oqf::Value<'_>)]) -> BTreeMap<String, Value> {
    values
        .iter()
        .map(|(name, value)| (name.clone(), to_json(value)))
        .collect()
}

fn fits(param: &Param, value: &Value) -> bool {
    let (min, max) = param.bounds();
    match param.kind {
        ParamType::Number => value
            .as_f64()
            .is_some_and(|number| (min..=max).contains(&number)),
        _ => value.as_str().is_some_and(|text| !text.is_empty()),
    }
}

impl Plain<'_> {
    pub fn play(&mut self, line: &Line) -> Result<(), NeverSettles> {
        let inputs = match *line {
            Line::Happen { kind, count, .. } if kind != ObjectiveKind::Collect => count,
            _ => 1,
        };
        for _ in 0..inputs {
            match *line {
                Line::Clock(at) => self.now.calendar = at,
                Line::Wait(span) => {
                    (self.now.calendar, self.now.play) =
                        (self.now.calendar + span, self.now.play + span)
                }
                _ => {}
            }
            self.runs
                .iter_mut()
                .flat_map(|run| &mut run.steps)
                .for_each(|step| step.fresh = 0);
            self.apply_time();
            self.apply(line);
            self.settle()?;
        }
        Ok(())
    }

    fn apply(&mut self, line: &Line) {
        match line {
            Line::Offer(id) => self.offer(self.quest(id)),
            Line::Accept(id) => self.accept(self.quest(id)),
            Line::Decline(id) => self.decline(self.quest(id)),
            Line::Abandon(id) => self.abandon(self.quest(id)),
            Line::Force { quest, step, state } => {
                let q = self.quest(quest);
                self.force(q, self.step(q, step), state.as_str());
            }
            Line::Bind(id, values) => {
                let (q, values) = (self.quest(id), by_name(values));
                let fit = |param: &Param| {
                    values.get(&*param.name).is_some_and(|value| {
                        fits(param, value) && self.is_of_its_kind(param, value)
                    })
                };
                self.runs[q].bound = self.quests[q].params.iter().all(fit).then_some(values);
            }
            Line::Vars(values) => self.supply(&Vec::from_iter(
                values
                    .iter()
                    .map(|(name, value)| (name.clone(), to_json(value))),
            )),
            Line::Flag(name, value) => {
                self.count("flag.set", &json!({}));
                self.flags.insert(name.clone(), to_json(value));
                self.react(InputKind::Flag, name);
            }
            Line::Custom { quest, step } => self.count(
                &format!("quest.{quest}.step.{step}.custom"),
                &json!({ "done": true }),
            ),
            Line::Happen {
                kind,
                subject,
                topic,
                count,
            } => {
                let mut topic = topic.iter().flat_map(|topic| topic.split('#'));
                let (name, payload) = match kind {
                    ObjectiveKind::Kill => ("actor.killed", json!({ "actor": subject })),
                    ObjectiveKind::Collect => (
                        "item.collected",
                        json!({ "item": subject, "amount": count }),
                    ),
                    ObjectiveKind::Reach => ("location.entered", json!({ "location": subject })),
                    ObjectiveKind::Interact => ("object.interacted", json!({ "object": subject })),
                    ObjectiveKind::Talk => (
                        "dialogue.ended",
                        json!({ "actor": subject, "node": topic.next(), "at": topic.next() }),
                    ),
                    _ => (subject.as_str(), json!({})),
                };
                self.count(name, &payload);
                self.react(InputKind::Happen(*kind), subject);
            }
            _ => {}
        }
    }

    fn is_of_its_kind(&self, param: &Param, value: &Value) -> bool {
        let kind = param.constraint.as_ref().map_or("", |kind| kind.as_str());
        let members = self.members(param.kind.as_str(), kind);
        members.is_empty() || members.iter().any(|member| value == member)
    }

    fn accept(&mut self, q: usize) {
        if self.holds(q, self.quests[q].unlock.as_ref()) {
            self.offer(q);
        }
        if self.runs[q].status == "offered" {
            (self.runs[q].status, self.runs[q].opened) = ("open", self.now);
        }
    }

    fn decline(&mut self, q: usize) {
        if self.runs[q].status == "offered" {
            self.runs[q].declined = true;
            self.take_back(q);
        }
    }

    fn abandon(&mut self, q: usize) {
        if self.runs[q].status == "open" {
            (0..self.quests[q].steps.len()).for_each(|s| self.force(q, s, "locked"));
            self.runs[q].status = "offered";
        }
    }

    fn force(&mut self, q: usize, s: usize, to: &'static str) {
        match to {
            _ if self.runs[q].status != "open" || self.runs[q].steps[s].state == to => {}
            "done" => self.finish(q, s),
            _ => self.move_step(q, s, to),
        }
    }

    fn count(&mut self, name: &str, payload: &Value) {
        let admits =
            |q, step: &Step| self.holds(q, step.counts_while.as_deref()) && self.can_pay(q, step);
        let of_quest = |q: usize| {
            Vec::from_iter(
                self.quests[q]
                    .steps
                    .iter()
                    .map(|step| self.runs[q].status == "open" && admits(q, step)),
            )
        };
        let admitted = Vec::from_iter((0..self.quests.len()).map(of_quest));
        for (q, quest) in self.quests.clone().into_iter().enumerate() {
            for (s, step) in quest.steps.iter().enumerate() {
                let custom = format!("quest.{}.step.{}.custom", *quest.id, *step.id);
                let worth = |objective: Option<&Objective>| {
                    objective.map_or(0, |it| self.worth(q, it, &custom, name, payload))
                };
                let (toward, against) = (
                    worth(step.objective.as_ref()),
                    worth(step.fail_objective.as_deref()),
                );
                let run = &mut self.runs[q].steps[s];
                if run.state == "active" && admitted[q][s] {
                    run.fresh = toward;
                    run.count = run.count.saturating_add(toward);
                }
                if matches!(run.state, "available" | "active") {
                    run.fail_count = run.fail_count.saturating_add(against);
                }
            }
        }
    }

    /// What an event adds to an objective.
    fn worth(
        &self,
        q: usize,
        objective: &Objective,
        custom: &str,
        name: &str,
        payload: &Value,
    ) -> u32 {
        let subject = self.filled(q, &objective.subject);
        let is = |event: &str, key: &str| {
            let members = self.members(key, subject.as_str().unwrap_or_default());
            name == event
                && payload.get(key).is_some_and(|sent| {
                    *sent == subject || members.iter().any(|member| sent == member)
                })
        };
        let on_topic = || match &objective.detail {
            Detail::Dialogue(topic) => {
                let topic = self.filled(q, topic);
                let parts = topic.as_str().unwrap_or_default().split('#');
                parts
                    .zip(["node", "at"])
                    .all(|(part, key)| payload[key] == part)
            }
            _ => true,
        };
        u32::from(match objective.kind.value {
            ObjectiveKind::Collect if is("item.collected", "item") => {
                return payload["amount"].as_u64().unwrap() as u32;
            }
            ObjectiveKind::Collect => false,
            ObjectiveKind::Kill => is("actor.killed", "actor"),
            ObjectiveKind::Reach => is("location.entered", "location"),
            ObjectiveKind::Interact => is("object.interacted", "object"),
            ObjectiveKind::Talk => is("dialogue.ended", "actor") && on_topic(),
            ObjectiveKind::Event => subject == name,
            ObjectiveKind::Custom => name == custom && payload["done"] == true,
        })
    }
}
