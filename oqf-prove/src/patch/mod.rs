//! What a new version of a pack does to the saves of the old one. `docs/diff.md` has the argument.
//!
//! [`goals`] states what a save can lose. Each goal is then put to these in turn:
//!
//! | Part | Clears a goal if |
//! |---|---|
//! | [`unchanged`], [`added`] | No change can affect it |
//! | [`replay`] | The loaded game can do again whatever the save could have done |
//! | [`gates`] | Its own quest is safe, and so is what unlocks that |
//! | [`product`] | No save in a slice of the old pack loses it in a slice of the new one |
//!
//! A save that the search suspects is played, saved and loaded on the engine by [`witness`]. A goal that
//! is neither cleared nor shown to be lost is unsearched.

mod added;
mod align;
mod gates;
mod goals;
mod joint;
mod link;
mod names;
mod outlook;
mod product;
mod replay;
mod search;
mod trail;
mod unchanged;
mod witness;
mod words;

use std::panic::{self, AssertUnwindSafe};

use oqf::playthrough::Line;

use crate::model::Span;
use crate::pack::Subject;
use crate::semantics::{self, Test};
use crate::unproved::without_unproved;
use added::Standing;
use goals::Goal;
use link::Link;
use names::Names;

#[derive(Debug, Default)]
pub struct Strandings {
    /// In pack order, and at most one of each kind for a quest.
    pub found: Vec<Stranding>,
    /// The quests of the new pack that some saves may be harmed in, for all that is known.
    pub unsearched: Vec<String>,
    pub rescues: Vec<Rescue>,
}

/// A quest that no new game is offered, and that some save of the old version is.
#[derive(Debug)]
pub struct Rescue {
    pub quest: String,
    pub span: Span,
    pub playthrough: Vec<Line>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Harm {
    /// It can no longer win a quest, or reach an ending that something waits for.
    Stranded,
    /// It can never get added content that the same play in the new version would have left open.
    Missed,
    /// It can be paid again.
    Repaid,
}

#[derive(Debug)]
pub struct Stranding {
    pub harm: Harm,
    pub quest: String,
    /// The step that is lost, if the quest itself is not.
    pub step: Option<String>,
    pub message: String,
    /// In the new pack.
    pub span: Span,
    /// The play of the old pack that makes such a save.
    pub playthrough: Vec<Line>,
    /// The flags that the quest reads, and that were taken to be set by the pack alone.
    pub unless_game_sets: Vec<String>,
    /// More quests that the same save is harmed in, and that have no entry of their own.
    pub also: Vec<String>,
}

/// Tests hold each way of clearing a goal against exhaustive play by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Only what nothing else clears is searched.
    Least,
    SearchAll,
    SearchNothing,
}

/// `unoffered` are the quests of the new pack that the patch leaves no new game to be offered.
pub fn stranded_saves(
    old: Subject<'_>,
    new: Subject<'_>,
    unoffered: &[&str],
    effort: Effort,
) -> Strandings {
    // A fault of the prover's must not pass for a clean bill.
    panic::catch_unwind(AssertUnwindSafe(|| compare(old, new, unoffered, effort))).unwrap_or_else(
        |_| Strandings {
            found: Vec::new(),
            rescues: Vec::new(),
            unsearched: new
                .pack
                .quests
                .iter()
                .map(|it| it.id().to_owned())
                .collect(),
        },
    )
}

fn compare(old: Subject<'_>, new: Subject<'_>, unoffered: &[&str], effort: Effort) -> Strandings {
    let blanks = align::Blanks::default();
    let mut sound =
        [old, new].map(|it| Vec::from_iter(it.pack.quests.iter().map(|quest| quest.sound)));
    let [mut before, mut after] = [0, 1].map(|at| match sound[at].contains(&false) {
        true => without_unproved([old, new][at].pack, &mut sound[at]),
        false => [old, new][at].pack.clone(),
    });
    let mut names = Names::of(&before, &after);
    let comparisons = align::align(&mut before, &mut after, &mut names, &blanks);
    let spoken = [old, new].map(|it| Vec::from_iter(it.source.spoken_flags()));
    let old_model = semantics::lower(&before, &old.config.game, &spoken[0]);
    let mut new_model = semantics::lower(&after, &new.config.game, &spoken[1]);
    link::share_values(&old_model, &mut new_model, &names, &comparisons);
    let link = Link::between(&old_model, &new_model, &names);

    let is_sound = |quest: u32| {
        sound[1][quest as usize]
            && names
                .quests
                .before(quest)
                .is_none_or(|it| sound[0][it as usize])
    };
    let (mut open, unsound): (Vec<Goal>, Vec<Goal>) = goals::goals(&link)
        .into_iter()
        .partition(|it| is_sound(it.quest));
    let own_names = std::cell::OnceCell::new();
    let own_link = std::cell::OnceCell::new();
    let with_itself = || {
        own_link.get_or_init(|| {
            Link::between(
                &new_model,
                &new_model,
                own_names.get_or_init(|| Names::of(&after, &after)),
            )
        })
    };
    let affected = unchanged::affected(&link);
    if effort != Effort::SearchAll {
        open = uncleared(&link, &with_itself, &affected, open);
    }
    let rescuing = new_model
        .quests()
        .filter(|&it| unoffered.contains(&new_model.quest(it).id()) && is_sound(it));
    let (mut found, rescues, mut unsearched) = match effort {
        Effort::SearchNothing => (
            Vec::new(),
            Vec::new(),
            open.iter().map(|it| it.quest).collect(),
        ),
        _ => {
            open.extend(rescuing.map(Goal::rescue));
            search::search(&link, &with_itself, &affected, &open, new.config.budget)
        }
    };
    unsearched.extend(unsound.iter().map(|it| it.quest));
    unsearched.sort_unstable();
    unsearched.dedup();
    if new.config.game.flags.is_some() {
        found.iter_mut().for_each(|it| it.unless_game_sets.clear());
    }
    Strandings {
        found,
        rescues,
        unsearched: unsearched
            .into_iter()
            .map(|it| new_model.quest(it).id().to_owned())
            .collect(),
    }
}

/// The goals that need a search.
fn uncleared<'l>(
    link: &Link<'l>,
    with_itself: &dyn Fn() -> &'l Link<'l>,
    affected: &[bool],
    mut goals: Vec<Goal>,
) -> Vec<Goal> {
    goals.retain(|it| !unchanged::is_unaffected(link, affected, it));
    let keep =
        |goals: &mut Vec<Goal>, link: &Link<'l>, wants: &dyn Fn(&Goal) -> Option<[&[Test]; 2]>| {
            let asked = Vec::from_iter(goals.iter().filter_map(wants));
            let mut cleared = replay::clears(link, &asked).into_iter();
            goals.retain(|goal| wants(goal).is_none() || cleared.next() != Some(true));
        };
    keep(&mut goals, link, &|goal| {
        let before = goal
            .before
            .as_ref()
            .filter(|it| it.events.is_empty() && !goal.is_gain())?;
        Some([&before.tests, &goal.after.tests])
    });
    let standing = |goal: &Goal| {
        if goal.is_added {
            added::standing(link, affected, goal)
        } else {
            Standing::Unknown
        }
    };
    goals.retain(|it| standing(it) != Standing::Same);
    if goals.iter().any(|it| standing(it) == Standing::IfReplayed) {
        keep(&mut goals, with_itself(), &|goal| {
            (standing(goal) == Standing::IfReplayed)
                .then_some([&goal.after.tests; 2].map(|it| &it[..]))
        });
    }
    goals
}
