//! Where a game stands, and the lines that would move it on.

use std::time::Duration;

use oqf::playthrough::{DialogueMove, Line};
use oqf::{
    CounterId, Objective, ObjectiveKind, QuestId, QuestStatus, Runtime, Slot, StepId, StepState,
};

use super::words;

/// A campaign has more quests than a screen has lines.
const LISTED: usize = 12;

pub fn lines(game: &Runtime) -> Vec<String> {
    let mut lines = vec![String::new()];
    for quest in game.open_quests() {
        let title = named(quest.as_str(), words(game, game.title(quest)).to_string());
        lines.push(title + &time_left(game.expires_in(quest)));
        lines.extend(game.live_steps(quest).map(|id| step(game, quest, id)));
    }
    let with_status = |status| {
        let quests = game.pack().all::<QuestId>();
        let is_listed =
            move |quest| status == QuestStatus::Closed || !game.pack().quest(quest).hidden;
        quests.filter(move |&quest| game.status(quest) == status && is_listed(quest))
    };
    let unseen = || with_status(QuestStatus::Unseen);
    let ready = unseen().filter(|&quest| game.can_accept(quest));
    let unbound = unseen().filter(|&quest| game.pack().params(quest).len() > 0);
    let unbound = unbound
        .filter(|&quest| !game.can_accept(quest))
        .map(|quest| {
            let params = game.pack().params(quest);
            let params =
                Vec::from_iter(params.map(|param| format!("{}: {}", param.name, param.kind)));
            format!("{quest} ({})", params.join(", "))
        });
    let cooling = unseen().filter_map(|quest| {
        Some(format!(
            "{quest}{}",
            time_left(Some(game.cooldown_left(quest)?))
        ))
    });
    let ended = with_status(QuestStatus::Closed).map(|quest| match game.last_outcome(quest) {
        Some(outcome) => format!("{quest} ({outcome})"),
        None => quest.to_string(),
    });
    let lists = [
        list("Offered", game.offered_quests()),
        list("Can be accepted", ready),
        list("With parameters to bind", unbound),
        list("Cooling down", cooling),
        list("Ended", ended),
    ];
    lines.extend(lists.into_iter().flatten());
    if lines.len() == 1 {
        lines.push("No quest is open, or can be accepted.".to_owned());
    }
    let counters = game.pack().all::<CounterId>();
    lines.extend(list(
        "Counters",
        counters.map(|counter| format!("{counter} {}", game.counter(counter))),
    ));
    lines
}

fn list(heading: &str, mut items: impl Iterator<Item: ToString>) -> Option<String> {
    let shown = Vec::from_iter(items.by_ref().take(LISTED).map(|item| item.to_string()));
    let rest = match items.count() {
        0 => String::new(),
        more => format!(", and {more} more"),
    };
    (!shown.is_empty()).then(|| format!("{heading}: {}{rest}", shown.join(", ")))
}

fn named(id: &str, title: String) -> String {
    if title == id {
        title
    } else {
        format!("{title} ({id})")
    }
}

fn step(game: &Runtime, quest: QuestId, step: StepId) -> String {
    let info = game.pack().step(step);
    let mut line = format!(
        "  - {}",
        named(step.as_str(), words(game, game.title(step)).to_string())
    );
    if info.optional {
        line += ", optional";
    }
    if game.state(step) == StepState::Available {
        line += ", not yet active";
    }
    line += &time_left(game.deadline_in(step));
    let objective = info.objective.as_ref().zip(game.progress(step));
    let objective = objective
        .map(|(objective, count)| (input(game, quest, step, objective).to_string(), count));
    let vars = game
        .var_progress(step)
        .map(|(var, count)| (format!("var {var}"), count));
    // A step with no objective has progress of its own only by `N of`, or else by its first variable.
    let share = game.progress(step).filter(|&own| {
        info.objective.is_none()
            && game
                .var_progress(step)
                .next()
                .is_none_or(|(_, first)| first != own)
    });
    line.extend(share.map(|share| format!("  {}/{}", share.count, share.target)));
    for (input, progress) in objective.into_iter().chain(vars) {
        line += &format!("  [{input}] {}/{}", progress.count, progress.target);
    }
    if let Some(conversation) = game.conversation_for(step) {
        let converse = DialogueMove::Converse(conversation.to_string());
        line += &format!("  [{}]", Line::Dialogue(converse));
    }
    line
}

/// The line that counts toward an objective.
fn input(game: &Runtime, quest: QuestId, step: StepId, objective: &Objective) -> Line {
    let filled = |slot: Slot<&str>| match slot {
        Slot::Given(name) => name.to_owned(),
        Slot::Param(param) => game
            .param(quest, param)
            .as_str()
            .unwrap_or(param)
            .to_owned(),
    };
    match objective.kind {
        ObjectiveKind::Custom => Line::Custom {
            quest: quest.to_string(),
            step: step.to_string(),
        },
        kind => Line::Happen {
            kind,
            subject: filled(objective.subject),
            topic: objective.topic.map(filled),
            count: 1,
        },
    }
}

/// In the spelling that `wait` takes.
fn time_left(left: Option<Duration>) -> String {
    left.map_or(String::new(), |left| {
        let wait = Line::Wait(left.as_millis() as i64).to_string();
        format!(", {} left", wait.trim_start_matches("wait "))
    })
}
