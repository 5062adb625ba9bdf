//! Which step of a quest leads to which.

use std::collections::{HashMap, HashSet};

use oqf_build::model::{Counters, Expr, Pack, Path, Quest, Step};
use oqf_build::prove::QuestProof;

use super::changes;
use super::mermaid::{Chart, Shape};

pub fn chart(pack: &Pack, counters: &Counters<'_>, quest: &Quest, proof: &QuestProof) -> Chart {
    let ids: Vec<_> = quest.steps.iter().map(|step| step.id.as_str()).collect();
    let mut chart = Chart::new(&ids);
    for step in &quest.steps {
        let shape = match step.outcome {
            Some(_) => Shape::Ending,
            None => Shape::Box,
        };
        chart.node(&step.id, pack.words(&step.title), shape);
    }
    let known: HashSet<_> = ids.into_iter().collect();
    let mut drawn = HashSet::new();
    for step in &quest.steps {
        for source in sources(step) {
            if known.contains(source) && drawn.insert((source, step.id.as_str())) {
                chart.edge(source, "-->", "", &step.id);
            }
        }
    }
    for (from, path, to) in changes_read(counters, quest) {
        if drawn.insert((from, to)) {
            chart.edge(from, "-.->", &path, to);
        }
    }
    for step in quest.steps.iter().filter(|step| step.optional) {
        chart.dashed(&step.id);
    }
    let dead = proof
        .steps
        .iter()
        .filter(|step| step.unlocks == Some(false));
    chart.unreachable(dead.map(|step| step.id.as_str()));
    chart
}

/// Each step that gives or sets a flag or counter, its path, and a step that reads or takes it.
fn changes_read<'a>(counters: &Counters<'_>, quest: &'a Quest) -> Vec<(&'a str, String, &'a str)> {
    let mut changers = HashMap::<_, Vec<&str>>::new();
    // What an ending changes, only a later run can see.
    for step in quest
        .steps
        .iter()
        .filter(|step| quest.repeat || step.outcome.is_none())
    {
        let given = step
            .gives
            .iter()
            .filter_map(|reward| changes::path_of(reward, counters));
        for path in given.chain(changes::paths_set(step)) {
            changers.entry(path).or_default().push(&step.id);
        }
    }
    let mut edges = Vec::new();
    for step in &quest.steps {
        let mut paths = Vec::from_iter(changes::paths_taken(step));
        for condition in step.conditions().into_iter().filter_map(|(_, cell)| cell) {
            condition.walk(&mut |node| {
                if let Expr::Var(path) = &node.value {
                    paths.push(path.clone());
                }
            });
        }
        for path in paths {
            let others = changers
                .get(&path)
                .into_iter()
                .flatten()
                .filter(|&&from| from != *step.id);
            edges.extend(others.map(|&from| (from, path.clone(), step.id.as_str())));
        }
    }
    edges
}

fn sources(step: &Step) -> Vec<&str> {
    let mut sources = Vec::new();
    for (cell, condition) in step.conditions() {
        let Some(condition) = condition else { continue };
        condition.walk(&mut |node| {
            let Expr::Var(path) = &node.value else { return };
            match Path::parse(path) {
                Ok(Path::Count(id)) if id == step.id.value && cell != "unlock" => {}
                Ok(
                    Path::Count(id)
                    | Path::Step {
                        quest: None,
                        step: id,
                    },
                ) => sources.push(id),
                _ => {}
            }
        });
    }
    sources
}
