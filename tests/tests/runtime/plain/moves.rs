//! Settling.

use oqf::RewardKind;
use oqf_build::model::{Detail, Ext, Objective, Reward, Text};
use serde_json::{Map, Value, json};

use super::{NeverSettles, Plain, number, scalar};

/// Far more than any pack of the tests' size needs.
const MOST_PASSES: usize = 300;

impl Plain<'_> {
    pub(super) fn settle(&mut self) -> Result<(), NeverSettles> {
        for _ in 0..MOST_PASSES {
            // Every change but a lost count sends an event.
            let before = self.events.len() + self.races_lost;
            (0..self.quests.len()).for_each(|quest| self.visit(quest));
            if self.events.len() + self.races_lost == before {
                return Ok(());
            }
        }
        Err(NeverSettles)
    }

    fn visit(&mut self, q: usize) {
        let (quest, unlocked) = (
            self.quests[q],
            self.holds(q, self.quests[q].unlock.as_ref()),
        );
        match self.runs[q].status {
            "unseen" if quest.unlock.is_some() && unlocked && !self.runs[q].declined => {
                self.offer(q)
            }
            "offered" if quest.ext.is_true(Ext::WITHDRAW) && !unlocked => {
                self.take_back(q);
                self.announce(q, "withdrawn", json!({}));
            }
            _ => {}
        }
        for s in 0..quest.steps.len() {
            if self.runs[q].status == "open" {
                self.visit_step(q, s);
            }
        }
    }

    fn visit_step(&mut self, q: usize, s: usize) {
        let (step, run) = (&self.quests[q].steps[s], &self.runs[q].steps[s]);
        let fails = (step.fail_objective.is_some() || step.fail.is_some())
            && self.is_met(q, step.fail_objective.as_deref(), run.fail_count)
            && self.holds(q, step.fail.as_deref());
        match run.state {
            "locked" if step.start || self.holds(q, step.unlock.as_ref()) => {
                self.move_step(q, s, "available")
            }
            "available" | "active" if fails => self.move_step(q, s, "failed"),
            "available" if self.holds(q, step.activate.as_deref()) => {
                self.move_step(q, s, "active")
            }
            "active"
                if self.is_met(q, step.objective.as_ref(), run.count)
                    && self.holds(q, step.complete.as_deref()) =>
            {
                if self.can_pay(q, step) {
                    self.finish(q, s);
                } else {
                    self.lose_race(q, s);
                }
            }
            "done" | "failed" if step.repeat && !self.holds(q, step.unlock.as_ref()) => {
                self.move_step(q, s, "locked");
                for id in step
                    .rewards
                    .iter()
                    .chain(step.own_rewards().map(|reward| &reward.id))
                {
                    self.runs[q].granted.remove(id.as_str());
                }
                self.runs[q].set.remove(&s);
            }
            _ => {}
        }
    }

    fn lose_race(&mut self, q: usize, s: usize) {
        let run = &mut self.runs[q].steps[s];
        self.races_lost += usize::from(run.fresh > 0);
        run.count -= std::mem::take(&mut run.fresh);
    }

    fn is_met(&self, q: usize, objective: Option<&Objective>, count: u32) -> bool {
        let target = match objective.map(|objective| &objective.detail) {
            None => 0.0,
            Some(Detail::Count(target)) => target.value.into(),
            Some(Detail::CountParam(name)) => self.filled(q, name).as_f64().unwrap(),
            Some(_) => 1.0,
        };
        f64::from(count) >= target
    }

    pub(super) fn filled(&self, q: usize, text: &str) -> Value {
        text.strip_prefix('$')
            .map_or(json!(text), |name| self.read(q, &format!("param.{name}")))
    }

    pub(super) fn offer(&mut self, q: usize) {
        let needs_params = !self.quests[q].params.is_empty();
        if self.runs[q].status == "unseen"
            && self.has_cooled_down(q)
            && (!needs_params || self.runs[q].bound.is_some())
        {
            let run = &mut self.runs[q];
            (run.status, run.declined) = ("offered", false);
            run.params = run.bound.clone().unwrap_or_default();
            self.announce(q, "offered", json!({}));
        }
    }

    pub(super) fn take_back(&mut self, q: usize) {
        self.runs[q].status = "unseen";
        self.runs[q].params.clear();
    }

    pub(super) fn move_step(&mut self, q: usize, s: usize, to: &'static str) {
        let run = &mut self.runs[q].steps[s];
        let from = std::mem::replace(&mut run.state, to);
        run.moved = self.now;
        if to == "locked" {
            (run.count, run.fail_count, run.fresh) = (0, 0, 0);
        }
        self.announce(
            q,
            &format!("step.{}.{to}", *self.quests[q].steps[s].id),
            json!({ "from": from }),
        );
    }

    pub(super) fn finish(&mut self, q: usize, s: usize) {
        let (quest, step) = (self.quests[q], &self.quests[q].steps[s]);
        let failed = step.outcome.as_ref().is_some_and(|outcome| outcome.failed);
        self.move_step(q, s, if failed { "failed" } else { "done" });
        if !failed {
            for take in &step.takes {
                self.grant(q, &take.reward, &step.id, -1.0);
            }
            let find = |id: &Text| {
                quest
                    .rewards
                    .iter()
                    .find(|reward| reward.id == *id)
                    .unwrap()
            };
            for reward in step.rewards.iter().map(find).chain(&step.gives) {
                self.grant(q, reward, &step.id, 1.0);
            }
        }
        if self.runs[q].set.insert(s) {
            self.run_sets(Some(q), &step.sets);
        }
        if let Some(outcome) = &step.outcome {
            self.end(q, &outcome.name, failed, &step.id);
        }
    }

    pub(super) fn end(&mut self, q: usize, outcome: &str, failed: bool, step: &str) {
        let quest = self.quests[q];
        for s in 0..quest.steps.len() {
            if !matches!(self.runs[q].steps[s].state, "done" | "failed" | "skipped") {
                self.move_step(q, s, "skipped");
            }
        }
        for reward in &quest.rewards {
            if reward
                .outcome
                .as_ref()
                .is_some_and(|name| **name == outcome)
            {
                self.grant(q, reward, step, 1.0);
            }
        }
        let periods = self.periods_since_outcome(q);
        let run = &mut self.runs[q];
        run.streak = match periods {
            None => 0,
            _ if outcome == "expired" => 0,
            _ if run.runs == 0 => 1,
            Some(1) => run.streak + 1,
            Some(0) => run.streak,
            Some(_) => 1,
        };
        (run.runs, run.ended, run.status) = (run.runs + 1, self.now, "closed");
        *run.outcomes.entry(outcome.into()).or_default() += 1;
        self.announce(q, "outcome", json!({ "name": outcome, "failed": failed }));
        if quest.repeat {
            self.fresh_run(q);
        }
    }

    fn grant(&mut self, q: usize, reward: &Reward, step: &str, sign: f64) {
        if !self.runs[q].granted.insert(reward.id.value.clone()) {
            return;
        }
        let (quest, (reference, amount)) = (&*self.quests[q].id, self.goods(q, reward));
        let (reference, amount) = (&reference, sign * amount);
        let payload: Map<_, _> = reward
            .payload
            .iter()
            .map(|(key, value)| (key.clone(), scalar(value)))
            .collect();
        let mut granted = json!({
            "quest": quest, "step": step, "reward": *reward.id, "kind": reward.kind.as_str(),
            "ref": reference, "amount": number(amount),
        });
        granted.as_object_mut().unwrap().extend(payload.clone());
        self.send("reward.granted", granted);
        match reward.kind {
            RewardKind::Flag => {
                let value = payload
                    .get("value")
                    .cloned()
                    .unwrap_or(json!(amount != 0.0));
                self.flags.insert(reference.clone(), value.clone());
                self.send(
                    "flag.set",
                    json!({ "flag": reference, "value": value, "quest": quest }),
                );
            }
            RewardKind::Event => self.send(reference, payload.into()),
            _ => {}
        }
        self.move_counter(&format!("{}.{reference}", reward.kind), amount);
    }
}
