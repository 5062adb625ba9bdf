//! Which quest leads to which.

use std::collections::{HashMap, HashSet};

use oqf::Comparison;
use oqf_build::model::{Condition, Expr, Pack, Path, Quest, Scalar};

use super::changes::{self, Changers};
use super::mermaid::{Chart, Shape};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Tie {
    /// The quest's `unlock` waits for it.
    Unlocks,
    /// The quest's `unlock` holds only without it.
    RulesOut,
    /// One of the quest's steps reads it.
    Affects,
}

struct Link<'a> {
    from: &'a str,
    to: &'a str,
    tie: Tie,
    /// The outcomes, steps, flags and counters that make the link.
    through: Vec<&'a str>,
}

/// The whole campaign, or with `focus` only what leads to that quest and what it leads to next.
pub fn chart(pack: &Pack, focus: Option<&str>, never_offered: impl Fn(&Quest) -> bool) -> Chart {
    let mut quests = Vec::from_iter(pack.quests());
    let changers = changes::by_path(pack);
    let mut links = links(&quests, &changers);
    if let Some(focus) = focus {
        let before = leading_to(focus, &links);
        links.retain(|link| before.contains(link.to) || link.from == focus);
        let after: HashSet<_> = links.iter().map(|link| link.to).collect();
        quests.retain(|q| before.contains(q.id.as_str()) || after.contains(q.id.as_str()));
    }
    let mut ids: Vec<_> = quests.iter().map(|quest| quest.id.as_str()).collect();
    let mut known: HashSet<_> = ids.iter().copied().collect();
    ids.extend(links.iter().map(|l| l.from).filter(|id| known.insert(id)));

    let mut chart = Chart::new(&ids);
    for quest in &quests {
        chart.node(&quest.id, pack.words(&quest.title), Shape::Box);
    }
    for id in &ids[quests.len()..] {
        chart.node(id, id, Shape::Outside);
    }
    for link in &links {
        let arrow = match link.tie {
            Tie::Unlocks => "-->",
            Tie::RulesOut => "--x",
            Tie::Affects => "-.->",
        };
        chart.edge(link.from, arrow, &link.through.join(", "), link.to);
    }
    let dead = quests.iter().filter(|quest| never_offered(quest));
    chart.unreachable(dead.map(|quest| quest.id.as_str()));
    chart
}

fn leading_to<'a>(focus: &'a str, links: &[Link<'a>]) -> HashSet<&'a str> {
    let mut sources: HashMap<&str, Vec<&str>> = HashMap::new();
    for link in links {
        sources.entry(link.to).or_default().push(link.from);
    }
    let (mut found, mut pending) = (HashSet::from([focus]), vec![focus]);
    while let Some(id) = pending.pop() {
        let sources = sources.get(id).into_iter().flatten();
        pending.extend(sources.filter(|&&source| found.insert(source)));
    }
    found
}

fn links<'a>(quests: &[&'a Quest], changers: &'a Changers<'a>) -> Vec<Link<'a>> {
    let mut links: Vec<Link> = Vec::new();
    let (mut positions, mut named) = (HashMap::new(), HashSet::new());
    for quest in quests {
        let to = quest.id.as_str();
        let mut add = |path: &'a str, tie: Tie| {
            for (from, through) in sources(path, changers) {
                if from == to {
                    continue;
                }
                let at = *positions.entry((from, to, tie)).or_insert_with(|| {
                    let through = Vec::new();
                    links.push(Link {
                        from,
                        to,
                        tie,
                        through,
                    });
                    links.len() - 1
                });
                let through = through.filter(|&name| named.insert((at, name)));
                links[at].through.extend(through);
            }
        };
        if let Some(unlock) = &quest.unlock {
            reads(unlock, true, &mut |path, wanted| {
                add(path, if wanted { Tie::Unlocks } else { Tie::RulesOut });
            });
        }
        let conditions = quest.steps.iter().flat_map(|step| step.conditions());
        for condition in conditions.filter_map(|(_, condition)| condition) {
            reads(condition, true, &mut |path, _| add(path, Tie::Affects));
        }
        let taken = quest.steps.iter().flat_map(changes::paths_taken);
        for (path, _) in taken.filter_map(|path| changers.get_key_value(&path)) {
            add(path, Tie::Affects);
        }
    }
    links
}

/// The quests that can change `path`, each with the name of what changes.
fn sources<'a>(path: &'a str, changers: &Changers<'a>) -> Vec<(&'a str, Option<&'a str>)> {
    match Path::parse(path) {
        Ok(Path::Step {
            quest: Some(quest),
            step,
        }) => vec![(quest, Some(step))],
        Ok(
            Path::Outcome { quest, name }
            | Path::Runs {
                quest,
                outcome: name,
            },
        ) => {
            vec![(quest, name)]
        }
        Ok(Path::Quest(quest) | Path::Streak(quest)) => vec![(quest, None)],
        Ok(Path::Flag(_) | Path::Var(_)) => {
            let quests = changers.get(path).into_iter().flatten();
            quests.map(|&quest| (quest, Some(path))).collect()
        }
        _ => Vec::new(),
    }
}

/// Visits each path, and says whether the condition wants progress in it or the lack of progress.
fn reads<'a>(condition: &'a Condition, wanted: bool, visit: &mut impl FnMut(&'a str, bool)) {
    match &condition.value {
        Expr::Literal(_) | Expr::List(_) => {}
        Expr::Var(path) => visit(path, wanted),
        Expr::Not(inner) => reads(inner, !wanted, visit),
        Expr::And(operands) | Expr::Or(operands) | Expr::AtLeast(_, operands) => {
            operands.iter().for_each(|each| reads(each, wanted, visit));
        }
        Expr::Compare(operator, sides) => {
            let [left, right] = &**sides;
            for (side, other, is_left) in [(left, right, true), (right, left, false)] {
                let wants_progress = match operator {
                    Comparison::Equal | Comparison::In => !is_untouched(other),
                    Comparison::NotEqual => is_untouched(other),
                    Comparison::Less | Comparison::AtMost => !is_left,
                    Comparison::Greater | Comparison::AtLeast => is_left,
                };
                reads(side, wanted == wants_progress, visit);
            }
        }
    }
}

/// Whether this is, or lists, a value that paths have in a new game.
fn is_untouched(value: &Condition) -> bool {
    let is_initial = |scalar: &Scalar| match scalar {
        Scalar::Bool(value) => !value,
        Scalar::Number(number) => *number == 0.0,
        Scalar::Text(state) => matches!(state.as_str(), "unseen" | "locked"),
    };
    match &value.value {
        Expr::Literal(scalar) => is_initial(scalar),
        Expr::List(scalars) => scalars.iter().any(is_initial),
        _ => false,
    }
}
